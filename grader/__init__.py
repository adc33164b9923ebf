"""A grader for maze labs. Submissions and plugins mark their hooks with `hookimpl`."""

__version__ = "0.2.0"
__all__ = ["hookimpl", "hookspec"]

# Neither pluggy nor typing is imported yet, so that `grade` can start its sandbox first.
TYPE_CHECKING = False
if TYPE_CHECKING:
    import pluggy

    hookimpl: pluggy.HookimplMarker
    hookspec: pluggy.HookspecMarker
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'grader' has no attribute {name!r}")
        import pluggy

        return (pluggy.HookimplMarker if name == "hookimpl" else pluggy.HookspecMarker)("grader")
