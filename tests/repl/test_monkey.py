"""Keys, clicks, pastes and resizes at random, in every mode."""

import random
import time
from contextlib import nullcontext, suppress
from pathlib import Path

import pexpect
import pytest
from helpers import CALCVM
from terminal import F1, F2, F3, F4, LEFT, PAGE_DOWN, PAGE_UP, RIGHT, Terminal

SECRET = "87586"
KEYS = [*"1122334.-_ юkfs\t\r\r\r\x7f\x03\x15\x19\x17\x1f\x12\x14\x0f\x1b", "\x1b[A", "\x1b[B"]
KEYS += [F1, F2, F3, F4, LEFT, RIGHT, PAGE_UP, PAGE_DOWN]
LINES = ["11223", "1.1", "0.0", "undo", "rules", "nudge", "board", "about", "list", "yes", "RS"]
LINES += ["F EE", "F CHS", "red blue", "speed 50", "challenge", "left", "programs", "\x1b[2J"]
SIZES = [(24, 80), (24, 80), (22, 80), (30, 120), (45, 140), (15, 60), (5, 20)]
STARTS = ["", "cat", "--model b3-34 --lang ru", "play breaker", "play bulls-cows --by-message"]
STARTS += ["play logika6 --match solver --lang ru", "play logika-fast --rows 3", "play --plain"]
WITH_A_SECRET = ["play --match friend", "play --secret", "play --match friend --plain"]


def act(terminal, chance, spares_the_game):
    """Giving up would show the secret, so such a monkey keeps off the bottom line."""
    rows, columns = terminal.screen.lines, terminal.screen.columns
    kind = chance.choices(["key", "line", "click", "paste", "resize"], [10, 4, 10, 1, 0.5])[0]
    if kind == "key":
        terminal.child.send(chance.choice(KEYS))
    elif kind == "line":
        terminal.child.send(f"\x15{chance.choice(LINES)}\r")
    elif kind == "paste":
        terminal.paste("\n".join(chance.choices(LINES, k=2)))
    elif kind == "resize":
        terminal.resize(*chance.choice(SIZES))
    else:
        x, y = chance.randint(1, min(columns, 80)), chance.choice([chance.randint(1, 17), 16, rows])
        button = chance.choice([0, 0, 0, 0, 2, 64, 65])
        if y < rows or (x < 45 and not spares_the_game):
            terminal.child.send(f"\x1b[<{button};{x};{y}M\x1b[<{button};{x};{y}m")


def leave(terminal):
    """Ctrl-C ends a search, stops a program or clears the line. After Ctrl-D it may ask once."""
    terminal.resize(24, 80)
    for key in "\x03\x03\x03\x04\x04":
        deadline = time.monotonic() + 10
        with suppress(pexpect.EOF) if key == "\x04" else nullcontext():
            while terminal.read(0.5) and time.monotonic() < deadline:
                pass
            terminal.child.send(key)
    assert terminal.wait_for_exit() == 0


@pytest.mark.slow
@pytest.mark.parametrize("start", STARTS + WITH_A_SECRET)
def test_nothing_raises_and_no_secret_shows(start):
    chance, has_secret = random.Random(start), start in WITH_A_SECRET
    # Or, between two prompts, the terminal would edit what the monkey has sent ahead.
    command = ["sh", "-c", 'stty noflsh -icanon -echo; exec "$@"', "sh", *CALCVM]
    terminal = Terminal(*start.split(), command=command).wait_for("\n>")
    if has_secret:
        terminal.child.send(f"{SECRET}\x15{SECRET}\r")
    with suppress(pexpect.EOF):  # it may click quit
        for _ in range(150):
            act(terminal, chance, has_secret)
            terminal.read(0.005)
            assert SECRET not in terminal.text.replace(" ", "")
        leave(terminal)
    terminal.child.close()
    assert terminal.raw.partition(b"Traceback")[2][:3000].decode(errors="replace") == ""
    history = Path("state/calcvm/history")
    assert SECRET not in (history.read_text("utf-8") if history.exists() else "")
