"""What a user can do on the screen, by key or by mouse, and the state that this leaves."""

from collections.abc import Callable
from functools import cache, partial

from ...games.record import Round, is_friends_match
from ...games.words import parse_code_digits
from ...language import tr
from ...logika.rules import score
from ...machine.keyboard import KEY_ENTER, KEY_RS
from ..colours import spell_pins_if_needed
from ..editing import PromptHistory
from ..lines import dispatch, handle_input
from ..pasting import could_be_keys
from ..question import Question
from ..session import Session
from ..surroundings import WrappedText
from ..vocabulary import CommandCall, Work, find_command, in_english, run_action
from .draft import HOLE, Draft
from .drawing import Fragments
from .keypad import key_for_keystroke
from .pager import Pager
from .panes import PaneChoice
from .pictures import PictureWatcher
from .transcript import Transcript, wrap_line
from .worker import Worker

ANGLE_LEGENDS = {"rad": "Р", "grad": "ГРД", "deg": "Г"}  # the switch's positions, from the left
# The speeds that a click goes through, as multiples of the device's. None is full speed.
SPEED_CYCLE = (None, 1.0, 10.0)
ADVICE_COMMANDS = ("nudge", "hint", "left", "board", "coach")  # none is a reason to stop a move
LEFT, RIGHT = -1, 1  # directions of the angle switch
UP, DOWN = -1, 1  # directions of scrolling


