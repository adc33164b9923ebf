"""Why a file that is no source file was not graded, for those that may hold the answer all the same."""

import posixpath

from grader.core.model import Finding
from grader.intake.tree import reason

_LANGUAGES = {
    ".cs": "C#",
    ".go": "Go",
    ".hs": "Haskell",
    ".java": "Java",
    ".jl": "Julia",
    ".js": "JavaScript",
    ".kt": "Kotlin",
    ".m": "MATLAB",
    ".pas": "Pascal",
    ".php": "PHP",
    ".r": "R",
    ".rb": "Ruby",
    ".rs": "Rust",
    ".scala": "Scala",
    ".swift": "Swift",
    ".ts": "TypeScript",
}
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".wps", ".pages", ".pptx")
_TYPED_IN = ("onlinetext.html", "text.html", "link.html")  # Moodle's and Canvas's
_TEXTS = ("", ".txt", ".text", ".md", ".html", ".htm", ".bak", ".pyw", ".py3")
_INSTRUCTIONS = ("readme", "task")  # they may quote the starter


def is_document(name: str) -> bool:
    """We do not look inside these. A report often quotes the code that lies beside it."""
    return _suffix(name) in _DOCUMENTS or posixpath.basename(name) in _TYPED_IN


def is_other_language(name: str) -> bool:
    return _suffix(name) in _LANGUAGES


def may_hold_code(name: str) -> bool:
    if posixpath.basename(name).lower().startswith(_INSTRUCTIONS):
        return False
    return _suffix(name) in _TEXTS or is_other_language(name)


def why_ignored(name: str, holds_code: bool = False) -> Finding:
    if is_other_language(name):
        return reason("other-language", name, language=_LANGUAGES[_suffix(name)])
    if posixpath.basename(name) in _TYPED_IN:
        return reason("typed-in", name)
    if is_document(name):
        return reason("document-not-read", name)
    return reason("code-misnamed" if holds_code else "not-a-source-file", name)


def _suffix(name: str) -> str:
    return posixpath.splitext(name)[1].lower()
