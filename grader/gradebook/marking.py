"""From a class's hand-ins to its marks."""

from collections.abc import Callable, Collection

from grader.core.errors import InputError
from grader.grading.grader import Grader
from grader.grading.run import Run, mark
from grader.intake.handin import Intake
from grader.settings.late import Late


def grade_intake(
    grader: Grader,
    intake: Intake,
    jobs: int = 1,
    only: Collection[str] = (),
    on_done: Callable[[], object] = lambda: None,
    adjusted: bool = True,
) -> Run:
    """Unless `adjusted`, the instructor's decisions and late penalties are left out."""
    known = [check for lab in grader.labs for check in lab.weights]
    if unknown := [check for check in only if check not in known]:
        raise InputError(f"--only {unknown[0]}: no such check; there are {', '.join(dict.fromkeys(known))}")
    students, settings = [hand_in.student for hand_in in intake.hand_ins], grader.assignment
    adjuster = None
    # Adjustments are to a whole mark, so they do not apply to a part of it.
    if adjusted and not only and (settings.adjustments or settings.late != Late()):
        from grader.gradebook.adjusting import Adjuster

        adjuster = Adjuster(settings, students, known, intake.whole_class, grader.cache)
    results = grader.grade_all(intake.hand_ins, jobs, on_done)
    labs = grader.plugins.labs
    marks = [
        mark(student, result, labs[result.lab], settings, only)
        for student, result in zip(students, results, strict=True)
    ]
    if adjuster:
        marks = adjuster.apply(marks)
    if only and not any(each.weights for each in marks):
        raise InputError(f"--only {', '.join(only)}: the lab {results[0].lab} has no such check")
    folders = {name: lab.folder for name, lab in labs.items()}
    return Run(
        marks,
        grader.assignment,
        intake.is_class,
        grader.references(results),
        folders,
        grader.sandbox.confined,
        hand_ins=intake.hand_ins,
        passed_over=intake.passed_over,
    )