class Controls:
    """The actions behind the screen's keys and buttons, and the state that only the screen has."""

    def __init__(
        self,
        session: Session,
        transcript: Transcript,
        history: PromptHistory,
        worker: Worker,
        light_key: Callable[[int], None],
    ) -> None:
        """Start with an empty prompt, a closed pager and every mode off.

        Typing a move at the prompt will bring the current board into view.
        """
        self.session = session
        self.transcript = transcript
        self.history = history
        self.worker = worker
        self.light_key = light_key
        self.draft = Draft(session, history, lambda: self.is_masked)
        self.pager = Pager()
        self.panes = PaneChoice(session)
        self.pictures = PictureWatcher(session.calc)
        self.is_keystroke_mode = False  # each keystroke presses one key of the calculator
        self.is_crossing_out = False  # the next colour that is clicked is crossed out
        self.secret_follows_queue = False  # a queued line may be followed by a secret
        # The last finished round whose board is not to be shown any more.
        self.dismissed_round = session.host.finished_round
        self.board_rows_back = 0  # how far the wheel has scrolled the board from its open row
        self.switch_direction = RIGHT  # the way that the angle switch last moved
        self.draft.ordinary_buffer.on_text_changed += self.show_board_for_move
        self.draft.secret_buffer.on_text_changed += self.show_board_for_move

    @property
    def is_masked(self) -> bool:
        """Whether input is hidden: a secret is awaited now, or will be after the queued work."""
        return self.session.wants_secret or self.is_typing_secret_ahead

    @property
    def is_typing_secret_ahead(self) -> bool:
        """Whether the worker is still busy with a line after which a secret may be awaited."""
        return self.secret_follows_queue and self.worker.is_busy

    @property
    def is_move_running(self) -> bool:
        """Whether the calculator is working on a move, and not on a run that stray keys began."""
        driver = self.session.host.driver
        return driver is not None and driver.is_working_on_move

    @property
    def is_move_stopped(self) -> bool:
        """Whether a player, who is not debugging, has interrupted the calculator in a move."""
        session = self.session
        return (
            self.is_move_running and session.debugger.is_paused and session.status.is_only_playing
        )

    @property
    def is_in_paced_move(self) -> bool:
        """Whether a move is running at the device's pace, and so will take long."""
        return self.is_move_running and self.worker.is_busy and self.session.pacer.speed is not None

    @property
    def is_answer_premature(self) -> bool:
        """Whether the draft is an answer, while the calculator is still thinking of its guess."""
        is_answer = self.draft.wants_answer and self.session.host.is_move(self.draft.text)
        return is_answer and self.is_in_paced_move

    @property
    def finished_round(self) -> Round | None:
        """The match's previous round while its board stays in view, and otherwise None.

        The next round has already begun, but the old board is shown until it is dismissed.
        """
        host = self.session.host
        has_next_round_begun = host.driver is not None and host.driver.has_moves  # as when resumed
        if not host.match or has_next_round_begun:
            return None
        if host.finished_round is host.round or host.finished_round is self.dismissed_round:
            return None
        return host.finished_round

    def dismiss_finished_round(self) -> None:
        """Stop showing the previous round's board, so that the current round's appears."""
        self.dismissed_round = self.session.host.finished_round

    def show_board_for_move(self, changed_buffer: object) -> None:
        """Scroll to the open row; for pegs, also close the pager and dismiss a finished round."""
        self.board_rows_back = 0
        if self.draft.game and self.draft.pegs:
            self.pager.close()
            self.dismiss_finished_round()

    # Lines.

    def confirm(self) -> None:
        """Send the draft line to the session. This is Enter, `done`, and С/П in a move.

        An answer to a guess that has yet to appear is refused. An invalid code that was built by
        clicks is sent, so that the game says what is wrong, but stays at the prompt. Any other line
        is cleared, and goes into the history unless it is a secret.
        """
        draft = self.draft
        text = draft.text
        if not text:
            self.confirm_empty_line()
        elif self.is_answer_premature:
            draft.clear()
            self.session.say(tr("Wait for the calculator's next guess."))
        elif draft.is_invalid_clicked_code and draft.pegs:
            self.send_line(draft.pegs.replace(HOLE, ""))
        else:
            keep_in_history = not self.is_masked
            draft.clear()
            self.send_line(text, keep_in_history)

    def confirm_empty_line(self) -> None:
        """Close the pager, dismiss a finished round, resume a stopped move, or send the line."""
        session = self.session
        has_other_meaning = session.question or session.debugger.is_paused
        if self.pager.is_open:
            self.pager.close()
        elif self.finished_round:
            self.dismiss_finished_round()
        elif self.is_move_stopped:
            self.send_line(tr("continue"))
        elif self.draft.game and self.draft.wants_answer and not has_other_meaning:
            session.say(tr("Click the pins that the guess earns, or no pins."))
        else:
            self.draft.clear()
            self.send_line("")

    def send_line(self, text: str, keep_in_history: bool = False) -> None:
        """Close the pager, and have the session act on a line as if it had been typed.

        While the worker is busy, a command that may run amid other work, such as `speed`, runs at
        once. Any other line takes its turn in the queue.
        """
        self.pager.close()
        call = find_command(text, self.session.commands)
        is_single_line = "\n" not in text
        if call and call.command.is_live and is_single_line and self.worker.is_busy:
            self.session.echo(text)
            self.session.run_live_command(call.command, call.argument)
            self.worker.wake()
        else:
            self.submit_line(text, keep_in_history)

    def submit_line(self, text: str, keep_in_history: bool) -> None:
        """Give a line to the worker, after stopping any running program that it does not wait for.

        A line that is no command dismisses a finished round. A command that replaces the program
        or the game clears the prompt. If a secret may be asked for after the line, whatever is
        typed until then is masked.
        """
        session = self.session
        call = find_command(text, session.commands)
        waits_its_turn = self.is_move_running and not self.should_stop_move(text, call)
        if waits_its_turn and self.is_in_paced_move:
            session.say(tr("That will come after this move."))
        elif session.calc.state.running and not waits_its_turn:
            self.stop()
        if call is None:
            self.dismiss_finished_round()
        elif call.command.discards_memory:
            self.draft.clear()
        if not self.is_typing_secret_ahead:
            self.secret_follows_queue = self.may_lead_to_secret(text, call)
        self.worker.submit(self.run_line(text, keep_in_history))

    def may_lead_to_secret(self, text: str, call: CommandCall | None) -> bool:
        """Return whether a secret may be asked for once this line has had its turn."""
        host = self.session.host
        if call is None:
            return host.is_secret_next(parse_code_digits(text))
        name = call.command.english_name
        players_type_secrets = is_friends_match(host.match) or (host.round and host.round.relayed)
        if players_type_secrets and name in ("give up", "new"):
            return True
        return name in ("match", "challenge")

    def should_stop_move(self, text: str, call: CommandCall | None) -> bool:
        """Return whether a line stops a running move, as keys and most commands do.

        Advice, a move and a mistyped word wait for it. So does anything but `quit` behind a line
        that waits, so that lines which were typed ahead keep their order.
        """
        session = self.session
        if call and call.command.english_name == "quit":
            return True
        if self.worker.has_waiting_work:
            return False
        if session.question and in_english(text) in session.question.actions:
            return True
        if call:
            return call.command.english_name not in ADVICE_COMMANDS
        return not session.host.is_move(text) and could_be_keys(text, session.calc.program)

    def run_line(self, text: str, keep_in_history: bool) -> Work:
        """Return the work of adding a line to the history if asked, echoing it and running it.

        The history and the echo are part of the work because only when the line's turn comes is it
        known whether the line is a secret.
        """
        if keep_in_history and text:
            self.history.append_string(text)
        self.session.echo(text)
        yield from handle_input(self.session, text)
        if not self.worker.has_waiting_work:  # the session now knows whether it wants a secret
            self.secret_follows_queue = False

    def answer_question(self, word: str) -> None:
        """Send a clicked answer, such as "no", in place of whatever was drafted as one."""
        self.draft.clear()
        self.send_line(word)

    def stop(self) -> None:
        """Interrupt the work in progress. If that is a move, drop whatever waits for it too.

        Otherwise a later guess would take the place of the stopped one.
        """
        if self.is_move_running and self.worker.has_waiting_work:
            self.worker.drop_waiting_work()
            self.session.say(tr("What was waiting for this move is cancelled."))
        self.worker.interrupt()

    def cancel(self) -> None:
        """Interrupt the work in progress; if there is none, drop pager, draft and any question."""
        if self.worker.is_busy:
            self.stop()
        else:
            self.pager.close()
            self.draft.clear()
            self.session.cancel_question_and_paste()

    def replace_calculator(self, action: Callable[[], None]) -> None:
        """Have `action` start, load or resume something, as a command that does so would."""
        session = self.session
        self.pager.close()
        self.draft.clear()
        session.cancel_question_and_paste()
        if self.is_move_running and self.worker.has_waiting_work:
            session.say(tr("That will come after this move."))
        elif session.calc.state.running:
            self.worker.interrupt()
        self.worker.submit(session.attempt(session.run_or_ask_first(action)))

    def open_pager_if_long(self, text: WrappedText) -> None:
        """Show a text in the pager if it is longer than the transcript can show at once."""

        @cache
        def rows_for_width(width: int) -> list[Fragments]:
            return [
                [*row]
                for line in text(width - 1)
                for row in wrap_line(spell_pins_if_needed(line), width)
            ]

        if len(text(self.session.front.width())) > self.transcript.height:
            self.pager.open(rows_for_width)

    def scroll_page(self, direction: int) -> None:
        """Scroll the open pager, or else the transcript, UP or DOWN by a page less one row."""
        if self.pager.is_open:
            self.pager.scroll_down(direction * (self.pager.page_height - 1))
        else:
            self.transcript.scroll_down(direction * max(self.transcript.height - 1, 1))

    # The calculator's keys.

    def press_key(self, key: int) -> None:
        """Act on a key of the keypad, and light it unless it is part of a secret.

        The key edits the move, the secret or the number that is awaited at the prompt, or С/П sends
        it. Any other key stops a running program, as on the device, or else goes to the calculator,
        after any digits that had been taken for the start of a move.
        """
        if self.is_masked:
            self.press_key_in_secret(key)
            return
        self.light_key(key)
        if self.session.wants_number:
            self.press_key_in_number(key)
            return
        if self.draft.game and self.edit_or_send_move(key):
            return
        if self.session.calc.state.running:
            self.stop()
        else:
            work = self.press_digits_and_key(self.draft.take_digits(key), key)
            self.worker.submit(self.session.attempt(work))

    def edit_or_send_move(self, key: int) -> bool:
        """Edit the awaited move with a key, or send it on С/П. Return whether the key is used up.

        The key after F or K, a register and an address go to the calculator, as on the device.
        """
        m = self.session.calc.state
        draft = self.draft
        is_operand = bool(m.prefix or m.pending)
        if key != KEY_RS:
            return not is_operand and draft.apply_key(key)
        is_instruction = is_operand or m.programming
        if is_instruction and not draft.is_complete_move:
            return False
        if self.is_ready_to_resume:
            return False
        self.confirm()
        return True

    def press_key_in_secret(self, key: int) -> None:
        """Send the secret on С/П, or else edit it. The key never reaches the calculator."""
        if key == KEY_RS:
            self.confirm()
        elif self.draft.game:
            self.draft.apply_key(key)

    def press_key_in_number(self, key: int) -> None:
        """Send the number that `setup` has asked for on С/П or В↑, or else edit it."""
        if key not in (KEY_RS, KEY_ENTER):
            self.draft.apply_key_to_number(key)
        elif self.draft.text:
            self.confirm()

    @property
    def is_ready_to_resume(self) -> bool:
        """Whether the program is paused and the draft is empty, so that С/П means "continue"."""
        return self.session.debugger.is_paused and not self.draft.text

    def press_digits_and_key(self, digits: list[int], key: int) -> Work:
        """Return the work of pressing the digit keys on the calculator, and then `key`."""
        yield from self.session.press_keys(digits)
        yield from self.session.press_keypad_key(key)

    def press_keystroke(self, keystroke: str) -> None:
        """Press the calculator's key that a keystroke stands for, if there is one.

        Enter stands for В↑, but after a complete move it sends the move.
        """
        if keystroke == "enter" and self.draft.is_complete_move:
            self.confirm()
            return
        key = key_for_keystroke(keystroke, self.session.calc.state)
        if key is not None:
            self.press_key(key)

    def toggle_keystroke_mode(self) -> None:
        """Switch between typing at the prompt and pressing a calculator key with each keystroke."""
        self.is_keystroke_mode = not self.is_keystroke_mode

    # The board and its palette.

    def pick_colour(self, digit: str) -> None:
        """Put a clicked colour into the move; in crossing-out mode, cross it out or restore it."""
        if self.is_crossing_out:
            self.toggle_cross(digit)
        elif self.draft.game:
            self.draft.put_peg(digit)
            self.draft.has_picked_colour = True

    def toggle_cross(self, digit: str) -> None:
        """Cross a colour out or bring it back, and leave crossing-out mode."""
        self.is_crossing_out = False
        self.session.host.toggle_crossed(digit)

    def toggle_crossing_mode(self) -> None:
        """Turn crossing-out mode on, with a hint in the transcript, or off."""
        self.is_crossing_out = not self.is_crossing_out
        if self.is_crossing_out:
            self.session.say(tr("Click a colour to cross it out, or to bring it back."))

    def ask_to_give_up(self) -> None:
        """Give up, but ask first once a move is made, since a click may have gone astray.

        The question takes its turn behind any line that waits, which would be taken for its answer.
        """
        session = self.session
        assert session.host.driver
        if not (session.host.driver.has_moves or self.is_move_running):
            self.send_line(tr("give up"))
            return
        self.draft.clear()
        if self.worker.has_waiting_work:
            session.say(tr("That will come after this move."))
            self.worker.submit(run_action(partial(self.open_give_up_question, session.host.round)))
        else:
            self.open_give_up_question(session.host.round)

    def open_give_up_question(self, round: Round | None) -> None:
        """Ask whether to give up this round, unless it has ended or been replaced meanwhile."""
        session = self.session
        if round is session.host.round and session.host.is_unfinished:
            session.say(tr("Give up this game? Type yes or no."))
            session.question = Question({"yes": lambda: dispatch(session, "give up")})

    def ask_for_own_code(self) -> None:
        """Open the code row, for the player to set the code that they answer for."""
        self.draft.clear()
        self.send_line(tr("code"))

    def correct_row(self, number: int) -> None:
        """Open a row for a new answer; or correct it at once, if the player's code shows how."""
        round = self.session.host.round
        assert round
        row = round.rows[number - 1]
        right_answer = score(round.secret, row.guess) if round.secret else row.answer
        answer_text = "" if right_answer == row.answer else str(right_answer)
        self.draft.clear()
        self.send_line(f"{tr('fix')} {number} {answer_text}".rstrip())

    # The angle switch and the speed.

    def set_angle(self, unit: str) -> None:
        """Set the calculator's angle switch to "rad", "grad" or "deg"."""
        self.session.calc.angle = unit

    def move_angle_switch(self, direction: int) -> None:
        """Move the angle switch one place LEFT or RIGHT, stopping at the ends; note which way."""
        units = list(ANGLE_LEGENDS)
        position = units.index(self.session.calc.angle) + direction
        position = min(max(position, 0), len(units) - 1)
        self.set_angle(units[position])
        self.switch_direction = direction

    def swing_angle_switch(self) -> None:
        """Move the angle switch one place further the way it last moved, turning back at an end."""
        direction_from_end = {"rad": RIGHT, "deg": LEFT}
        direction = direction_from_end.get(self.session.calc.angle, self.switch_direction)
        self.move_angle_switch(direction)

    def set_speed(self, speed: float | None) -> None:
        """Run at `speed` times the device's pace, or at full speed for None, from this moment."""
        self.session.choose_speed(speed)
        self.worker.wake()

    def cycle_speed(self) -> None:
        """Go on to the next speed: full, the device's, ten times that. Any other leads to full."""
        speed = self.session.pacer.speed
        if speed in SPEED_CYCLE:
            next_index = (SPEED_CYCLE.index(speed) + 1) % len(SPEED_CYCLE)
            self.set_speed(SPEED_CYCLE[next_index])
        else:
            self.set_speed(None)
