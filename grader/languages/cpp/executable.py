"""A built program as something that runs jobs: each call becomes steps of the harness."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.api.execution import Executable, Execution, Job
from grader.api.program import Call
from grader.api.signature import Kind, Parameter
from grader.core.model import Finding
from grader.languages.cpp import values
from grader.languages.cpp.interface import Interface
from grader.languages.cpp.runner import Runner, Task
from grader.languages.cpp.storage import Usage


class _Step(Struct, frozen=True):
    name: str
    data: bytes = b""
    read: Callable[[bytes], Any] | None = None  # for one whose answer is the value of a call


def look_at(parameter: Parameter, count: int = 0) -> Call:
    """A call that reads what a loader has left: a global, or the first `count` cells."""
    return Call(_reader(parameter), (count,))


def _reader(parameter: Parameter) -> str:
    return "walls" if parameter.kind is Kind.WALLS else f"get_{parameter.name}"


class CppExecutable(Executable):
    def __init__(
        self,
        interface: Interface,
        steps: Collection[str],
        runner: Runner,
        has_main: bool,
        removal: Finding | None,
    ) -> None:
        """`removal` is the compile error for which a function was left out, and so is undefined."""
        self._removal = removal
        self._interface, self._steps, self._runner = interface, steps, runner
        self.has_main = has_main
        roles = set(steps) - {"main"}
        if (script := interface.script) and self._sizes:
            roles.add(script.set_size)
        self.roles = roles
        self.usage = Usage()

    @property
    def _sizes(self) -> list[str]:
        leaves = (each for signature in self._interface.signatures.values() for each in signature.leaves)
        return [each.name for each in leaves if f"set_{each.name}" in self._steps]

    def execute(self, jobs: Sequence[Job]) -> list[Execution]:
        plans = [self._steps_of(job) for job in jobs]
        runs = self._runner.run(list(map(_task, jobs, plans)))
        for job, run in zip(jobs, runs, strict=False):
            if job.case:
                self.usage.record(len(job.case.grid.cells), run)
        return list(map(_with_values, map(self._explained, runs), plans))

    def _explained(self, run: Execution) -> Execution:
        is_undefined = run.fault and run.fault.label == "undefined-name"
        return replace(run, fault=self._removal) if is_undefined and self._removal else run

    def unset_read(self, jobs: Sequence[Job], meaning: Callable[[Execution], object]) -> Finding | None:
        for job in jobs:
            steps = self._steps_of(job)
            if finding := self._runner.unset_read([_task(job, steps)], partial(_meaning, meaning, steps)):
                return finding
        return None

    def close(self) -> None:
        """It starts again if it is needed."""
        self._runner.close()

    def _steps_of(self, job: Job) -> list[_Step]:
        steps = []
        if job.case and "grader_width" in self._steps:
            steps.append(_Step("grader_width", values.packed([job.case.grid.width])))
        if not job.calls:
            return [*steps, _Step("main")]
        return steps + [step for call in job.calls for step in self._steps_of_call(call)]

    def _steps_of_call(self, call: Call) -> list[_Step]:
        script = self._interface.script
        if script and call.function == script.set_size:
            given = dict(zip(("width", "height"), call.args, strict=True))
            return [*(_set(name, value) for name, value in given.items()), _Step("none", read=bool)]
        if not (binding := self._interface.bindings.get(call.function)):
            return [_Step(call.function, values.packed(call.args), values.unpacked)]
        kept = zip(binding.signature.inputs, call.args, strict=False)
        steps = [_set(parameter.name, value) for parameter, value in kept if parameter.kept_in]
        return [
            *steps,
            _Step(call.function, values.encode(binding, call), partial(values.decode, binding, call)),
        ]


def _set(name: str, value: int) -> _Step:
    return _Step(f"set_{name}", values.packed([value]))


def _task(job: Job, steps: list[_Step]) -> Task:
    return Task(job, [(step.name, step.data) for step in steps])


def _meaning(meaning: Callable[[Execution], object], steps: list[_Step], run: Execution) -> object:
    return meaning(_with_values(run, steps))


def _with_values(run: Execution, steps: list[_Step]) -> Execution:
    answered = zip(steps, run.values, strict=False)
    return replace(run, values=[step.read(data) for step, data in answered if step.read])
