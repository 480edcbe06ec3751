<?xml version="1.0" encoding="UTF-8"?>
{% macro field(tag) %}
<{{ tag }} format="html"><text>{{ caller() | without_emoticons | forceescape }}</text></{{ tag }}>
{% endmacro %}
{% set types = {"work": "numerical", "choose": "multichoice", "bug": "essay", "reason": "essay"} %}
<quiz>
{% for question, pool in quiz.pools() %}
{% set title = "%02d %s" % (loop.index, question.name) %}
<question type="category">
<category><text>$course$/top/{{ quiz.name }}/{{ title }}</text></category>
</question>
{% for paper, variant in pool.items() %}
{% set solution %}{% for step in variant.solution %}{{ step | with_tex }}{% endfor %}{% endset %}
<question type="{{ types[question.kind] }}">
<name><text>{{ title }} ({{ paper }})</text></name>
{% call field("questiontext") %}{{ variant.text | with_tex }}{% if question.kind == "work" %}<p>{{ _("Give the exact value, as a whole number or a decimal.") }}</p>{% endif %}{% endcall %}
{% call field("generalfeedback") %}{{ solution }}{% endcall %}
<defaultgrade>{{ question.points }}</defaultgrade>
{% if question.kind == "choose" %}
<single>true</single>
<shuffleanswers>true</shuffleanswers>
<answernumbering>ABCD</answernumbering>
{% elif question.kind != "work" %}
<responseformat>editor</responseformat>
<responserequired>1</responserequired>
<responsefieldlines>10</responsefieldlines>
<attachments>0</attachments>
{% call field("graderinfo") %}<p>{{ _("One point for each paragraph:") }}</p>{{ solution }}{% endcall %}
{% endif %}
{% for option in variant.options %}
{% if question.kind == "choose" %}
<answer fraction="{{ 0 if option.mistake else 100 }}" format="html">
<text>{{ option.shown | with_tex | without_emoticons | forceescape }}</text>
{% else %}
<answer fraction="{{ 0 if option.mistake else 100 }}">
<text>{{ option.plain }}</text>
<tolerance>{{ tolerance }}</tolerance>
{% endif %}
{% call field("feedback") %}{{ option.mistake }}{% endcall %}
</answer>
{% endfor %}
</question>
{% endfor %}
{% endfor %}
</quiz>
