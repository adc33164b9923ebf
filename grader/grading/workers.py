"""A class's hand-ins, several at a time."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from grader.sandbox import cores
from grader.sandbox.child import Cancelled

Job = TypeVar("Job")
Done = TypeVar("Done")


def in_parallel(
    do: Callable[[Job], Done], jobs: Sequence[Job], most_threads: int, cancel: Callable[[], None]
) -> list[Done]:
    """Threads suffice: each spends its time waiting for its child, and they share one answer key."""
    done: dict[int, Done] = {}
    waiting = iter(enumerate(jobs))
    errors: list[BaseException] = []

    def work(core: int | None) -> None:
        try:
            with cores.keeping_to(core):
                while not errors and (job := next(waiting, None)):
                    done[job[0]] = do(job[1])
        except BaseException as error:
            errors.append(error)
            cancel()

    count, usable = max(min(most_threads, len(jobs)), 1), cores.usable()
    # With cores to spare, the system knows better which of them are free.
    own, *others = usable if count == len(usable) else [None] * count
    workers = [threading.Thread(target=work, args=[core]) for core in others]
    try:
        for worker in workers:
            with suppress(RuntimeError):  # the system allows no more threads; those that run do all the work
                worker.start()
        work(own)
        _wait_for(workers)
    except BaseException as error:
        errors.append(error)
        cancel()
        _wait_for(workers)
    if errors:
        raise next((error for error in errors if not isinstance(error, Cancelled)), errors[0])
    return [done[index] for index in range(len(jobs))]


def _wait_for(workers: Sequence[threading.Thread]) -> None:
    for worker in workers:
        while worker.is_alive():
            worker.join(0.1)  # with a time-out, so that Ctrl-C gets through on Windows
