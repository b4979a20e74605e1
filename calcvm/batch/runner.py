"""Running a job's batches on all cores, for `compare` and `verify` alike.

A pool of threads takes the batches. A compiled kernel releases the GIL, so those threads do the
work themselves. Plain Python cannot, so each thread hands its batch to a worker process.
"""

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
from ..threads import Result, wait_for_result
from .engines import Engine

Batch = TypeVar("Batch")
MAX_HANGS = 5  # a job gives up after this many, since each one runs to the step limit
PROCESSES_FROM = 3_600_000  # instructions in a job; fewer do not repay starting worker processes
MAX_CORES = 60  # Windows cannot wait for more
MAX_PENDING_PER_CORE = 4  # batches that are submitted ahead of the one awaited


def usable_cores() -> int:
    """Return how many cores this process may use, which `taskset` or a container may limit."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def choose_core_count(jobs: int | None, engine: Engine, instructions: float) -> int:
    """Return how many cores to use: the `jobs` asked for, or else all, up to MAX_CORES.

    A job in plain Python that is too short to repay starting processes gets one core in any case.
    """
    if engine.name == "plain" and instructions < PROCESSES_FROM:
        return 1
    return min(jobs or usable_cores(), MAX_CORES)


def map_in_order(
    work: Callable[[Batch], Result], batches: Iterable[Batch], engine: Engine, cores: int
) -> Generator[Result, None, None]:
    """Yield work(batch) for each batch in order, working on up to `cores` batches at once.

    A compiled engine works in threads, and a plain one in processes. Only a few batches are taken
    ahead of the results, and closing the generator cancels those that have not started.
    """
    if cores == 1:
        yield from map(work, batches)
        return
    pending: deque[Future[Result]] = deque()
    with ExitStack() as cleanup:
        threads = ThreadPoolExecutor(cores)
        cleanup.callback(threads.shutdown, cancel_futures=True)
        if engine.name == "plain":
            work = cleanup.enter_context(worker_processes(work, cores))
        for batch in batches:
            pending.append(threads.submit(work, batch))
            if len(pending) > MAX_PENDING_PER_CORE * cores:
                yield wait_for_result(pending.popleft())
        while pending:
            yield wait_for_result(pending.popleft())


@contextmanager
def worker_processes(
    work: Callable[[Batch], Result], count: int
) -> Iterator[Callable[[Batch], Result]]:
    """Start `count` processes, and yield a function that does `work` in whichever one is free.

    The processes are terminated on exit. The standard pools will not do: Pool waits for ever for
    a worker that was killed, and ProcessPoolExecutor hangs under Wine.
    """
    context = multiprocessing.get_context("spawn")
    processes = []
    free_pipes: SimpleQueue[Any] = SimpleQueue()

    def work_in_a_process(batch: Batch) -> Result:
        """Send a batch to a free worker and return its result; raise CalcError if it was killed.

        If the work raised an exception there, it is repeated here. That raises the same exception
        as a job on one core would, in the user's language.
        """
        pipe = free_pipes.get()
        try:
            pipe.send(batch)
            results: list[Result] = pipe.recv()
        except (EOFError, OSError):
            hint = tr("try again, or use --jobs 1")
            raise CalcError(tr("a worker process was killed"), hint) from None
        finally:
            free_pipes.put(pipe)
        return results[0] if results else work(batch)

    try:
        for _ in range(count):
            parent_end, worker_end = context.Pipe()
            process = context.Process(target=serve_batches, args=(work, worker_end), daemon=True)
            with ignoring_ctrl_c():
                process.start()
                processes.append(process)
            worker_end.close()
            free_pipes.put(parent_end)
        yield work_in_a_process
    finally:
        for process in processes:
            process.terminate()
            process.join()


@contextmanager
def ignoring_ctrl_c() -> Iterator[None]:
    """Ignore Ctrl-C within the block. Outside the main thread, which cannot do so, do nothing.

    A process that starts within the block ignores it too, so that Ctrl-C during its imports cannot
    print a traceback.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    old_handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, old_handler)


def serve_batches(work: Callable[[Any], object], pipe: Any) -> None:
    """Answer each batch from the pipe, until the parent process is gone.

    The answer is [work(batch)], or [] if that raises. This is a worker's main function. It ignores
    Ctrl-C, which is for the parent to handle.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):
        while True:
            batch = pipe.recv()
            try:
                results = [work(batch)]
            except Exception:
                results = []
            pipe.send(results)
