"""Running a job's batches on all cores, for `compare` and `verify` alike."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from contextlib import contextmanager
from typing import Any, TypeVar

from ..errors import CalcError
from ..language import tr
from .engines import Engine

Batch = TypeVar("Batch")
Result = TypeVar("Result")
MOST_HANGS = 5  # each one costs the whole budget
PROCESSES_FROM = 3_600_000  # instructions; fewer do not repay starting them


def cores_for(jobs: int | None, engine: Engine, instructions: float) -> int:
    if engine.name == "plain" and instructions < PROCESSES_FROM:
        return 1
    return min(jobs or os.cpu_count() or 1, 60)  # Windows cannot wait for more


def in_order(
    work: Callable[[Batch], Result], batches: Iterable[Batch], engine: Engine, cores: int
) -> Generator[Result, None, None]:
    """Compiled code shares one process; plain Python needs several. Few batches wait at a time."""
    if cores == 1:
        yield from map(work, batches)
        return
    pending: deque[Future[Result]] = deque()
    with executor_for(work, engine, cores) as executor:
        for number, batch in enumerate(batches):
            if engine.name == "plain":
                with deaf_to_ctrl_c(number < cores):
                    pending.append(executor.submit(do_adopted, batch))
            else:
                pending.append(executor.submit(work, batch))
            if len(pending) > 4 * cores:
                yield result_of(pending.popleft())
        while pending:
            yield result_of(pending.popleft())


def result_of(future: Future[Result]) -> Result:
    while not future.done():
        wait([future], timeout=0.2)  # on Windows, a wait with no end does not hear Ctrl-C
    return future.result()


@contextmanager
def executor_for(work: Callable[..., object], engine: Engine, cores: int) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())
    executor: Executor
    if engine.name == "plain":
        executor = ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"), adopt, (work,))
    else:
        executor = ThreadPoolExecutor(cores)
    try:
        yield executor
    except BrokenExecutor:
        raise CalcError(
            tr("a worker process was killed"), tr("try again, or use --jobs 1")
        ) from None
    finally:
        for process in set(multiprocessing.active_children()) - others:
            process.terminate()
        executor.shutdown(cancel_futures=True)


@contextmanager
def deaf_to_ctrl_c(starts_a_worker: bool) -> Iterator[None]:
    """A worker is born ignoring Ctrl-C, which would end its imports in a traceback."""
    if not starts_a_worker or threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


_adopted: list[Callable[..., Any]] = []  # in a worker process, its work


def adopt(work: Callable[..., object]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _adopted.append(work)
    threading.Thread(target=end_with_parent, daemon=True).start()


def end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def do_adopted(batch: object) -> Any:
    return _adopted[0](batch)
