"""Run tasks here, in processes or on any executor, with the same results in the same order."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from instrument.core import limits
from instrument.core.findings import Refusal

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Task = TypeVar("Task")
Result = TypeVar("Result")


def ordered_map(
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    *,
    jobs: int = 1,
    executor: "Executor | None" = None,
) -> Generator[Result, None, None]:
    """Tasks are drawn only a few ahead of the results, so memory stays flat. Close it to stop early.

    With an `executor`, which is left running, `jobs` says only how many workers to keep busy.
    """
    if not 1 <= jobs <= limits.JOBS:
        raise ValueError(f"jobs must be from 1 to {limits.JOBS}")
    if executor is not None:
        yield from _in_order(executor, function, tasks, max(3 * jobs, 16))
    elif jobs > 1:
        with _processes(jobs) as pool:
            yield from _in_order(pool, function, tasks, 3 * jobs)
    else:
        yield from map(function, tasks)


def _in_order(
    executor: "Executor", function: Callable[[Task], Result], tasks: Iterable[Task], window: int
) -> Iterator[Result]:
    from concurrent.futures import BrokenExecutor, CancelledError

    pending: deque[Future[Result]] = deque()
    stopped = None
    try:
        try:
            for task in tasks:
                pending.append(executor.submit(function, task))
                if len(pending) >= window:
                    yield pending.popleft().result()
        except Refusal as refusal:
            # One job would have given the results before this fault, so several jobs must too.
            stopped = refusal
        while pending:
            yield pending.popleft().result()
    except (BrokenExecutor, CancelledError):
        message = "a worker process was lost, so there is no result; it may have run out of memory"
        raise Refusal("WORKER_LOST", message, own_fault=True) from None
    finally:
        for future in pending:
            future.cancel()
    if stopped:
        raise stopped


@contextmanager
def _processes(jobs: int) -> Iterator["Executor"]:
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(jobs, initializer=_prepare_worker)
    try:
        yield pool
    except BaseException:
        # Before Python 3.14 there is no public way to stop a worker in the middle of a task.
        for worker in list((pool._processes or {}).values()):
            worker.kill()
        # The pool would wait for ever for the rest of a half-sent result, while this end of the pipe is open.
        pool._result_queue._writer.close()  # type: ignore[attr-defined]
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _prepare_worker() -> None:
    """Leave Ctrl-C and a hang-up to the parent, and do not outlive it."""
    import multiprocessing
    import signal
    import threading

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
