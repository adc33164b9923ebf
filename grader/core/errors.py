"""The two faults that are not a student's."""


class InputError(Exception):
    """Bad usage or input. The message names the file and the cause; the exit status is 2."""


class GraderError(Exception):
    """A fault of the grader or the machine. It leaves work ungraded, never at zero."""
