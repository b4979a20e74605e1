"""The full screen while a program runs."""

from pathlib import Path

import pytest
from terminal import COUNTER, CTRL_C, CUT_LINE, F2, F3, GAME, STEERED, SWITCH_ROWS

from calcvm.repl.screen.indicator import seven_segments


@pytest.mark.parametrize("how", ["click", "hotkey", "typed"])
@pytest.mark.slow
def test_an_endless_program_at_real_speed_is_steered_to_its_end(open_screen, how):
    Path("steer.calc").write_text(STEERED)
    screen = open_screen("steer.calc")
    screen.type("RS" if how == "click" else "speed 8\rRS", then="running")
    screen.wait_for_flicker()
    if how == "click":
        screen.click("ГРД", SWITCH_ROWS)
    else:
        screen.send(F3 if how == "hotkey" else "angle grad\r")
    screen.wait_for("[ 77. ")


@pytest.mark.parametrize("how", ["ctrl-c", pytest.param("click", marks=pytest.mark.slow)])
def test_a_program_at_full_speed_is_stopped_with_its_state_intact(open_screen, how):
    Path("count.calc").write_text(COUNTER)
    screen = open_screen("count.calc")
    screen.type("RS", then="running")
    screen.send("typing")
    screen.wait_for("> typing")
    if how == "click":
        screen.press("7")
    else:
        screen.send(CTRL_C)
    screen.wait_for("Interrupted")
    screen.type(f"{CUT_LINE}break top", then="Breakpoint 1: top")
    screen.type("continue", then="Breakpoint 1 (top)")
    screen.type("RCL 1 RCL 2 - RCL 1 SIGN + 76 +", then="[ 77. ")


@pytest.mark.slow
def test_ctrl_c_ends_the_test_command_on_the_screen(open_screen):
    Path("spin.calc").write_text('top: GTO top\n.test "t"\n.limit 999999999\n.press RS')
    screen = open_screen("spin.calc").wait_for("Loaded")
    screen.type("test", then="> test")
    screen.wait_until(lambda: screen.full_screen.worker.queue)
    screen.send(CTRL_C)
    screen.wait_for("Interrupted.")
    screen.type("2 ENTER 3 +", then="[ 5. ")


@pytest.mark.slow
def test_at_the_devices_pace_every_frame_is_seen(open_screen):
    Path("draw.calc").write_text("12 x^2 ENTER 5 x^2 NOP NOP NOP SWAP NOP NOP NOP STOP")
    expected = ["02500000054E", "02500000014E", "02500000054E", "01440000054E", "01440000050E"]
    frame_by_glyphs = {without_points(seven_segments(frame)): frame for frame in expected}
    screen = open_screen("draw.calc", "--real-speed")
    seen = []

    def note_frame_and_see_if_done():
        frame = frame_by_glyphs.get(without_points(screen.indicator))
        if frame and seen[-1:] != [frame]:
            seen.append(frame)
        return "[ 144." in screen.text

    screen.send("RS\r")
    screen.wait_until(note_frame_and_see_if_done)
    assert seen == expected


def without_points(glyph_rows):
    return tuple(row.replace(".", " ").strip() for row in glyph_rows)


def test_keys_that_wait_behind_a_move_survive_a_shrinking_terminal(open_screen):
    screen = open_screen(*GAME).settle()
    session = screen.session
    screen.send(f"11223\r{F2}123+")
    screen.wait_until(lambda: len(screen.full_screen.worker.queue) > 1)
    work = screen.shrink()
    assert session.host.round.rows == []
    session.run_to_end(work)
    assert [str(row.answer) for row in session.host.round.rows] == ["0.1"]
    assert session.calc.display.strip() == "123.1"  # the answer plus 123
