"""The HTML pages, driven in Chromium."""

import re
import shutil
import zipfile
from pathlib import Path

import pytest
from browsing import browser, page  # noqa: F401
from downloads import plant, zipped
from support import RIGHT, ROOT, SUBMISSIONS, with_body

from grader.cli.main import main
from grader.core.catalogue import LANGUAGES, read_wording
from grader.core.model import Student
from grader.reports.html.pages import Pages
from grader.reports.html.site import page_names
from grader.reports.summary import Rate

# ruff: noqa: F811

MARKUP = "</script><img src=x onerror=alert(1)>"
LEFTY = (SUBMISSIONS / "left-hand-rule" / "maze.py").read_text("utf-8")


def crashing(error):
    return with_body("turn_left", f"print({MARKUP!r})\nraise {error}\nraise {error}")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    files = {
        "lefty/maze.py": LEFTY,
        "林小舟/maze.py": RIGHT,
        "o'hara & #1/maze.py": crashing(f"ValueError({MARKUP!r})"),
        "pat/maze.py": crashing("ValueError('pat alone')"),
        "quinn/maze.py": crashing("KeyError(7)"),
        "twin/maze.py": LEFTY,
        "zed.zip": "PK\3\4",
    }
    decisions = "student,check,mark,line,reason\ntwin,path,20,,either hand will do\ntwin,,,4,<b>neat</b>"
    plant(folder, {"class.zip": zipped(files), "class-adjustments.csv": decisions})
    for lang in ("en", "zh"):
        options = ["--html", str(folder / lang), "--lang", lang, "--similarity"]
        assert main([str(folder / "class.zip"), *options]) == 3
    return folder


def test_the_slider_steps_through_the_walk(site, page):
    page.goto((site / "en/lefty.html").as_uri())
    assert "left hand" in page.inner_text(".lead .cause")
    places, slider = page.locator(".panel output"), page.get_by_role("slider")
    yours, expected = places.all_inner_texts()
    assert yours != expected
    page.get_by_label("One step back").click()
    assert len(set(places.all_inner_texts())) == 1
    slider.press("Home")
    assert page.inner_text(".slider output") == "0"
    assert len(page.get_attribute(".given .trail", "points").split()) == 1
    start = page.locator(".given .walker").bounding_box()
    slider.press("ArrowRight")
    assert len(page.get_attribute(".given .trail", "points").split()) == 2
    assert page.locator(".given .walker").bounding_box()["y"] > start["y"]


def test_the_index_sorts_searches_and_links_and_back_keeps_both(site, page):
    page.goto((site / "en/index.html").as_uri())
    names = page.locator("#students tbody tr:visible td:first-child")
    page.get_by_role("button", name="Points").click()
    assert names.all_inner_texts()[:2] == ["zed", "lefty"]
    page.get_by_role("button", name="Points").click()
    assert names.all_inner_texts()[-2:] == ["lefty", "zed"]
    assert "zed.zip" in page.inner_text("#review")
    page.fill("#search", "RAISED valueerror")
    assert names.all_inner_texts() == ["o'hara & #1", "pat"]
    names.get_by_role("link").first.click()
    assert MARKUP in page.inner_text(".lead") and page.locator("img").count() == 0
    assert not any(other in page.content() for other in ("lefty", "林小舟", "zed.zip", "index.html"))
    page.go_back()
    assert names.count() == 2 and page.locator("[aria-sort=descending]").inner_text() == "Points"


def test_the_index_groups_only_the_same_mistake_and_shows_shared_code(site, page):
    page.goto((site / "en/index.html").as_uri())
    mistakes = page.locator("#mistakes summary").all_inner_texts()
    assert len(mistakes) == 2 and "left hand" in mistakes[0]
    assert mistakes[1] == "2 turn_left turn_left raised ValueError"
    page.locator("#similar summary b").first.click()
    assert re.match(r"identical lefty · twin.*def walk_maze", page.inner_text("#similar details"), re.S)
    page.emulate_media(media="print")
    assert page.locator("#mistakes a", has_text="pat").is_visible()


