"""Students share what was read from an answer only if they gave the very same one."""

from grader.api.program import Call
from grader.engine.reading import Readings

CALL = Call("f", ())


def is_true(call, claim):
    return claim == "True"


def test_an_answer_is_read_once_and_equal_values_of_other_types_are_not_taken_for_it():
    readings, seen = Readings(), []

    def read(call, value):
        seen.append(repr(value))
        return repr(value)

    verdicts = [readings.of(CALL, value, read, is_true)[1] for value in (True, 1, 1.0, True, 1)]
    assert verdicts == [True, False, False, True, False]
    assert seen == ["True", "1", "1.0"]


def test_another_call_or_verifier_gets_its_own_verdict():
    readings, other = Readings(), Call("f", (1,))

    def read(call, value):
        return str(value and not call.args)

    assert readings.of(CALL, True, read, is_true) == ("True", True)
    assert readings.of(other, True, read, is_true) == ("False", False)
    assert readings.of(CALL, True, read, lambda *_: False) == ("True", False)


def test_large_answers_do_not_pile_up():
    readings, seen = Readings(), []

    def read(call, value):
        seen.append(value[0])

    for letter in "abca":
        readings.of(CALL, letter * 400_000, read, is_true)
    assert seen == list("abca")
