"""Starters, task sheets and scripts that follow the settings."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import jinja2


def render(folders: Iterable[Path], template: str, facts: Mapping[str, object]) -> bytes:
    """The template comes from the first folder that has it, and so does each that it includes."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(list(folders)),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(template).render(facts).encode()
