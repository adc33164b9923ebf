"""What the C++ programs of all labs share."""

from collections.abc import Callable, Hashable, Mapping, Sequence

from grader.api.program import Call, Outcome, Program, StandIn
from grader.core.model import Finding, Verdict
from grader.core.text import clean
from grader.languages.cpp.building import Builder, Plan
from grader.languages.cpp.choosing import Choice
from grader.languages.cpp.running import Runner
from grader.languages.cpp.toolchain import Bench


class CppProgram(Program):
    prints_answers = True
    runner: Runner

    def __init__(self, choice: Choice, bench: Bench) -> None:
        self.bench = bench
        self.unbuilt: Finding | None = None
        self._builder = Builder(bench)
        self._runners: dict[Hashable, Runner] = {}
        sources = [choice.chosen, *choice.sources]
        self.files = tuple(dict.fromkeys(source.name for source in sources))
        self.review = choice.in_doubt
        if choice.rivals:
            others = clean(", ".join(rival.name for rival in choice.rivals), 200)
            self.note(Finding("file-chosen", {"chosen": clean(choice.chosen.name), "others": others}))

    def note(self, finding: Finding) -> None:
        if finding not in self.notes:
            self.notes += (finding,)

    def runner_for(self, planned: Callable[[], Plan], variant: Hashable = ()) -> Runner:
        """For this variant, or for the first if this one cannot be built."""
        if variant not in self._runners:
            plan = planned()
            built = self._builder.build(plan)
            if not self._runners:
                self.review |= bool(built.errors)  # the student's own compiler may be more lenient
                for error in built.errors if built.binary else ():
                    self.note(error)
                if not built.binary:
                    self.unbuilt = next(
                        iter(built.errors), Finding("compile-stopped", verdict=Verdict.OUT_OF_TIME)
                    )
            elif not built.binary:
                self.review = True
            for runner in self._runners.values():
                runner.close()  # it starts again if it is needed
            usable = built.binary or not self._runners
            self._runners[variant] = (
                Runner(self.bench, built, plan.choice.sources) if usable else self._runners[()]
            )
        return self._runners[variant]

    def close(self) -> None:
        for runner in self._runners.values():
            runner.close()


class Unbuilt(Program):
    """A submission that cannot be run at all, for one reason."""

    review = True

    def __init__(self, why: Finding) -> None:
        self._why = why

    def lacks(self, function: str) -> Finding:
        return self._why

    def run(self, calls: Sequence[Call], apart: bool = False) -> list[Outcome]:
        return [Outcome(fault=self._why, fatal=True)]

    def restart(self, stand_ins: Mapping[str, StandIn] | None = None) -> None:
        """Nothing runs."""

    def memory_fault(self, rounds: Sequence[Sequence[Call]]) -> Finding:
        return self._why

    def close(self) -> None:
        """Nothing runs."""
