"""Messages on a byte stream: a length, then that many bytes."""

from typing import BinaryIO

HEADER = 4
# A child writes this as noise when it has answered all that it was asked. The judge sleeps until
# then, which is far cheaper than waking for each of hundreds of replies.
BELL = b"\0"


def frame(body: bytes) -> bytes:
    return len(body).to_bytes(HEADER, "little") + body


def read_frame(stream: BinaryIO) -> bytes:
    """The next message; empty at the end of the stream."""
    return stream.read(int.from_bytes(stream.read(HEADER), "little"))
