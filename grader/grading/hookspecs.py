"""What a plugin can add: labs, languages, reports and commands. The built-in ones use the same hooks."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from grader import hookspec
from grader.api.lab import Lab
from grader.core.catalogue import Catalogue
from grader.languages.base import Language

if TYPE_CHECKING:
    from grader.grading.run import Run


class Report(Struct, frozen=True):
    """Adds the option `--NAME PATH` to `grade`."""

    name: str
    metavar: str
    help: str
    write: Callable[["Run", Path, Catalogue], None]


class Command(Struct, frozen=True):
    """Adds `grade NAME ...`. `run` takes the other arguments and the Plugins, and gives the status."""

    name: str
    help: str
    run: Callable[[list[str], Any], int]


@hookspec
def grader_labs() -> Iterable[Lab]:  # type: ignore[empty-body]
    """Labs to add."""


@hookspec
def grader_languages() -> Iterable[Language]:  # type: ignore[empty-body]
    """Languages to add."""


@hookspec
def grader_reports() -> Iterable[Report]:  # type: ignore[empty-body]
    """Report formats to add."""


@hookspec
def grader_commands() -> Iterable[Command]:  # type: ignore[empty-body]
    """Commands to add."""