def test_a_page_shows_the_code_with_its_comments_and_what_the_instructor_set(site, page):
    page.goto((site / "en/twin.html").as_uri())
    assert page.inner_text("[data-line='4'] + .remark") == "A comment: <b>neat</b>"
    assert "\n".join(page.locator(".line code").all_text_contents()) == LEFTY.rstrip()
    assert page.locator("#checks tr", has_text="path").inner_text().split("\t")[1:] == [
        "20/20",
        "set by the instructor",
    ]


def test_the_chinese_pages_fit_a_phone(site, page):
    page.set_viewport_size({"width": 375, "height": 700})
    overflowing = "[document.documentElement, ...document.querySelectorAll('section')]"
    overflowing += ".filter((part) => part.scrollWidth > part.clientWidth).length"
    for name in ("index", "pat", "twin", "林小舟"):
        page.goto((site / f"zh/{name}.html").as_uri())
        assert page.evaluate(overflowing) == 0
        assert "left-hand" not in page.inner_text("body")
    assert page.inner_text("#time h2") == "运行时间与规模"
    assert page.locator(".chart .own").count() == page.locator(".chart .reference").count() >= 2
    chart = page.locator(".chart").bounding_box()
    for label in page.locator(".axes text").all():
        box = label.bounding_box()
        assert box["height"] >= 11 and chart["x"] <= box["x"] <= chart["x"] + chart["width"] - box["width"]


def test_only_changed_pages_are_rendered_and_only_our_stale_ones_deleted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = [
        f"class/{name}_{number}_assignsubmission_file" for number, name in enumerate(("Al", "Bo", "Cy"), 1)
    ]
    plant(tmp_path, {f"{folder}/maze.py": RIGHT for folder in folders} | {"out/notes.html": "mine"})
    sheet = "Identifier,Full name,Grade\nParticipant 1,Al,\nParticipant 2,Bo,\nParticipant 3,Cy,"
    plant(tmp_path, {"sheet.csv": sheet})
    command = ["class", "--html", "out", "--moodle-feedback", "back.zip", "--sheet", "sheet.csv"]
    assert main(command) == 0
    rendered, render = [], Pages._render
    monkeypatch.setattr(
        Pages, "_render", lambda *args, **facts: rendered.append(args[1]) or render(*args, **facts)
    )
    assert (main(command), rendered) == (0, [])

    shutil.copy("out/Cy-3.html", "out/Cy-appeal.html")
    shutil.rmtree(folders[2])
    plant(tmp_path, {"class-adjustments.csv": "id,penalty,reason\n2,5,untidy"})
    assert (main(command), sorted(rendered)) == (0, ["index.html", "student.html", "student.html"])
    kept = {"Al-1.html", "Bo-2.html", "Cy-appeal.html", "index.html", "notes.html"}
    with zipfile.ZipFile("back.zip") as archive:
        assert [b"untidy" in archive.read(name) for name in archive.namelist()[1:]] == [False, True]
    main([folders[0], "--html", "out"])  # one student is not the class
    assert {path.name for path in Path("out").glob("*.html")} == kept


def test_a_rate_is_rounded_but_never_to_all_or_none():
    shares = [(4, 6), (999, 1000), (1, 1000), (6, 6), (0, 6), (0, 0)]
    assert [Rate("path", *share).percent for share in shares] == [67, 99, 1, 100, 0, 0]


def test_page_names_are_safe_and_distinct():
    people = ["Al", "al", "index", "CON", "../..", "x" * 300, "x" * 301]
    names = page_names([Student(name, path=name) for name in people])
    assert len({name.lower() for name in names} - {"index.html", "con.html"}) == len(people)
    assert all(name[0].isalnum() and "/" not in name and len(name) < 80 for name in names)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_label_in_a_template_has_its_wording(lang):
    package = ROOT / "grader"
    folders = ("core", "gradebook", "reports", "reports/html", "review")
    known = {label for folder in folders for label in read_wording(package / folder, lang)}
    files = [*package.glob("re*/**/templates/*.html"), *package.glob("review/*.py")]
    pattern = r"""(?:say|_error)\(["']([a-z-]+[a-z])["']"""
    used = {label for file in files for label in re.findall(pattern, file.read_text("utf-8"))}
    assert len(used) > 80 and used - known == set()
