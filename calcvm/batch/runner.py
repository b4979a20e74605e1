"""Running a job's batches on all cores, for `compare` and `verify` alike."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from ..errors import CalcError
from ..language import tr
from ..threads import Result, result_of
from .engines import Engine

Batch = TypeVar("Batch")
MOST_HANGS = 5  # each one costs the whole budget
PROCESSES_FROM = 3_600_000  # instructions; fewer do not repay starting them


def usable_cores() -> int:
    """`taskset` or a container may allow fewer than there are."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def cores_for(jobs: int | None, engine: Engine, instructions: float) -> int:
    if engine.name == "plain" and instructions < PROCESSES_FROM:
        return 1
    return min(jobs or usable_cores(), 60)  # Windows cannot wait for more


def in_order(
    work: Callable[[Batch], Result], batches: Iterable[Batch], engine: Engine, cores: int
) -> Generator[Result, None, None]:
    """Compiled code shares one process; plain Python needs several. Few batches wait at a time."""
    if cores == 1:
        yield from map(work, batches)
        return
    pending: deque[Future[Result]] = deque()
    with ExitStack() as stack:
        threads = ThreadPoolExecutor(cores)
        stack.callback(threads.shutdown, cancel_futures=True)
        if engine.name == "plain":
            work = stack.enter_context(in_processes(work, cores))
        for batch in batches:
            pending.append(threads.submit(work, batch))
            if len(pending) > 4 * cores:
                yield result_of(pending.popleft())
        while pending:
            yield result_of(pending.popleft())


@contextmanager
def in_processes(
    work: Callable[[Batch], Result], count: int
) -> Iterator[Callable[[Batch], Result]]:
    """The same function, done by whichever worker is free.

    Python's own Pool waits for ever for a worker that was killed, and its ProcessPoolExecutor
    hangs under Wine.
    """
    context, processes = multiprocessing.get_context("spawn"), []
    free: SimpleQueue[Any] = SimpleQueue()

    def delegate(batch: Batch) -> Result:
        pipe = free.get()
        try:
            pipe.send(batch)
            result: Result = pipe.recv()
        except (EOFError, OSError):
            hint = tr("try again, or use --jobs 1")
            raise CalcError(tr("a worker process was killed"), hint) from None
        finally:
            free.put(pipe)
        return result

    try:
        for _ in range(count):
            ours, theirs = context.Pipe()
            process = context.Process(target=serve, args=(work, theirs), daemon=True)
            with deaf_to_ctrl_c():
                process.start()
                processes.append(process)
            theirs.close()
            free.put(ours)
        yield delegate
    finally:
        for process in processes:
            process.terminate()
            process.join()


@contextmanager
def deaf_to_ctrl_c() -> Iterator[None]:
    """A worker is born ignoring Ctrl-C, which would end its imports in a traceback."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def serve(work: Callable[[Any], object], pipe: Any) -> None:
    """In a worker, until its parent is gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):
        while True:
            pipe.send(work(pipe.recv()))
