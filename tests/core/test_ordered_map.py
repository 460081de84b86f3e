"""Order, look-ahead, faults and clean-up of work that is spread over workers."""

import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from types import SimpleNamespace

import pytest

from instrument.core import parallel
from instrument.core.findings import Refusal
from instrument.core.parallel import ordered_map
from tests.support import refusal


class FirstOnly(Executor):
    """Does the first task at once, and leaves the others waiting."""

    def __init__(self):
        self.futures = []

    def submit(self, function, task):
        self.futures.append(Future())
        if len(self.futures) == 1:
            self.futures[0].set_result(function(task))
        return self.futures[-1]


class AtOnce(Executor):
    def submit(self, function, task):
        future = Future()
        future.set_result(function(task))
        return future


def test_one_job_runs_here_and_draws_nothing_ahead():
    tasks = iter(range(9))
    assert next(ordered_map(lambda task: (task, os.getpid()), tasks)) == (0, os.getpid())
    assert next(tasks) == 1


@pytest.mark.parametrize("jobs", [0, 257])
def test_jobs_out_of_range(jobs):
    with pytest.raises(ValueError, match="1 to 256"):
        next(ordered_map(abs, [1], jobs=jobs, executor=AtOnce()))


@pytest.mark.parametrize(("jobs", "ahead"), [(1, 16), (6, 18), (256, 768)])
def test_a_few_tasks_are_drawn_ahead_and_cancelled_on_closing(jobs, ahead):
    executor = FirstOnly()
    results = ordered_map(str, range(1000), jobs=jobs, executor=executor)
    assert next(results) == "0"
    results.close()
    assert [future.cancelled() for future in executor.futures] == [False] + [True] * (ahead - 1)


def test_the_results_before_a_refused_task_come_first():
    def tasks():
        yield from range(20)
        raise Refusal("A", "m")

    results = []
    assert refusal(results.extend, ordered_map(str, tasks(), executor=AtOnce())).code == "A"
    assert results == list(map(str, range(20)))


@pytest.mark.parametrize("error", [BrokenExecutor, CancelledError])
def test_a_lost_worker_is_the_tools_own_fault(error):
    def lose(_):
        raise error

    refused = refusal(list, ordered_map(lose, [1], executor=AtOnce()))
    assert [(each.code, each.own_fault) for each in refused.findings] == [("WORKER_LOST", True)]


def test_processes_leave_interruption_to_the_parent_and_end_with_the_work():
    others = set(multiprocessing.active_children())
    assert list(ordered_map(signal.getsignal, [signal.SIGINT], jobs=2)) == [signal.SIG_IGN]
    assert set(multiprocessing.active_children()) <= others


def test_closing_stops_processes_in_the_middle_of_their_tasks():
    others, tasks = set(multiprocessing.active_children()), iter([0, *range(30, 40)])
    results = ordered_map(time.sleep, tasks, jobs=3)
    next(results)
    workers = set(multiprocessing.active_children()) - others
    results.close()
    assert [worker.exitcode < 0 for worker in workers] == [True] * 3
    assert next(tasks) == 38


def test_a_worker_can_be_terminated_and_ends_only_after_its_parent(monkeypatch):
    waiting, parent_gone, handlers, exits = threading.Event(), threading.Event(), {}, []
    parent = SimpleNamespace(join=lambda: (waiting.set(), parent_gone.wait(5)))
    monkeypatch.setattr(multiprocessing, "parent_process", lambda: parent)
    monkeypatch.setattr(os, "_exit", exits.append)
    others = set(threading.enumerate())
    with monkeypatch.context() as patched:
        patched.setattr(signal, "signal", handlers.__setitem__)
        parallel._prepare_worker()
    (follower,) = set(threading.enumerate()) - others
    assert waiting.wait(5) and exits == []
    parent_gone.set()
    follower.join()
    assert (exits, follower.daemon) == ([1], True)
    ignored = dict.fromkeys((signal.SIGINT, signal.SIGHUP), signal.SIG_IGN)
    assert handlers == ignored | {signal.SIGTERM: signal.SIG_DFL}
