"""`--junit`: a suite per student and a test per check. GitLab reads text only, so the score is in it."""

from collections import Counter
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.core.catalogue import Catalogue
from grader.core.model import Mark, Verdict
from grader.core.storage import write_whole
from grader.core.text import clean
from grader.grading.run import Run
from grader.reports.plain import feedback_text, overview
from grader.reports.student_view import points
from grader.reports.summary import distinct_names, one_line

# GitLab takes 30 MB, and a character takes five bytes at the most.
_ROOM = 4_000_000
_TAGS = {Verdict.NOT_CHECKED: "skipped", Verdict.GRADER_ERROR: "error"}


def write(run: Run, path: Path, words: Catalogue) -> None:
    names = distinct_names([mark.student for mark in run.marks])
    run = run.for_students()
    failed = sum(check.verdict is not Verdict.PASSED for mark in run.marks for check in mark.result.checks)
    room = max(_ROOM // (failed or 1), 100)
    root, seen = Element("testsuites", name="maze-grader"), Counter[str]()
    for name, mark in zip(names, run.marks, strict=True):
        seen[name] += 1  # of two tests with one name, GitLab drops the second
        unique = name if seen[name] == 1 else f"{name} #{seen[name]}"
        root.append(_suite(unique, mark, run.words_for(mark, words), room))
    indent(root)
    write_whole(path, tostring(root, "utf-8", xml_declaration=True) + b"\n")


def _suite(name: str, mark: Mark, words: Catalogue, room: int) -> Element:
    suite = Element("testsuite", name=name, tests=str(len(mark.result.checks)))
    for check in mark.result.checks:
        seconds = sum(tally.seconds for tally in mark.result.tallies if tally.check == check.id)
        case = SubElement(suite, "testcase", classname=name, name=check.id, time=f"{seconds:.3f}")
        score = points(mark.scores[check.id], mark.weights[check.id])
        if check.verdict is Verdict.PASSED:
            SubElement(case, "system-out").text = score
            continue
        text = clean(feedback_text(check, words, mark.student.path), room)
        tag = _TAGS.get(check.verdict, "failure")
        outcome = SubElement(case, tag, message=one_line(text.partition("\n")[0]), type=check.verdict.value)
        outcome.text = f"{score}\n{text}"
    for count, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(count, str(len(suite.findall(f"testcase/{tag}"))))
    SubElement(suite, "system-out").text = "\n".join(overview(mark, words))
    return suite
