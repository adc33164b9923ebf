"""The encoding of names in a zip that declares none: UTF-8 from macOS, GBK from Chinese Windows."""

import re
from collections.abc import Sequence

_HAN = re.compile("[\u4e00-\u9fff]")
_CHINESE = re.compile("[\0-\x7f\u4e00-\u9fff\u3000-\u303f\uff00-\uffef·—“”]*")
# Short GBK names can be valid UTF-8 by chance, but then they read as runs of unrelated two-byte letters.
_TWO_BYTE_RUN = re.compile("[\x80-\u07ff]+")
_ACCENTED = re.compile("(?<=[A-Za-z])[\xc0-\u017f\u0300-\u036f]+|[\xc0-\u017f]+(?=[A-Za-z])")


def choose_encoding(names: Sequence[bytes], given: str | None) -> tuple[str, bool]:
    """One encoding for the whole archive, and whether it is sure enough for students' names."""
    joined = b"/".join({part for name in names for part in name.split(b"/") if not part.isascii()})
    if given and _reading(joined, given) is not None:
        return given, True
    utf8, gbk = _reading(joined, "utf-8"), _reading(joined, "gb18030")
    if utf8 is not None:
        plausible = _HAN.search(utf8) or not _TWO_BYTE_RUN.search(_ACCENTED.sub("", utf8))
        return "utf-8", not given and (gbk is None or bool(plausible))
    if gbk is None:
        return "cp437", False
    characters = _HAN.findall(gbk)
    rare = sum(not character.encode("gb2312", "ignore") for character in characters)
    usual = not rare or (2 * rare <= len(characters) and _reading(joined, "big5") is None)
    return "gb18030", not given and usual and bool(_CHINESE.fullmatch(gbk))


def _reading(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeError:
        return None
