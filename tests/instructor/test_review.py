"""`grade review`: as a process, driven in Chromium, and its guards and its saving through plain requests."""

import csv
import html
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from browsing import browser, page  # noqa: F401
from downloads import SAVED_AS, plant, saved, zipped
from playwright.sync_api import expect
from support import RIGHT, with_body
from werkzeug.test import Client

from grader.cli import review as command
from grader.cli.main import main
from grader.grading.grader import Grader
from grader.review import saving
from grader.review.guard import Guard

# ruff: noqa: F811

MARKUP = "</code><img src=x onerror=alert(1)>"
CRASH = with_body("turn_left", f"x = {MARKUP!r}\nraise ValueError(x)\nraise ValueError(x)")
DOWNLOAD = {
    "adamsal_1_11_maze.py": RIGHT,
    "bakerbo_2_12_maze.py": CRASH,
    "chency_3_13_maze.py": CRASH + "# mine\n",
    "dunndi_4_14_work.zip": "PK\3\4 cut short",
    "eastoned_5_15_maze.py": RIGHT,
}
NAMES = ["Adams, Al", "Baker, Bo", "Chen, Cy", "Dunn, Di", "Easton, Ed"]
BOOK = "Student,ID,Section,Maze (5)\nPoints Possible,,,110\n" + "".join(
    f'"{name}",{number},A,\n' for number, name in enumerate(NAMES, 1)
)
FILE = Path("download-adjustments.csv")
HOST = "http://127.0.0.1:4711"


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    files = {
        "download.zip": zipped(DOWNLOAD),
        "book.csv": BOOK,
        "grader.toml": "near_miss = 0\n[manual]\nstyle = 10",
    }
    monkeypatch.chdir(plant(tmp_path, files))


@contextmanager
def server(*options):
    arguments = [sys.executable, "-m", "grader", "review", "download.zip", "--no-browser", *options]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield process, re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.kill()


def plain_marks():
    main(["download.zip", "--csv", "marks.csv"])
    return [row["score"] for row in csv.DictReader(Path("marks.csv").read_text("utf-8-sig").splitlines())]


def keys(page, *presses):
    """Words are typed, and the last key leads to another page."""
    old = page.query_selector("body")
    for press in presses:
        is_key = re.fullmatch(r"\w|[A-Z][\w+]+", press)
        (page.keyboard.press if is_key else page.keyboard.type)(press)
    old.wait_for_element_state("hidden")


