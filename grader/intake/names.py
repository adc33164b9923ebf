"""Names and numbers compared as people and spreadsheets vary them."""

import re
import unicodedata


def id_key(text: str) -> str:
    """Without what Excel takes from or adds to a number: leading zeros, ="...", an apostrophe, .0."""
    plain = unicodedata.normalize("NFKC", text).strip().casefold().removeprefix("=").strip("\"'#")
    digits = re.fullmatch(r"0*([0-9]+)(?:[.,]0+)?", plain)
    return digits[1] if digits else plain


def name_key(text: str) -> str:
    """Equal for `Okafor, Ngozi` and Canvas's okaforngozi."""
    return "".join(_words(text))


def name_keys(text: str) -> set[str]:
    """Every way of starting the name at one of its words, so that the family name may be first or last."""
    words = _words(text)[:12]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def could_be_one(name: str, other: str) -> bool:
    return name_key(name) in name_keys(other) or not set(_words(name)).isdisjoint(_words(other))


def _words(text: str) -> list[str]:
    """Thai and Hindi write vowels as combining marks, which a pattern's `\\w` leaves out."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("i\u0307", "i")
    return "".join(each if unicodedata.category(each)[0] in "LNM" else " " for each in plain).split()
