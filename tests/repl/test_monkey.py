"""Keys, clicks, pastes and resizes at random, in every mode."""

import random
import signal
from contextlib import suppress

import pexpect
import pytest
from terminal import (
    CTRL_C,
    CTRL_D,
    CUT_LINE,
    DOWN,
    F1,
    F2,
    F3,
    F4,
    LEFT,
    PAGE_DOWN,
    PAGE_UP,
    RIGHT,
    UP,
    after_stty,
)

SECRET = "87586"
KEYS = [*"1122334.-_ юkfs\t\r\r\r\x7f\x03\x15\x19\x17\x1f\x12\x14\x0f\x1b", UP, DOWN]
KEYS += [F1, F2, F3, F4, LEFT, RIGHT, PAGE_UP, PAGE_DOWN]
LINES = ["11223", "1.1", "0.0", "undo", "rules", "nudge", "board", "about", "list", "yes", "RS"]
LINES += [
    "F EE",
    "F CHS",
    "red blue",
    "speed 50",
    "challenge",
    "left",
    "code",
    "fix 1",
    "programs",
    "\x1b[2J",
]
SIZES = [(24, 80), (24, 80), (22, 80), (30, 120), (45, 140), (15, 60), (5, 20)]
STARTS = ["", "cat", "--model b3-34 --lang ru", "play breaker", "play bulls-cows --by-message"]
STARTS += ["play logika6 --match solver --lang ru", "play logika-fast --rows 3", "play --plain"]
WITH_A_SECRET = ["play --match friend", "play --secret", "play --match friend --plain"]
ACTION_WEIGHTS = {"key": 10, "line": 4, "click": 10, "paste": 1, "resize": 0.5}
LEFT_BUTTON, RIGHT_BUTTON, WHEEL_UP, WHEEL_DOWN = 0, 2, 64, 65
BUTTONS = [LEFT_BUTTON] * 4 + [RIGHT_BUTTON, WHEEL_UP, WHEEL_DOWN]
SECONDS_TO_EXIT = 3
TRIES_TO_LEAVE = 20  # on a busy machine, many are spent on work that the monkey has queued
CRASH_HEADINGS = [b"Traceback", b"Unhandled exception"]  # Python's, and prompt_toolkit's


def act_at_random(terminal, rng, has_secret):
    (action,) = rng.choices(list(ACTION_WEIGHTS), list(ACTION_WEIGHTS.values()))
    if action == "key":
        terminal.send(rng.choice(KEYS))
    elif action == "line":
        terminal.send(f"{CUT_LINE}{rng.choice(LINES)}\r")
    elif action == "paste":
        terminal.paste("\n".join(rng.choices(LINES, k=2)))
    elif action == "resize":
        terminal.resize(*rng.choice(SIZES))
    else:
        click_at_random(terminal, rng, has_secret)


def click_at_random(terminal, rng, has_secret):
    """Click the calculator or the pane, the palette, or the left of the bottom line.

    Giving up would show the secret, so with one the bottom line is left alone.
    """
    palette_row, bottom_row = 15, terminal.screen.lines - 1
    x = rng.randrange(min(terminal.screen.columns, 80))
    y = rng.choice([rng.randrange(17), palette_row, bottom_row])
    button = rng.choice(BUTTONS)
    if y < bottom_row or (x < 44 and not has_secret):
        terminal.click_at(x, y, button)


def press_the_keys_that_leave(terminal):
    """Press the keys that lead out of any state. Raise `pexpect.EOF` if calcvm ends meanwhile.

    Ctrl-C ends a search, stops a program or clears the line. After Ctrl-D calcvm may ask once.
    """
    terminal.resize(24, 80)
    for _ in range(TRIES_TO_LEAVE):
        read_until_quiet(terminal, SECONDS_TO_EXIT)  # or a Ctrl-C could cut the exit short
        for key in (CTRL_C, CTRL_C, CTRL_C, CTRL_D, CTRL_D):
            read_until_quiet(terminal, 0.3)
            terminal.send(key)


def read_until_quiet(terminal, seconds):
    for _ in range(20):  # a running program never stops drawing
        if not terminal.read(seconds):
            break


@pytest.mark.slow
@pytest.mark.parametrize("start", STARTS + WITH_A_SECRET)
def test_nothing_raises_and_no_secret_shows(open_terminal, read_history, start):
    rng = random.Random(start)
    has_secret = start in WITH_A_SECRET
    # Between two prompts, the terminal would otherwise edit what the monkey has sent ahead.
    terminal = open_terminal(*start.split(), command=after_stty("noflsh -icanon -echo"))
    terminal.wait_for("\n>")
    if has_secret:
        terminal.send(f"{SECRET}{CUT_LINE}{SECRET}\r")
    with suppress(pexpect.EOF):  # the monkey may click quit
        for _ in range(150):
            act_at_random(terminal, rng, has_secret)
            terminal.read(0.005)
            assert SECRET not in terminal.text.replace(" ", "")
        press_the_keys_that_leave(terminal)
    status = terminal.wait_for_exit()
    for heading in CRASH_HEADINGS:
        _, _, report = terminal.raw.partition(heading)
        assert report[:3000].decode(errors="replace") == ""
    # A Ctrl-C that comes after quitting, while Python shuts down, ends the process by its signal.
    assert status == 0 or terminal.child.signalstatus == signal.SIGINT
    assert SECRET not in read_history()
