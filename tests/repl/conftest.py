import os
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from terminal import InProcessScreen, Terminal


@pytest.fixture
def open_screen():
    """A function that starts the full screen in this process, from a command line's words."""
    with ExitStack() as stack:
        yield lambda *words, **options: stack.enter_context(
            closing(InProcessScreen(*words, **options))
        )


@pytest.fixture
def open_terminal():
    """A function that starts calcvm in a pseudo-terminal. The process ends with the test."""
    if os.name == "nt":
        pytest.skip("needs a pseudo-terminal")
    with ExitStack() as stack:
        yield lambda *words, **options: stack.enter_context(closing(Terminal(*words, **options)))


@pytest.fixture(params=["screen", pytest.param("plain prompt", marks=pytest.mark.slow)])
def open_either(request, open_screen, open_terminal):
    """A function that starts the full screen or the plain prompt. The test runs with each."""
    if request.param == "screen":
        return open_screen
    return lambda *words: open_terminal(*words, "--plain").wait_for_prompt()


@pytest.fixture
def read_history():
    """A function that returns the text of the history file, which is empty if there is none."""
    path = Path("state/calcvm/history")
    return lambda: path.read_text("utf-8") if path.exists() else ""
