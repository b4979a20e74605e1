"""Which side pane is shown, and the pane that has a program's instructions."""

from ...asm.registers import register_contents
from ...errors import printable
from ...formats.bundled import about_paragraphs, is_bundled, program_title
from ...games.record import Round
from ...language import phrase, tr
from ..session import Session
from ..wrapping import wrap_text
from .drawing import SPACE, TITLE, Action, Fragments, labelled_button

# Each pane is known by the word that offers it in the bottom line.
START = phrase("start")
BOARD = phrase("board")
INSTRUCTIONS = phrase("about")
DEBUGGER = phrase("debugger")
NO_PANE = phrase("hide")


class PaneChoice:
    """Decides which side pane is shown: the user's choice, or else the one that suits the moment.

    A choice holds until the user makes another. One made in a game holds for that round only.
    """

    def __init__(self, session: Session) -> None:
        self.session = session
        self.choice_outside_game = ""  # empty until the user chooses
        self.choice_in_round = ""
        self.round_of_choice: Round | None = None  # the one that `choice_in_round` is for

    @property
    def current(self) -> str:
        """The pane to show: the user's choice if one holds, and otherwise the default."""
        round = self.session.host.round
        if not round and self.choice_outside_game in (START, INSTRUCTIONS):
            return self.first_pane  # a program may have come or gone since
        if not round:
            return self.choice_outside_game or self.default_outside_game()
        if round is self.round_of_choice:
            return self.choice_in_round
        return self.default_in_game()

    def default_in_game(self) -> str:
        """Return BOARD, or DEBUGGER while the debugger is in use and has the program paused."""
        debugger = self.session.debugger
        return DEBUGGER if debugger.is_paused and debugger.is_in_use else BOARD

    def default_outside_game(self) -> str:
        """Return START for an untouched calculator, DEBUGGER for a programmer, else INSTRUCTIONS.

        DEBUGGER suits a calculator in use with no program, a debugger in use, program mode, and the
        user's own source. A listing or a bundled program opens with its instructions, because the
        registers might give away a game's secrets.
        """
        calc = self.session.calc
        program = calc.program
        if not program.code:
            return START if self.is_calculator_blank else DEBUGGER
        if self.session.debugger.is_in_use or calc.state.programming:
            return DEBUGGER
        has_source = program.items or program.labels
        is_described_listing = program.is_listing and program.about
        is_own_source = has_source and not is_described_listing
        return DEBUGGER if is_own_source and not is_bundled(program) else INSTRUCTIONS

    @property
    def is_calculator_blank(self) -> bool:
        """Whether the calculator holds no more than a number in X, as a stray click may leave."""
        m = self.session.calc.state
        has_numbers = any(number for name, number in register_contents(m).items() if name != "X")
        return not (any(m.memory) or has_numbers or m.programming)

    @property
    def first_pane(self) -> str:
        """The pane that starts the cycle: the board, the instructions or, with neither, START."""
        if self.session.host.round:
            return BOARD
        return INSTRUCTIONS if self.session.calc.program.code else START

    @property
    def next_pane(self) -> str:
        """The pane after the current one in the cycle: the first pane, the debugger, none."""
        cycle = [self.first_pane, DEBUGGER, NO_PANE]
        return cycle[(cycle.index(self.current) + 1) % len(cycle)]

    def show_next(self) -> None:
        """Make the next pane the user's choice, for this round or for outside a game."""
        round = self.session.host.round
        if round:
            self.choice_in_round = self.next_pane
            self.round_of_choice = round
        else:
            self.choice_outside_game = self.next_pane


def instruction_rows(
    session: Session, width: int, height: int, read_all: Action
) -> list[Fragments]:
    """Return the pane with the loaded program's title and its wrapped instructions.

    If they do not fit, the last row is a button that calls `read_all`.
    """
    program = session.calc.program
    rows: list[Fragments] = [[(TITLE, f" {printable(program_title(program))}")]]
    paragraphs = about_paragraphs(program) or [tr("It has no instructions.")]
    text_width = width - 2  # a margin on each side
    for paragraph in paragraphs:
        for text in wrap_text(printable(paragraph[: width * height]), text_width):
            rows.append([("", f" {text}")])
        if len(rows) > height:  # wrapping all of a long description would slow every redraw
            break
    if len(rows) > height:
        rows = rows[: height - 1]
        rows.append([SPACE, labelled_button(tr("read all"), read_all)])
    return rows
