"""Times `grade review` on a large class in Chromium: opening the queue, moving on, and saving a decision."""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from harness import GRADE, machine, seconds
from playwright.sync_api import Page, sync_playwright
from scale import make_class

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
WATCH = """() => {
    window.drawn = new Promise((done) => addEventListener("keydown", ({ timeStamp }) => {
        const stop = () => requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
        new MutationObserver(stop).observe(document.documentElement, { childList: true });
    }, { once: true, capture: true }));
}"""


def press(page: Page, *keys: str) -> float:
    """From the last key until the next page has been drawn."""
    for key in keys[:-1]:
        page.keyboard.press(key)
    page.evaluate(WATCH)
    page.keyboard.press(keys[-1])
    return page.evaluate("drawn") / 1000


def measure(page: Page, address: str, repeats: int) -> dict[str, list[float]]:
    page.goto(address + "finish")
    times = {"load the queue's address": [seconds(lambda: page.goto(address)) for _ in range(repeats)]}
    times["open the queue by its key"] = [press(page, "q") for _ in range(repeats)]
    press(page, "Enter")
    times["next student"] = [press(page, "j") for _ in range(repeats)]
    times["save a mark, and next"] = [press(page, "m", "7", "Control+Enter") for _ in range(repeats)]
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=3000)
    parser.add_argument("--repeats", type=int, default=20)
    options = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch, "course")
        make_class(folder, options.students)
        (folder / "grader.toml").write_text("[manual]\nstyle = 10")
        rows = [
            f"{number},1,maze.py:{line},Remark {line}"
            for number in range(options.students)
            for line in (5, 9)
        ]
        (folder / "download-adjustments.csv").write_text("\n".join(["id,penalty,line,reason", *rows]))
        command = [GRADE, "review", "download.zip", "--no-browser"]
        environment = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
        with subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                address = re.search(r"http://\S+", server.stdout.readline())[0]
                page = playwright.chromium.launch(
                    executable_path=shutil.which("chromium"), args=OFFLINE
                ).new_page()
                report("while hand-ins are still compared", measure(page, address, 5))
                page.goto(address + "similar")
                page.wait_for_selector("#list", state="attached", timeout=600_000)
                report(f"{options.students} students", measure(page, address, options.repeats))
            finally:
                server.kill()


def report(when: str, times: dict[str, list[float]]) -> None:
    for what, taken in times.items():
        print(f"{when}: {what}: median {statistics.median(taken):.3f} s, slowest {max(taken):.3f} s")


if __name__ == "__main__":
    main()
