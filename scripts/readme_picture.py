"""Regenerates docs/report.svg from a real run on an example submission."""

import io
import re
import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from rich.console import Console

from grader.cli.main import main

ROOT = Path(__file__).resolve().parents[1]
EXAMPLE = ROOT / "tests/data/near-miss/forgot-exit"

console = Console(file=io.StringIO(), record=True, width=80, markup=False, highlight=False)
with (
    TemporaryDirectory() as folder,
    chdir(folder),
    patch("grader.reports.terminal.console", return_value=console),
):
    shutil.copytree(EXAMPLE, "mine")
    main(["mine", "--no-cache", "--lang", "en"])
picture = console.export_svg(title="grade mine/", unique_id="report")
# Without the web font, which a README's pictures may not load.
(ROOT / "docs/report.svg").write_text(re.sub(r"@font-face \{.*?\}\s*", "", picture, flags=re.DOTALL), "utf-8")
