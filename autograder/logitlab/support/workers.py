"""Spread work over processes that never outlive the command, even if it is killed."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from logitlab.kit.environment.machine_fault import MachineFault
from logitlab.support.garbage import collect_garbage_rarely, collect_recent_garbage

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_work: Callable[[Any], Any]  # a worker's own copy, which may keep state from item to item


def usable_cores() -> int:
    """Return the number of cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(
    work: Callable[[Item], Outcome], items: Sequence[Item], jobs: int
) -> Iterator[Outcome]:
    """Yield `work(item)` for each item, in order, using up to `jobs` processes.

    With more than one job, `work`, the items and the outcomes must be picklable.
    """
    jobs = min(jobs, len(items))
    if jobs <= 1:
        for item in items:
            yield work(item)
            collect_recent_garbage()
        return
    # Not forked: a worker would inherit our sockets, and hold them open.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker, (work,))
    try:
        yield from pool.map(_work_on, items)
    except BrokenProcessPool as error:  # the pool has ended the other workers
        raise MachineFault("A worker was killed. Is the machine out of memory?") from error
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], Any]) -> None:
    """Set up a new worker process: keep its copy of `work`, and tie its life to the parent's."""
    global _work
    _work = work
    collect_garbage_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl+C, the parent ends the workers
    threading.Thread(target=_exit_when_parent_ends, daemon=True).start()


def _work_on(item: Any) -> Any:
    outcome = _work(item)
    collect_recent_garbage()
    return outcome


def _exit_when_parent_ends() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
