"""The side pane in a game: the board, the move as it is made, and a palette to click.

At the top is the *code row*, which hides the secret until the end, or holds the player's own code.
Each row under it is a guess, as pegs in holes, and its answer, as black and white pins. The draft
is drawn in the *open row*: usually the next one, but the code row while a code is being set, or a
played row while its answer is being corrected.
"""

from functools import partial

from ...games.board import NO_PIN, draw_pins
from ...games.coach import rows_contradicting
from ...games.record import Round
from ...games.secrecy import secret_for_board
from ...language import tr
from ...logika.rules import Answer
from ..colours import spell_pins_if_needed
from .boardheading import heading_rows, result_row
from .boardscale import NUMBER_WIDTH, TALL_PANE, largest_scale
from .controls import Controls
from .draft import HOLE
from .drawing import (
    FAINT,
    LIGHT_KEY,
    NEXT,
    SPACE,
    Action,
    Fragment,
    Fragments,
    button,
    labelled_button,
    pad_to_height,
    spaces,
)
from .palette import Palette

CODE_ROW = 0  # the other rows are numbered from 1
OPEN_HOLE = "class:hole"
SHIELD = "class:hole.shield"  # over a peg of the secret


class BoardPane:
    """Draws one round's board for one frame."""

    def __init__(self, controls: Controls, round: Round, width: int, height: int) -> None:
        self.controls = controls
        self.draft = controls.draft
        self.host = controls.session.host
        self.round = round
        self.width = width
        self.height = height
        self.scale = largest_scale(round.game.pegs, width, height)
        self.margin = spaces((width - self.scale.width(round.game.pegs)) // 2)
        driver = None if round.is_over else self.host.driver
        self.conflicting_rows = driver.conflicting_rows() if driver else []
        # The move that the calculator is still working on, or "".
        self.submitted_move = driver.submitted_move if driver and controls.worker.is_busy else ""

    def lines(self) -> list[Fragments]:
        """Return the whole pane: the heading, the code row, the rows that fit, and the buttons.

        The buttons stay at the foot, where the mouse finds them again. Only in a tall pane, whose
        foot would be far away, does the palette follow the open row.
        """
        round = self.round
        top = [*heading_rows(self.host, round, self.width), *self.thicken(self.code_row())]
        if round.is_over:
            top.append(result_row(self.host, round, self.width))
            buttons = self.scale.thicken(self.ending_buttons())
            row_in_focus = len(round.rows)
        else:
            buttons = Palette(self.controls, round, self.scale, self.width).lines()
            row_in_focus = self.open_row
        line_count = self.height - len(top) - len(buttons)
        numbers = self.visible_numbers(line_count, row_in_focus)
        board = [line for number in numbers for line in self.thicken(self.board_row(number))]
        if round.is_over or self.height < TALL_PANE:
            return top + pad_to_height(board, line_count) + buttons
        lines_above = self.scale.lines * sum(number <= row_in_focus for number in numbers)
        return top + board[:lines_above] + buttons + board[lines_above:]

    def thicken(self, row: Fragments) -> list[Fragments]:
        return self.scale.thicken([self.margin, *row])

    def visible_numbers(self, line_count: int, must_be_visible: int) -> range:
        """Return the numbers of the rows to draw: from the first, unless the board must scroll.

        The wheel may have scrolled it back, which is limited here.
        """
        count = line_count // self.scale.lines
        if self.round.limit:
            count = min(count, max(self.round.limit, must_be_visible))
        scrolled_off = max(must_be_visible - count, 0)
        controls = self.controls
        controls.board_rows_back = min(max(controls.board_rows_back, 0), scrolled_off)
        last = count + scrolled_off - controls.board_rows_back
        return range(last - count + 1, last + 1)

    @property
    def next_row(self) -> int:
        """The number of the first row that has not been played."""
        return len(self.round.rows) + 1

    @property
    def open_row(self) -> int:
        """The number of the row that the draft fills."""
        question = self.controls.session.question
        if question and question.take_move:
            return question.row_number  # which is CODE_ROW for a code
        if self.round.phase == "hiding":
            return CODE_ROW
        is_last_row_running = self.round.is_at_limit(self.next_row)
        return (
            self.next_row + 1 if self.submitted_move and not is_last_row_running else self.next_row
        )

    # The code row.

    def code_row(self) -> Fragments:
        """Return the code that is being set, or the secret if it may be shown, or else its shield.

        A player who answers can click the row to set their own code there.
        """
        round = self.round
        row = [spaces(NUMBER_WIDTH)]
        if not round.is_over and self.open_row == CODE_ROW:
            return row + self.draft_pegs()
        may_set_code = round.player_answers and not round.is_over
        set_code = self.controls.ask_for_own_code if may_set_code else None
        if secret := secret_for_board(round):
            return row + self.pegs(secret, set_code)
        for _ in range(round.game.pegs):
            row += self.tile(SHIELD, "?", set_code)
        if set_code:
            row += [SPACE, labelled_button(tr("my code"), set_code)]
        return row

    # The rows of guesses.

    def board_row(self, number: int) -> Fragments:
        """Return the row with this number: played, being worked on, open, or still empty."""
        round = self.round
        if number < self.next_row:
            return self.played_row(number)
        if number == self.next_row and self.submitted_move:
            return self.running_row()
        if number == self.open_row and not round.is_over:
            return self.row_being_made(number)
        holes = [part for _ in range(round.game.pegs) for part in self.tile(FAINT, "·")]
        is_awaiting_answer = number == self.next_row and self.waiting_guess
        pegs = self.pegs(self.waiting_guess) if is_awaiting_answer else holes
        return [(FAINT, f"{number:2} "), *pegs, SPACE, *self.pins(None)]

    def played_row(self, number: int) -> Fragments:
        """Return a past guess and its pins, marked with ! if the player's answer looks wrong.

        A click on an answer that the player gave corrects it. A click on their guess reuses it.
        """
        row = self.round.rows[number - 1]
        driver = self.host.driver
        may_correct = driver is not None and not driver.trusts_answers and not self.round.is_over
        correct = partial(self.controls.correct_row, number) if may_correct else None
        reuse = partial(self.draft.reuse_guess, row.guess)
        on_pegs = correct if self.round.player_answers or self.round.is_over else reuse
        is_open = number == self.open_row and not self.round.is_over
        label: Fragment = (NEXT if is_open else FAINT, f"{number:2} ")
        if number in self.doubtful_rows:
            label = ("class:pane.break", f"{number:2}!")
        answer = self.drafted_answer if is_open else row.answer
        return [label, *self.pegs(row.guess, on_pegs), SPACE, *self.pins(answer, correct)]

    @property
    def doubtful_rows(self) -> list[int]:
        """The rows that are wrong for the player's own code, or else that no code fits together."""
        round = self.round
        if round.player_answers and round.secret:
            return rows_contradicting(round.secret, round.rows)
        return self.conflicting_rows

    def running_row(self) -> Fragments:
        """Return the row of the move that the calculator is working on."""
        round = self.round
        guess = round.guess if round.player_answers else self.submitted_move
        answer = round.game.answer(self.submitted_move) if round.player_answers else None
        return [(FAINT, f"{self.next_row:2} "), *self.pegs(guess), SPACE, *self.pins(answer)]

    def row_being_made(self, number: int) -> Fragments:
        """Return the open row: a guess that awaits its answer, or else the draft's holes.

        A code that is too long is followed by "…".
        """
        draft = self.draft
        has_drafted_code = bool(draft.pegs) and not draft.wants_answer
        if self.waiting_guess and number == self.next_row and not has_drafted_code:
            pegs = self.pegs(self.waiting_guess)
        else:
            pegs = self.draft_pegs()
        if self.controls.is_move_stopped and not has_drafted_code:  # empty pins would look like 0.0
            return [
                (NEXT, f"{number:2} "),
                *pegs,
                SPACE,
                labelled_button(tr("go on"), self.controls.confirm),
            ]
        is_too_long = has_drafted_code and len(draft.pegs) > self.round.game.pegs
        gap = ("class:error", "…") if is_too_long else SPACE
        return [(NEXT, f"{number:2} "), *pegs, gap, *self.pins(self.drafted_answer)]

    @property
    def waiting_guess(self) -> str:
        """The guess that has no answer yet, or "". There is none while the answers conflict."""
        is_in_play = self.round.phase == "playing" and not self.conflicting_rows
        return self.round.guess if is_in_play else ""

    @property
    def drafted_answer(self) -> Answer | None:
        return self.round.game.answer(self.draft.text) if self.draft.wants_answer else None

    # The parts of a row.

    def tile(self, style: str, symbol: str, on_click: Action | None = None) -> Fragments:
        """Return a peg or a hole, and the gap after it."""
        text = symbol.center(self.scale.peg_width)
        return [clickable((style, text), on_click), spaces(self.scale.peg_gap)]

    def pegs(self, code: str, on_click: Action | None = None) -> Fragments:
        return [part for digit in code for part in self.tile(f"class:peg.{digit}", digit, on_click)]

    def draft_pegs(self) -> Fragments:
        """Return the holes of the code being entered. A click selects one; a secret shows dots."""
        draft = self.draft
        holes = self.round.game.pegs
        drafted = "" if draft.wants_answer else draft.pegs
        row: Fragments = []
        for index, digit in enumerate(drafted.ljust(holes, HOLE)[:holes]):
            symbol = "•" if self.controls.is_masked and digit != HOLE else digit
            style = f"class:peg.{symbol}" if symbol.isdigit() else OPEN_HOLE
            if index == draft.selected_hole:
                symbol = f"[{symbol}]"[: self.scale.peg_width]
            select = None if draft.wants_answer else partial(draft.toggle_hole, index)
            row += self.tile(style, symbol, select)
        return row

    def pins(self, answer: Answer | None, on_click: Action | None = None) -> Fragments:
        """Return an answer's pins, or empty places for None, with a gap on each side of each."""
        holes = self.round.game.pegs
        marks = draw_pins(answer, holes) if answer else [NO_PIN] * holes
        gap = ("class:pin", " " * self.scale.pin_gap)
        line = [gap]
        for mark in marks:
            line += [mark, gap]
        return [clickable(piece, on_click) for piece in spell_pins_if_needed(line)]

    def ending_buttons(self) -> Fragments:
        """Return the buttons that review the round, and that go on to the next or to a new game."""
        controls = self.controls
        if controls.finished_round:
            go_on = labelled_button(tr("go on"), controls.dismiss_finished_round, LIGHT_KEY)
        else:
            go_on = labelled_button(tr("new"), partial(controls.send_line, tr("new")), LIGHT_KEY)
        review = labelled_button(tr("review"), partial(controls.send_line, tr("review")))
        return [SPACE, go_on, SPACE, review]


def clickable(piece: tuple[str, str], on_click: Action | None) -> Fragment:
    """Return a piece of styled text as a button, or unchanged if there is no action for it."""
    return button(*piece, on_click) if on_click else piece
