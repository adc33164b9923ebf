"""The bytes that pass between the judge and the driver. A field is a length, that many bytes, and a zero.

A job is files in the working folder: grader-job and grader-keys go in, and grader-output, grader-errors and
grader-answers come out. Where there is a server, it writes and reads them, for a whole batch of jobs.
"""

import os
import struct
from collections.abc import Iterator, Sequence
from enum import IntEnum

from msgspec import Struct

from grader.api.execution import Job
from grader.api.program import Files, Limits

PROGRAM = "grader-program"
JOB, KEYS = "grader-job", "grader-keys"
OUTPUT, ERRORS, ANSWERS = "grader-output", "grader-errors", "grader-answers"
_LENGTH = struct.Struct("<I")
_JOB = struct.Struct("<6q")
_OUTCOME = struct.Struct("<iiq")
_END_OF_STEP = 0xFFFFFFFF
_ENTER_KEYS = "\n" * 20  # for each "press Enter to go on"


class Task(Struct, frozen=True):
    job: Job
    steps: Sequence[tuple[str, bytes]]  # each a GRADER_STEP's name, and its input
    rubbish_sites: int = 0  # how many declarations and allocations leave rubbish in place of zeros


class Ending(IntEnum):
    GATHERED = 0  # the reply holds the files that the job left
    IN_FOLDER = 1  # they are still in the folder, and the rest of the batch was not run
    RUN_AGAIN = 2  # likewise, but it failed in a process that had run other jobs


class Reply(Struct, frozen=True):
    status: int  # negative for a signal
    ending: Ending
    seconds: float
    files: Files


def field(content: bytes) -> bytes:
    return b"".join((_LENGTH.pack(len(content)), content, b"\0"))


def files_for(task: Task, limits: Limits) -> dict[str, bytes]:
    job = task.job
    arguments = [field(str(argument).encode()) for argument in ("maze", *job.arguments)]
    steps = [field(name.encode()) + field(given) for name, given in task.steps]
    seed, memory = job.seed % (1 << 31), limits.memory_mb << 20
    head = _JOB.pack(seed, job.halt_on_overflow, memory, task.rubbish_sites, len(arguments), len(steps))
    return {JOB: b"".join([head, *arguments, *steps]), KEYS: (job.keys + _ENTER_KEYS).encode(), **job.files}


def order(files: Files, in_new_process: bool) -> bytes:
    """One job of a batch."""
    fields = [b"new" if in_new_process else b"any", files[JOB], files[KEYS]]
    for name, content in files.items():
        if name not in (JOB, KEYS):
            fields += [name.encode(), content]
    return field(b"".join(map(field, fields)))


def tool_order(command: Sequence[str]) -> bytes:
    """In place of a job. What the tool prints comes back as the output."""
    return field(b"".join(field(os.fsencode(word)) for word in ("tool", *command)))


def reply_without_files(status: int, seconds: float) -> bytes:
    return _OUTCOME.pack(status, Ending.IN_FOLDER, int(seconds * 1e9))


def read_reply(data: bytes) -> Reply:
    status, ending, nanoseconds = _OUTCOME.unpack_from(data)
    fields = _fields(data, _OUTCOME.size)
    files = {name.decode(errors="replace"): content for name, content in zip(fields, fields, strict=True)}
    return Reply(status, Ending(ending), nanoseconds / 1e9, files)


def _fields(data: bytes, start: int) -> Iterator[bytes]:
    while start < len(data):
        end = start + _LENGTH.size + _LENGTH.unpack_from(data, start)[0]
        yield data[start + _LENGTH.size : end]
        start = end + 1


def read_answers(data: bytes) -> list[bytes]:
    """Of each step that came to its end. The student's code may have written anything here."""
    answers: list[bytes] = []
    pieces: list[bytes] = []
    start = 0
    while start + _LENGTH.size <= len(data):
        (length,) = _LENGTH.unpack_from(data, start)
        start += _LENGTH.size
        if length == _END_OF_STEP:
            answers.append(b"".join(pieces))
            pieces = []
        else:
            pieces.append(data[start : start + length])
            start += length
    return answers
