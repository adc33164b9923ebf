"""Reading maze files."""
import logging
import string

log = logging.getLogger(__name__)


def _take_number(text):
    text = text.lstrip()
    rest = text.lstrip(string.digits)
    return int(text[:len(text) - len(rest)]), rest


def load_maze(filename):
    """Return (cells, width, height).

    Raises:
        ValueError: if the size is missing or there are too few cells.
    """
    with open(filename, encoding="utf-8-sig") as source:
        width, text = _take_number(source.read())
    height, text = _take_number(text)
    cells = text.translate(str.maketrans("", "", string.whitespace))
    if len(cells) < width * height:
        raise ValueError("expected %d cells, found %d" % (width * height, len(cells)))
    log.debug("read a %d x %d maze", width, height)
    return cells[:width * height], width, height
