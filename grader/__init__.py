"""A grader for maze labs. Submissions and plugins mark their hooks with `hookimpl`."""

import pluggy

__version__ = "0.1.0"
__all__ = ["hookimpl", "hookspec"]

hookimpl = pluggy.HookimplMarker("grader")
hookspec = pluggy.HookspecMarker("grader")
