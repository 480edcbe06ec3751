"""The Chinese edition shares its code and formulas with the English one, and lacks no message."""

import ast
import re
from collections import Counter

import pytest
from markdown_it import MarkdownIt

from course_lib import i18n
from course_lib.checks import judge
from course_tools import layout
from course_tools.authoring import catalogue, code_text, po
from course_tools.authoring.chapters import source_notebook, student_notebook
from course_tools.submission.cells import gist, role, with_language
from tests import harness
from tests.content import bank

CHINESE = re.compile("[\u4e00-\u9fff]")
MATHEMATICS = re.compile(r"\$\$.+?\$\$|\$[^$]+\$", re.DOTALL)
CODE = re.compile(r"```.+?```|`[^`]+`", re.DOTALL)


def prose(chapter):
    editions = (source_notebook(chapter, lang).cells for lang in ("en", "zh"))
    return [(en.id, en.source, zh.source) for en, zh in zip(*editions) if en.cell_type != "code"]


def pieces(pattern, text):
    return Counter("".join(found.split()) for found in pattern.findall(text))


def test_editions_differ_only_in_words(chapter):
    english, chinese = (source_notebook(chapter, lang).cells for lang in ("en", "zh"))
    assert [cell.id for cell in english] == [cell.id for cell in chinese]
    for en, zh in zip(english, chinese):
        if role(en) == "test":
            assert zh == en
        elif role(en) == "demo":
            assert without_strings(zh.source) == without_strings(en.source), en.id
        elif en.cell_type == "code":
            assert gist(zh) == with_language(gist(en), "zh"), en.id


def without_strings(code):
    """What it computes. A sentence may have its fields in another order, or width."""

    class Blank(ast.NodeTransformer):
        def visit_JoinedStr(self, node):
            fields = [each.value for each in node.values if isinstance(each, ast.FormattedValue)]
            return ast.Constant(sorted(ast.dump(f) for f in fields if type(f) is not ast.Constant))

        def visit_Constant(self, node):
            return ast.Constant("") if isinstance(node.value, str) else node

    return ast.dump(Blank().visit(ast.parse(code)))


def test_no_translated_string_is_a_key_in_code_that_keeps_its_english(chapter):
    translated = {en for en, zh in code_text.read(chapter, "zh").items() if en != zh}
    for cell in source_notebook(chapter, "zh").cells:
        if role(cell) in ("given", "answer"):
            assert translated.isdisjoint(re.findall(r'"([^"\n]*)"', cell.source)), cell.id


def test_every_docstring_and_comment_that_a_student_sees_is_chinese(chapter):
    for cell in student_notebook(chapter, "zh").cells:
        if cell.cell_type == "code":
            for words in re.findall(r'(?s:""".*?""")|# (?!fmt:).*', cell.source):
                assert CHINESE.search(words) or not re.search("[a-z]", words), f"{cell.id}: {words}"


def test_formulas_match(chapter):
    for cell_id, english, chinese in prose(chapter):
        # A translation may repeat a symbol more or less often, but has no other formulas.
        assert pieces(MATHEMATICS, chinese).keys() == pieces(MATHEMATICS, english).keys(), cell_id


def test_tasks_keep_every_name_and_shape(chapter):
    shape = re.compile(r"\((?:\w+, ?)+\w*\)", re.ASCII)
    for cell_id, english, chinese in prose(chapter):
        if cell_id.endswith("_task"):
            assert pieces(CODE, english).keys() <= pieces(CODE, chinese).keys(), cell_id
            assert pieces(shape, english).keys() <= pieces(shape, chinese).keys(), cell_id


def test_chinese_markdown_renders_cleanly(chapter):
    for cell_id, _, chinese in prose(chapter):
        assert CHINESE.search(chinese), cell_id
        chinese = re.sub("<!-- (notebook|site)|-->", "", chinese)  # to check both wordings
        page = MarkdownIt().enable("table").render(MATHEMATICS.sub("x", CODE.sub("x", chinese)))
        assert "*" not in page, f"{cell_id}: emphasis that does not close"
        assert not re.search(r"[^\x00-\x7f]\n[^\x00-\x7f]", page), f"{cell_id}: a wrapped line"


def test_catalogue_holds_the_chapters_messages_and_no_others(chapter):
    english = {*catalogue.in_chapter(chapter), *harness.solved_run(chapter).messages}
    lesson = po.read(catalogue.chapter_po(chapter, "zh"))
    assert lesson.keys() == english
    quiz = po.read(catalogue.quiz_po(chapter, "zh"))
    assert quiz.keys() == set(catalogue.in_quiz(chapter))
    assert code_text.read(chapter, "zh").keys() == set(code_text.phrases(source_notebook(chapter)))
    assert all(quiz.values()) and all(lesson.values())


def test_library_messages_keep_their_fields():
    library = po.read(catalogue.library_po("zh"))
    assert library.keys() == set(catalogue.in_library())
    for english, chinese in library.items():
        assert set(re.findall("{.*?}", english)) == set(re.findall("{.*?}", chinese)), english


def test_reference_pages_agree():
    def pages(name):
        return [(layout.DOCS / lang / name).read_text(encoding="utf-8") for lang in ("", "zh")]

    def entries(glossary):
        rows = [line.split("|") for line in glossary.splitlines() if line.startswith("| ")][1:]
        return {(frozenset(row[1:3]), row[4]) for row in rows}

    english, chinese = pages("glossary.md")
    assert entries(english) == entries(chinese)
    english, chinese = pages("notation.md")
    assert pieces(MATHEMATICS, english).keys() == pieces(MATHEMATICS, chinese).keys()


@pytest.fixture
def in_chinese():
    i18n.use_language("zh")
    yield
    i18n.use_language("en")


def test_wrong_answer_is_explained_in_chinese_and_counted_in_english(
    chapter, exercises, in_chinese
):
    one_each = {e.exercise: e for e in bank.entries(chapter, ["from_task"]) if e.says}
    for name, entry in one_each.items():
        verdict = judge(exercises[name].test, entry.answer)
        assert entry.says in verdict.cause and verdict.cause not in verdict.message
        assert CHINESE.search(verdict.message.splitlines()[1]), verdict.message
