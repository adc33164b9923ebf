"""The checks for check50. It runs each in a process of its own, so the first passes the marks on."""

import check50
from marking import CHECKS, once


@check50.check()
def marked():
    """marked"""
    return once().marks()


def check_for(name):
    def check(marks):
        if not marks[name]:
            raise check50.Failure("wrong")

    check.__name__ = check.__qualname__ = check.__doc__ = name
    return check50.check(marked)(check)


for name in CHECKS:
    globals()[name] = check_for(name)
