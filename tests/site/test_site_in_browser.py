"""Read the site in Chromium, under a sub-path and with other hosts blocked."""

import gzip
import html
import inspect
import re
import zipfile

import pytest
from playwright.sync_api import expect

from course_lib.models import nets
from tests.site.reader import DESKTOP, ONLY_TINY, PHONE

LOAD_EVERYTHING = """async () => {
    await window.MathJax?.startup.promise;
    for (const fold of document.querySelectorAll("details")) fold.open = true;
    await Promise.all([...document.images].map((img) => (img.loading = "eager", img.decode())));
    await document.fonts.ready;
}"""
PROSE = """() => {
    const body = document.body.cloneNode(true);
    body.querySelectorAll("pre, code, script, mjx-container").forEach((node) => node.remove());
    return body.textContent;
}"""
FITS = "() => document.documentElement.scrollWidth <= document.documentElement.clientWidth"
PIXELS = """async (img) => {
    img.loading = "eager";
    await img.decode();
    const canvas = Object.assign(document.createElement("canvas"), {width: 600, height: 300});
    canvas.getContext("2d").drawImage(img, 0, 0, 600, 300);
    return canvas.toDataURL();
}"""


def test_every_page_is_typeset_light_and_fits_a_phone(site, page):
    # A deck is a file to take away, and has tests of its own.
    paths = (path for path in site.folder.rglob("*.html") if path.parent.name != "slides")
    names = sorted(path.relative_to(site.folder).as_posix() for path in paths)
    assert {f"{lang}{c}.html" for c in site.sources for lang in ("", "zh/")} < set(names)
    asked, faults = set(), []
    # Also what comes from the cache, which a first visit would fetch.
    page.on("request", lambda sent: asked.add(re.split("[?#]", sent.url.removeprefix(site.url))[0]))
    for name in names:
        asked.clear()
        page.goto(site.url + name)
        page.evaluate(LOAD_EVERYTHING)
        assert any(path.endswith(".css") for path in asked)
        found = {
            "raw TeX or Markdown": re.findall(
                r"(?:\$|\\[a-zA-Z(\[]|\*\*).{,30}", page.evaluate(PROSE)
            ),
            "bad TeX": page.locator("mjx-merror").all_text_contents(),
            "a wrapped line read as a list": page.locator("ol > :only-child").all_text_contents(),
            "no alt text": page.locator("main img:is(:not([alt]), [alt=''])").count(),
            "3 MB or more": sum((site.folder / path).stat().st_size for path in asked) >= 3e6,
        }
        for viewport in (PHONE, DESKTOP):
            page.set_viewport_size(viewport)
            page.evaluate("() => new Promise(requestAnimationFrame)")
            found[f"overflow at {viewport['width']} px"] = not page.evaluate(FITS)
        faults += [f"{name}: {fault}: {detail}" for fault, detail in found.items() if detail]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("edition", ["", "zh/"])
def test_every_control_changes_its_picture_by_keyboard(site, page, edition):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url.rpartition("/")[2]))
    for chapter, source in site.sources.items():
        fetched.clear()
        served = page.goto(f"{site.url}{edition}{chapter}.html").text()
        explorers = page.locator(".explorer").all()
        assert explorers or page.locator("[data-live]").count() or "explore" not in source, chapter
        # As served, since a lab may already have taken the place of its still.
        shown = re.findall(r'<img[^>]* src="[^"]*?(\w+\.webp)"', served)
        assert {name for name in fetched if name.endswith(".webp")} <= set(shown)
        for explorer in explorers:
            picture, controls = explorer.locator("img"), explorer.locator("input, select").all()
            for control in controls:
                # A control may do nothing where another starts, as at step 0 of a training run.
                for other_key in (None, "End", "Home"):
                    for other in controls if other_key else []:
                        other.press(other_key)
                    seen = set()
                    for key in ("Home", "ArrowRight", "End"):
                        control.press(key)
                        seen.add(picture.evaluate(PIXELS))
                    if len(seen) > 1:
                        break
                assert len(seen) > 1, f"{chapter}: {control.locator('..').inner_text()}"


