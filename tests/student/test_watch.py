"""`--watch`, as a process that is left running while files are saved."""

import shutil
import signal
import subprocess
import sys
import threading

import pytest
from support import RIGHT, SUBMISSIONS, with_body

from grader.cli.main import main


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl-C as a signal")
def test_each_save_says_what_got_better_or_worse(tmp_path):
    mine = tmp_path / "mine"
    mine.mkdir()
    (mine / "maze.py").write_text(with_body("turn_left", "return 0"))
    command = [sys.executable, "-m", "grader", mine, "--watch", "--trust", "--json", mine / "marks.json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()

        def report_with(wanted):
            text = ""
            while wanted not in text:
                text += (line := process.stdout.readline())
                assert line, text
            return text

        def save(code):
            (tmp_path / "draft").write_text(code)
            (tmp_path / "draft").replace(mine / "maze.py")

        try:
            assert "97.5/100" in report_with("Watching")
            save(RIGHT)
            report = report_with("Watching")
            assert "Better: turn_left\nBefore: 97.5/100. Now: 100/100." in report and "Worse" not in report
            mine.rename(tmp_path / "old")
            report_with("No such file")
            shutil.copytree(SUBMISSIONS / "turn-left-turns-right", tmp_path / "new")
            (tmp_path / "new").rename(mine)
            assert "Worse: turn_left" in report_with("Now: 97.5/100")
        finally:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
            watchdog.cancel()
    assert process.returncode == 130


def test_a_class_is_not_watched(capsys):
    assert main([str(SUBMISSIONS), "--watch", "--trust"]) == 2
    assert "one submission" in capsys.readouterr().err
