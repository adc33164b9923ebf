"""`python -m grader`, for where the `grade` command is not on the PATH."""

import sys

from grader.cli.main import script

sys.exit(script())
