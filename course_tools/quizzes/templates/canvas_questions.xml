<?xml version="1.0" encoding="UTF-8"?>
{% macro material() %}
<material><mattext texttype="text/html">{{ ("<div>%s</div>" | safe % caller()) | forceescape }}</mattext></material>
{% endmacro %}
{% macro field(label, entry) %}
<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>
{% endmacro %}
{% macro feedback(name, text) %}
<itemfeedback ident="{{ name }}_fb"><flow_mat>{% call material() %}{{ text }}{% endcall %}</flow_mat></itemfeedback>
{% endmacro %}
{% macro showing(name) %}
<respcondition continue="Yes"><conditionvar>{{ caller() }}</conditionvar><displayfeedback feedbacktype="Response" linkrefid="{{ name }}_fb"/></respcondition>
{% endmacro %}
{% macro scoring() %}
<respcondition continue="No"><conditionvar>{{ caller() }}</conditionvar><setvar action="Set" varname="SCORE">100</setvar></respcondition>
{% endmacro %}
{% set types = {"work": "numerical", "choose": "multiple_choice", "bug": "essay", "reason": "essay"} %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ identifier }}" title="{{ quiz.name }}">
<section ident="root_section">
{% for question, pool in quiz.pools() %}
{% set group = "%s_%d" % (identifier, loop.index) %}
<section ident="{{ group }}" title="{{ question.name }}">
<selection_ordering><selection>
<selection_number>1</selection_number>
<selection_extension><points_per_item>{{ question.points }}</points_per_item></selection_extension>
</selection></selection_ordering>
{% set title = _("Question %d") % loop.index %}
{% for paper, variant in pool.items() %}
<item ident="{{ group }}_{{ paper }}" title="{{ title }} ({{ paper }})">
<itemmetadata><qtimetadata>
{{ field("question_type", types[question.kind] ~ "_question") }}{{ field("points_possible", question.points) }}</qtimetadata></itemmetadata>
<presentation>
{% call material() %}{{ variant.text | with_mathml }}{% if question.kind == "work" %}<p>{{ _("Give the exact value, as a whole number or a decimal.") }}</p>{% endif %}{% endcall %}
{% if question.kind == "choose" %}
<response_lid ident="response1" rcardinality="Single"><render_choice>
{% for option in variant.options %}
<response_label ident="{{ loop.index }}">{% call material() %}{{ option.shown | with_mathml }}{% endcall %}</response_label>
{% endfor %}
</render_choice></response_lid>
{% else %}
<response_str ident="response1" rcardinality="Single"><render_fib{% if question.kind == "work" %} fibtype="Decimal"{% endif %}><response_label ident="answer1"/></render_fib></response_str>
{% endif %}
</presentation>
<resprocessing>
<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
{% call showing("general") %}<other/>{% endcall %}
{% if question.kind == "choose" %}
{% for option in variant.options %}
{% set chosen %}<varequal respident="response1">{{ loop.index }}</varequal>{% endset %}
{% if option.mistake %}{% call showing(loop.index) %}{{ chosen }}{% endcall %}{% endif %}
{% endfor %}
{% call scoring() %}<varequal respident="response1">{{ letters.index(variant.answer) + 1 }}</varequal>{% endcall %}
{% elif question.kind == "work" %}
{# Canvas gives full marks to every number that has a condition, so the wrong ones have none. #}
{% set exact = Decimal(variant.answer) %}
{% call scoring() %}<or><varequal respident="response1">{{ exact }}</varequal><and><vargte respident="response1">{{ exact - tolerance }}</vargte><varlte respident="response1">{{ exact + tolerance }}</varlte></and></or>{% endcall %}
{% if variant.options[1:] %}{% call showing("general_incorrect") %}<other/>{% endcall %}{% endif %}
{% else %}
<respcondition continue="No"><conditionvar><other/></conditionvar></respcondition>
{% endif %}
</resprocessing>
{% set solution %}{% for step in variant.solution %}{{ step | with_mathml }}{% endfor %}{% endset %}
{{ feedback("general", solution) }}
{% if question.kind == "choose" %}
{% for option in variant.options %}
{% if option.mistake %}{{ feedback(loop.index, option.mistake) }}{% endif %}
{% endfor %}
{% elif variant.options[1:] %}
{% set slips %}{% for option in variant.options[1:] %}<p>{{ _("If you got %s: ") % option.plain }}{{ option.mistake }}</p>{% endfor %}{% endset %}
{{ feedback("general_incorrect", slips) }}
{% endif %}
</item>
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
