"""The HTML pages, driven in Chromium."""

import shutil

import pytest
from downloads import plant, zipped
from support import RIGHT, SUBMISSIONS, with_body

from grader.cli.main import main
from grader.core.model import Student
from grader.reports.html.site import page_names

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    files = {
        "lefty/maze.py": (SUBMISSIONS / "left-hand-rule" / "maze.py").read_bytes(),
        "林小舟/maze.py": RIGHT,
        "o'hara & #1/maze.py": with_body("turn_left", f"print({MARKUP!r}); raise ValueError({MARKUP!r})"),
        "zed.rar": "Rar!",
    }
    plant(folder, {"class.zip": zipped(files)})
    for lang in ("en", "zh"):
        assert main([str(folder / "class.zip"), "--html", str(folder / lang), "--lang", lang]) == 3
    return folder


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    page, troubles = browser.new_page(), []
    for event in ("pageerror", "console", "dialog"):
        page.on(event, lambda what: troubles.append(what))
    page.on("request", lambda request: request.is_navigation_request() or troubles.append(request.url))
    yield page
    page.close()
    assert troubles == []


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


def test_the_index_sorts_searches_and_links(site, page):
    page.goto((site / "en/index.html").as_uri())
    names = page.locator("#students tbody tr:visible td:first-child")
    page.get_by_role("button", name="Points").click()
    assert names.all_inner_texts() == ["zed", "lefty", "o'hara & #1", "林小舟"]
    page.get_by_role("button", name="Points").click()
    assert names.all_inner_texts()[0] == "林小舟"
    assert "zed.rar" in page.inner_text("#review")
    page.fill("#search", "TURN_LEFT")
    assert names.all_inner_texts() == ["o'hara & #1"]
    names.get_by_role("link").click()
    assert MARKUP in page.inner_text(".lead") and page.locator("img").count() == 0
    assert not any(other in page.content() for other in ("lefty", "林小舟", "zed.rar", "index.html"))


def test_the_chinese_page_plots_run_time_and_fits_a_phone(site, page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto((site / "zh/林小舟.html").as_uri())
    assert page.inner_text("#time h2") == "运行时间与规模"
    assert page.locator(".chart .own").count() == page.locator(".chart .reference").count() == 2
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_page_names_are_safe_and_distinct():
    people = ["Al", "al", "index", "CON", "../..", "x" * 300, "x" * 301]
    names = page_names([Student(name, path=name) for name in people])
    assert len({name.lower() for name in names} - {"index.html", "con.html"}) == len(people)
    assert all(name[0].isalnum() and "/" not in name and len(name) < 80 for name in names)
