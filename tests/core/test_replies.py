"""Whatever a child replies, the judge reaches a verdict that can be worded, and gives no mark for it."""

from itertools import cycle
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.api.program import Limits
from grader.core.model import Verdict
from grader.engine.marking import judge
from grader.languages.python.program import PythonProgram
from grader.languages.python.sources import Sources
from grader.languages.python.wire import Loaded
from grader.reports.feedback import explain
from grader.sandbox.child import Exchange

encode = msgspec.msgpack.encode
numbers = st.integers(-3, 12) | st.integers(-(2**63), 2**64 - 1) | st.floats() | st.booleans()
scalars = numbers | st.none() | st.text("#. \n■□☆(1,2)", max_size=9) | st.binary(max_size=9)
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=2)
)
shaped = st.lists(numbers) | st.lists(st.lists(numbers, min_size=2, max_size=2))
troubles = st.none() | st.tuples(st.just("exception"), st.text(), st.just("maze.py"), st.integers(-9, 99))
answers = st.tuples(values | shaped, st.just("list"), st.text(), troubles, st.integers(-9, 2**40))
replies = answers.map(encode) | answers.map(encode) | values.map(encode) | st.binary()


class Liar:
    alive, home = True, Path("home")

    def __init__(self, lab, replies):
        self._loaded, self._replies = encode(Loaded(dict.fromkeys(lab.functions, "maze.py"), [])), replies

    def ask(self, request, sizes, limits):
        is_load = msgspec.msgpack.decode(request, type=list[msgspec.Raw])[0] == msgspec.Raw(encode("Load"))
        return Exchange([self._loaded] if is_load else [next(self._replies) for _ in sizes], 0.001)

    def close(self):
        self.alive = False


@pytest.mark.parametrize("name", ["wall-follower", "eight-way"])
@settings(max_examples=60)
@given(st.lists(replies, min_size=1, max_size=3))
def test_no_reply_breaks_the_judge(grader, name, replies):
    lab, endless = grader.plugins.labs[name], cycle(replies)
    source = "".join(f"def {function}(): pass\n" for function in lab.functions)
    program = PythonProgram(
        Sources({"maze.py": source.encode()}),
        lab.signatures_for("python"),
        lambda _: Liar(lab, endless),
        Limits(),
    )
    words = grader.plugins.catalogue("en").preferring(lab.folder)
    for check in judge(lab, "python", program, grader.suite(lab).cases, lab.weights, True).checks:
        assert check.verdict.graded and check.verdict is not Verdict.PASSED
        assert list(explain(check.findings, words))
