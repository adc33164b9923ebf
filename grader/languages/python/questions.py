"""A call as it is sent to the child. Every student is asked the same, so each is encoded once."""

from functools import lru_cache
from typing import NamedTuple

from msgspec import Raw
from msgspec.msgpack import encode

from grader.api.program import Call, Limits
from grader.api.signature import Kind, Signature
from grader.languages.python.wire import Hook, Question
from grader.sandbox.child import reply_limit

_ROOM_FOR_WORDS = 7000  # beside a picture that a function prints; more on every maze would count as a flood


class Encoded(NamedTuple):
    question: Raw
    size: int  # scales its limits
    likely: dict[bytes, object]  # answers by their encoding; they stay in the judge


def hook_for(signature: Signature) -> Hook:
    cells = [index for index, each in enumerate(signature.inputs) if each.kind is Kind.CELL]
    return Hook(signature.spelling, [each.name for each in signature.inputs], cells)


@lru_cache(maxsize=4096)
def encoded(call: Call, extra_size: int, limits: Limits) -> Encoded:
    size = (call.case.size if call.case else 0) + extra_size
    before = tuple(encoded(each, extra_size, limits).question for each in call.before)
    question = Question(
        role=call.function,
        args=list(call.args),
        output_limit=limits.output_for(size),
        reply_limit=reply_limit(size),
        kept_output=reply_limit(size) // 8 if call.observe is None else _ROOM_FOR_WORDS + 32 * size,
        files=call.files,
        collect=call.collect,
        seed=call.seed,
        members=call.members,
        cell_lists=call.tuples,
        before=before,
        observe=call.observe,
        sorts_sets=call.sorts_sets,
        keys=call.keys,
    )
    return Encoded(Raw(encode(question)), size, {encode(answer): answer for answer in call.likely})