def test_a_class_is_marked_from_download_to_filled_sheet_in_the_page(page):
    with server() as (process, address):
        page.goto(address + "finish")
        page.set_input_files("[name=sheet]", "book.csv")
        page.get_by_role("button", name="Use this sheet").focus()
        keys(page, "Enter")
        keys(page, "q")
        assert page.inner_text("#waiting") == "5"

        keys(page, "Enter")  # doubts come first
        assert "Dunn" in page.inner_text("h1") and "damaged" in page.inner_text("#doubts")
        page.keyboard.press("t")
        page.keyboard.type("60")
        page.keyboard.press("Enter")
        expect(page.locator("#marks .error")).to_have_text("Not saved. Give a reason.")
        keys(page, "Tab", "shown in my office", "Control+Enter")
        assert "Adams" in page.inner_text("h1") and page.inner_text(".score b") == "–"
        keys(page, "m", "7,5", "Control+Enter")

        assert "Baker" in page.inner_text("h1") and page.locator("img").count() == 0
        assert MARKUP in page.inner_text("#files") and "raise" in page.inner_text(".line.failing")
        page.fill("[name='mark:style']", "9")  # it is still there after the comment is saved
        page.keyboard.press("Escape")
        keys(page, "ArrowDown", "c", "left-over debugging", "Tab", "Tab", "2", "Enter")
        assert "left-over debugging" in page.inner_text(".line.failing ~ .remark.comment")
        keys(page, "m", "Control+Enter")
        page.locator(".line").nth(2).click()
        page.keyboard.type("left")
        page.locator(".again button").click()
        keys(page, "Enter")
        keys(page, "m", "8", "Control+Enter")
        keys(page, "m", "1", "0", "Control+Enter")
        assert "Nobody needs a look" in page.inner_text("main")

        keys(page, "g")
        keys(page, "j", "Enter")
        assert "turn_left raised ValueError" in page.inner_text("header")
        keys(page, "m", "3", "Tab", "my sheet was unclear", "Enter")
        expect(page.locator("#status")).to_have_text("✓ Saved")

        keys(page, "s")
        page.locator(".item", has_text="Easton").click()
        assert "def walk_maze" in page.inner_text(".sides") and "identical" in page.inner_text("header")

        keys(page, "f")
        with page.expect_navigation():
            page.get_by_role("button", name="Write book-filled.csv").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="The filled sheet").click()
        filled = list(csv.reader(Path(download.value.path()).read_text("utf-8-sig").splitlines()))
        assert [row[3] for row in filled[2:]] == ["107.50", "105.00", "104.00", "60.00", "110.00"]

        keys(page, "e")
        keys(page, "Enter")
        keys(page, "j")
        page.go_back()
        expect(page.locator(".score b")).to_have_text("107.5")
        process.kill()
        process.wait()
        for key in ("m", "1", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("#marks .error")).to_contain_text("Not saved. grade review does not answer")
    assert plain_marks() == ["107.5", "105", "104", "60", "110"]


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl-C as a signal")
def test_every_page_fits_a_phone_in_chinese_and_ending_writes_the_files(page):
    plant(Path(), {FILE.name: "id,check,mark,line,reason\n2,style,4,,\n2,,,3,变量名要有意义"})
    page.set_viewport_size({"width": 375, "height": 700})
    with server("--lang", "zh", "--sheet", "book.csv", "--html", "out", "--similarity") as (process, address):
        for path in (
            "",
            "?show=all",
            "student/1",
            "student/3",
            "class",
            "cause/0",
            "similar",
            "similar/0",
            "finish",
        ):
            page.goto(address + path)
            assert page.evaluate("document.documentElement.scrollWidth") == 375, path
            assert not re.search(r"\b(review|page|verdict|class)-[a-z]", page.inner_text("body")), path
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
    assert '"Baker, Bo",2,A,99.00' in Path("book-filled.csv").read_text("utf-8-sig")
    (own,) = (path.read_text("utf-8") for path in Path("out").glob("*-2.html"))
    assert re.search(r'data-line="3">.*\n.*remark comment.*变量名要有意义', own)


class Visitor:
    """Stands in for the browser."""

    def __init__(self, review):
        guard = Guard(review.app)
        self.client, self.address = Client(guard), f"/{guard.token}/"

    def get(self, path, base_url=HOST, **options):
        return self.client.get(self.address + path, base_url=base_url, **options)

    def shown(self, index):
        return re.findall(r'name="student" value="([^"]+)"', self.get(f"student/{index}").text)

    def post(self, students, origin=HOST, **fields):
        fields = {
            "student": students,
            **{name.replace("mark_", "mark:"): cell for name, cell in fields.items()},
        }
        headers = {"Origin": origin} if origin else {}
        return self.client.post(self.address + "decide", base_url=HOST, data=fields, headers=headers)

    def score(self, index):
        return re.search(r'class="score"><b>(.*?)<', self.get(f"student/{index}").text)[1]


@pytest.fixture
def reviewing(monkeypatch):
    """Runs the command in this process, with a function of a Visitor in place of serving."""

    def reviewing(visit, *arguments):
        visits = []
        monkeypatch.setattr(command, "_serve", lambda review, *_: visits.append(visit(Visitor(review))))
        assert main(["review", *(arguments or ["download.zip"])]) == 0
        return visits[0]

    return reviewing


def test_only_its_own_address_host_and_origin_get_in(reviewing):
    def visit(visitor):
        answer, student = visitor.get(""), visitor.shown(0)
        policy = answer.headers["Content-Security-Policy"]
        assert answer.status_code == 200 and "default-src 'none'" in policy and "unsafe" not in policy
        for path in ("/", "/student/0", "/static/review.js", visitor.address[:-2] + "/", "/é/"):
            assert visitor.client.get(path, base_url=HOST).status_code == 403
        assert visitor.get("", headers={"Host": "rebound.test:4711"}).status_code == 403
        assert visitor.get("", headers={"Origin": "http://127.0.0.1:4712"}).status_code == 403
        for origin in (None, "null", "http://other.test"):
            assert visitor.post(student, origin, do="keep").status_code == 403
        for path in ("student/99", "cause/99", "?show=99", "similar/99", "download/json", "shared/none"):
            assert visitor.get(path).status_code in (400, 404)

    reviewing(visit)
    assert not FILE.exists()


