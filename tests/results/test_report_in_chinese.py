"""A Chinese class's report, whichever edition its students took."""

import re

from bs4 import BeautifulSoup

from tests import gradable_class
from tests.gradable_class import CHAPTER, GradableClass


def test_it_has_no_english_but_names_and_code(tmp_path):
    course, source = GradableClass(tmp_path), gradable_class.source()
    source.metadata.nncourse.lang = "zh"
    course.write("source", source)
    (tmp_path / "policy.toml").write_text(
        f"late.percent_per_day = 10\nchapters.{CHAPTER}.due = 2020-01-01\n", encoding="utf-8"
    )
    course.submit("s1", course.work(double="def double(x):\n    return -2 * x", half="def half("))
    course.submit("s2", course.work(total="def total(x):\n    raise NotImplementedError"))
    assert course.grade()["s1"].holds[0].reason.startswith("A penalty is in force")
    page = BeautifulSoup((tmp_path / "report.html").read_bytes(), "lxml")
    assert page.html["lang"] == "zh-Hans" and "正负号" in page.text and "迟交" in page.text
    for code in page.select("pre, code, style"):
        code.decompose()
    assert not re.findall(r"[A-Za-z]{3,} [a-z]{2,} [a-z]{2,}", page.get_text("|"))
