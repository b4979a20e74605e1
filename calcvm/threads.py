"""Long work in a thread, so that whoever waits for it can still hear Ctrl-C."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import TypeVar

Result = TypeVar("Result")


def started(task: Callable[[], Result]) -> Future[Result]:
    """Not in an executor, whose threads must end before Python can."""
    future: Future[Result] = Future()

    def work() -> None:
        try:
            future.set_result(task())
        except Exception as error:
            future.set_exception(error)

    Thread(target=work, daemon=True).start()
    return future


def result_of(future: Future[Result]) -> Result:
    while not future.done():
        wait([future], timeout=0.2)  # on Windows, a wait with no end does not hear Ctrl-C
    return future.result()
