"""Practise, at the end of a chapter."""

import json

import pytest

from course_tools import layout
from tests.site.reader import ONLY_WHOLE


@ONLY_WHOLE
@pytest.mark.parametrize("folder", ["", "zh/"])
@pytest.mark.parametrize("chapter", layout.chapters())
def test_each_question_is_typeset_and_marked_with_no_python(page, site, folder, chapter):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(f"{site.url}{folder}{chapter}.html")
    box = page.locator(".practice")
    assert not any(f"practice/{chapter}" in url for url in fetched)
    page.locator("section:has(> .practice)").scroll_into_view_if_needed()
    box.wait_for()
    script = (site.folder / folder / "practice" / f"{chapter}.js").read_text(encoding="utf-8")
    questions = json.loads(script.removeprefix("practise(").removesuffix(");\n"))
    data = {"questions": questions, "words": json.loads(box.locator("script").text_content())}
    assert len(questions) >= 6 and {each["kind"] for each in questions} == {"work", "choose"}
    faults = box.evaluate(
        """async (box, { questions, words }) => {
          const part = (selector) => box.querySelector(selector), faults = [];
          const answer = (kind, value, index) => {
            if (kind === "work") part("[name=answer]").value = value.replace("-", "−");
            else box.querySelectorAll("[name=choice]")[index].checked = true;
            part(".check").click();
            return part(".said").textContent;
          };
          for (const [n, { kind, variants }] of questions.entries()) {
            box.querySelectorAll(".numbers button")[n].click();
            const like = (innerHTML) => Object.assign(document.createElement("div"), { innerHTML });
            const shown = variants.find((v) => like(v.text).innerHTML === part(".asked").innerHTML);
            await MathJax.startup.promise;
            await MathJax.typesetPromise([box]);
            if (part("mjx-merror, .math:not(:has(mjx-container))")) faults.push([n, "TeX"]);
            shown.options.forEach(({ value, mistake }, index) => {
              const expected = mistake ? `${words.wrong} ${mistake}` : words.right;
              if (answer(kind, value, index) !== expected) faults.push([n, value]);
            });
          }
          return faults;
        }""",
        data,
    )
    assert faults == [] and not any("runtime-" in url and ".wasm" in url for url in fetched)
