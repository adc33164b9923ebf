"""The lab that has nothing until grader.toml describes it."""

from pathlib import Path

from grader.api.lab import Lab
from grader.core.lazy import lazy

SEARCH: Lab = Lab(
    "search",
    Path(__file__).parent,
    signatures=(),
    checks=(),
    seeded_cases=lambda seed: (),
    variant=lambda tables: lazy("grader.labs.search.described:describe")(SEARCH, tables),
)
