"""Regenerates docs/report.svg from a real run on an example submission."""

import io
import os
import re
from pathlib import Path
from unittest.mock import patch

from rich.console import Console

from grader.cli.main import main

EXAMPLE = "submissions/first-visits-kept"

os.chdir(Path(__file__).parents[1])
console = Console(file=io.StringIO(), record=True, width=80, markup=False, highlight=False)
with patch("grader.reports.terminal.console", return_value=console):
    main([EXAMPLE, "--no-cache", "--lang", "en"])
picture = console.export_svg(title=f"grade {EXAMPLE}", unique_id="report")
# Without the web font, which a README's pictures may not load.
Path("docs/report.svg").write_text(re.sub(r"@font-face \{.*?\}\s*", "", picture, flags=re.DOTALL), "utf-8")