def test_a_decision_runs_no_code_and_a_refused_one_changes_nothing(reviewing, monkeypatch):
    def visit(visitor):
        monkeypatch.setattr(Grader, "grade_all", None)
        assert visitor.post(visitor.shown(1), do="marks", mark_style="5").status_code == 200
        before = FILE.read_bytes()
        for fields in (
            {"mark_style": "11"},
            {"mark_style": "6", "mark_path": "x", "reason": "r"},
            {"mark_path": "3"},
        ):
            assert visitor.post(visitor.shown(1), do="marks", **fields).status_code == 422
        assert (FILE.read_bytes(), visitor.score(1)) == (before, "100")
        assert visitor.post(visitor.shown(1), do="remove", entry=0).status_code == 200
        assert visitor.score(1) == "–"

    reviewing(visit)


def test_a_file_edited_meanwhile_is_never_overwritten(reviewing, monkeypatch):
    typed = "id,check,mark,reason\n1,style,1,\n"

    def visit(visitor):
        adams, baker = visitor.shown(0), visitor.shown(1)
        FILE.write_text(typed)
        assert visitor.post(adams, do="marks", mark_style="9").status_code == 409
        assert FILE.read_text() == typed
        assert visitor.post(baker, do="marks", mark_style="2").status_code == 200
        assert [visitor.score(0), visitor.score(1)] == ["101", "97"]

        FILE.write_text(typed + "nobody,style,1,\n")
        assert "no hand-in is from nobody" in visitor.get("").text
        assert visitor.post(visitor.shown(2), do="keep").status_code == 422
        assert visitor.get("download/csv").status_code == 422

        FILE.write_text(typed)
        monkeypatch.setattr(saving.os, "fsync", lambda _: FILE.write_text(typed + "5,style,5,\n"))
        assert visitor.post(visitor.shown(2), do="marks", mark_style="3").status_code == 409

    reviewing(visit)
    assert plain_marks() == ["101", "", "", "", "105"]


@pytest.mark.parametrize("style", SAVED_AS)
def test_saving_keeps_all_that_was_typed(reviewing, style):
    rows = [
        ["学号", "Marker", "Check", "Mark", "Penalty", "Reason"],
        ["1", "张老师", "style", 2.5, 0.5, "缩进不整齐，注释太少"],
        ["4", "", "", 50, "10%", "late, and only on paper"],
    ]
    plant(Path(), {FILE.name: saved(rows, style)})
    words = '=1+1; "a", b'

    def visit(visitor):
        assert visitor.post(visitor.shown(0), do="marks", mark_style="7.5").status_code == 200
        answer = visitor.post(visitor.shown(0), do="add", kind="penalty", reason=words, line="maze.py:2")
        assert answer.status_code == 200

    reviewing(visit)
    assert plain_marks() == ["107", "", "", "39", ""]
    assert all(text in FILE.read_text("utf-8-sig") for text in ("学号", "张老师", "10%", "'=1+1"))
    assert f"A comment: {words}" in html.unescape(reviewing(lambda visitor: visitor.get("student/0").text))


def test_partners_are_decided_together_or_apart(reviewing):
    roster = "name,id,group\nAl Adams,1,team1\nBo Baker,2,team1\nCy Chen,3,team2"
    files = {"class/team1/maze.py": RIGHT, "class/team2/maze.py": CRASH, "roster.csv": roster}
    plant(Path(), files | {"class-adjustments.csv": "student,check,mark,reason\nteam1,style,5,"})

    def visit(visitor):
        al, bo = visitor.shown(0)
        assert visitor.post([al], do="marks", mark_style="6").status_code == 200
        assert (
            visitor.post(visitor.shown(1), do="add", kind="bonus", points="1", reason="neat").status_code
            == 200
        )
        assert [visitor.score(0), visitor.score(1)] == ["107", "106"] and bo not in visitor.shown(1)

    reviewing(visit, "class", "--roster", "roster.csv")
    assert reviewing(lambda visitor: visitor.score(1), "class", "--roster", "roster.csv") == "106"


def test_decisions_on_one_hand_in_need_a_named_file(capsys):
    plant(Path(), {"mine/maze.py": RIGHT})
    assert main(["review", "mine", "--no-browser"]) == 2
    assert "--adjustments" in capsys.readouterr().err
