"""The way into this package for a language."""

from collections.abc import Sequence

from grader.api.dialogue import Answer, FileScript, MenuScript
from grader.api.execution import Executable
from grader.api.signature import Signature
from grader.console.base import Console


def open_console(executable: Executable, signatures: Sequence[Signature]) -> Console:
    """For the roles of one program, which share a script. Nothing runs until something is asked."""
    dialogues = {each.role: each.dialogue for each in signatures if each.dialogue}
    answers: dict[str, Answer] = {role: dialogue.answer for role, dialogue in dialogues.items()}
    match next((dialogue.script for dialogue in dialogues.values()), None):
        case FileScript() as script:
            from grader.console.file_program import FileProgram

            return FileProgram(executable, script, answers)
        case MenuScript() as script:
            from grader.console.menu_program import MenuProgram

            return MenuProgram(executable, script, answers)
    from grader.console.whole_program import WholeProgram

    return WholeProgram(executable)