@ONLY_TINY
def test_a_setting_shows_its_own_frame_and_value(site, page):
    page.goto(f"{site.url}01_lines.html")
    picture = page.locator(".explorer img")
    frames = page.locator(".explorer").get_attribute("data-frames").split()
    assert picture.get_attribute("src").endswith(frames[3])  # height 2, blue
    page.get_by_role("slider", name="Height").press("ArrowRight")
    page.get_by_role("combobox", name="Colour").select_option(label="red")
    assert picture.get_attribute("src").endswith(frames[4])
    assert page.locator(".explorer output").inner_text() == "3"
    assert page.get_by_role("slider").get_attribute("aria-valuetext") == "3"


@ONLY_TINY
def test_a_tap_enlarges_a_figure_without_widening_the_page(site, page):
    page.set_viewport_size(PHONE)
    page.goto(f"{site.url}01_lines.html")
    picture = page.locator(".explorer img")
    assert picture.bounding_box()["width"] < PHONE["width"]
    picture.click()
    assert picture.bounding_box()["width"] > PHONE["width"]
    assert page.evaluate(FITS)


def test_the_language_switch_and_dark_mode_keep_the_page(site, page):
    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    name = f"{max(site.sources)}.html"
    page.goto(site.url + name)
    light = background()
    page.get_by_role("button", name="Dark mode").click()
    dark = background()
    page.get_by_role("link", name="中文").click()
    page.wait_for_url(f"{site.url}zh/{name}")
    assert background() == dark != light
    assert "语言模型翻译" in page.locator("footer").inner_text()
    page.get_by_role("link", name="English").click()
    page.wait_for_url(site.url + name)


def test_the_language_switch_keeps_the_section(site, page):
    page.set_viewport_size({"width": 1400, "height": 200})
    page.goto(f"{site.url}{min(site.sources)}.html")
    page.evaluate(LOAD_EVERYTHING)
    place = len(page.locator("article h2").all()) // 2
    page.locator("article h2").nth(place).evaluate("(heading) => heading.scrollIntoView()")
    page.get_by_role("link", name="中文").click()
    page.wait_for_url("**/zh/*")
    expect(page.locator("article h2").nth(place)).to_be_in_viewport()


def test_a_phone_has_the_sections_in_its_menu(site, page):
    page.set_viewport_size(PHONE)
    page.goto(f"{site.url}{min(site.sources)}.html")
    page.get_by_role("button", name="Contents").click()
    page.locator("#contents .sections > li > a").last.click()
    expect(page.locator("#contents")).to_be_hidden()
    expect(page.locator("article h2").last).to_be_in_viewport()


def test_a_phone_reaches_a_chapter_by_the_menu_and_downloads_its_notebook(site, page):
    page.set_viewport_size(PHONE)
    page.goto(site.url)
    link = page.locator("#contents a").first
    assert not link.is_visible()
    page.get_by_role("button", name="Contents").click()
    link.click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the notebook").click()
    assert download.value.suggested_filename == f"{min(site.sources)}.ipynb"
    assert "YOUR CODE HERE" in download.value.path().read_text(encoding="utf-8")


def test_no_answer_or_hidden_test_is_in_any_file(site):
    region = re.compile(r"### BEGIN [A-Z ]+\n(.*?)### END", re.DOTALL)
    sources = "\n".join(site.sources.values())
    # The given network needs a ReLU, a sigmoid and a backward loop of its own.
    public = region.sub("", sources) + inspect.getsource(nets)
    lines = {line.strip() for body in region.findall(sources) for line in body.splitlines()}
    # Short lines, and the one that opens every hidden part, say nothing of an exercise.
    secrets = {s for s in lines if len(s) > 20 and s not in public and "case.hidden(" not in s}
    assert secrets
    read = set()  # Every deck holds the same long scripts.
    for path in site.folder.rglob("*"):
        if path.is_file() and path.suffix not in (".webp", ".woff", ".png", ".bin"):
            content = path.read_bytes()
            if path.suffix == ".zip":
                with zipfile.ZipFile(path) as archive:
                    content = b"".join(map(archive.read, archive.namelist()))
            if path.suffix == ".pf_fragment":
                content = gzip.decompress(content)
            text = content.decode(errors="replace")
            if path.suffix == ".html":
                text = html.unescape(re.sub(r"<[^>]*>", "", text))
            new = set(text.splitlines()) - read
            read |= new
            text = "\n".join(new)
            assert [secret for secret in secrets if secret in text] == [], path
