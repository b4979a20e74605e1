"""Runs long work in a thread, so that whoever waits for it can still hear Ctrl-C."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import TypeVar

Result = TypeVar("Result")
POLL_SECONDS = 0.2  # on Windows, a wait with no timeout does not hear Ctrl-C


def start_in_thread(task: Callable[[], Result]) -> Future[Result]:
    """Start `task` in a daemon thread, and return a future for its result.

    An executor will not do, because Python cannot exit until its threads end.
    """
    future: Future[Result] = Future()

    def run_task_into_future() -> None:
        """Run the task, and store its result or its exception in the future."""
        try:
            future.set_result(task())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run_task_into_future, daemon=True).start()
    return future


def wait_for_result(future: Future[Result]) -> Result:
    """Wait for `future` and return its result, in a way that Ctrl-C can interrupt."""
    while not future.done():
        wait([future], timeout=POLL_SECONDS)
    return future.result()
