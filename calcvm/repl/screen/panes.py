"""Which side pane is shown, and the one that has a program's instructions."""

from ...errors import printable
from ...formats.shelf import instructions_of, is_bundled, title_of
from ...games.record import Round
from ...language import phrase, tr
from ..session import Session
from ..wrapping import wrapped
from .drawing import FAINT, Click, Strip, labelled_button

BOARD, INSTRUCTIONS = phrase("board"), phrase("about")
DEBUGGER, NOTHING = phrase("debugger"), phrase("hide")


class PaneChoice:
    """A choice holds until the user makes another. In a game, it holds for that round."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.chosen = ""
        self.in_round: tuple[Round | None, str] = (None, "")

    @property
    def current(self) -> str:
        session, program = self.session, self.session.calc.program
        if round := session.host.round:
            if self.in_round[0] is round:
                return self.in_round[1]
            is_paused = session.debugger.paused_at == session.calc.state.steps
            return DEBUGGER if is_paused and session.debugger.is_in_use else BOARD
        is_own = not program.code or (
            bool(program.items or program.labels) and not is_bundled(program)
        )
        is_at_work = is_own or session.debugger.is_in_use or session.calc.state.programming
        return self.chosen or (DEBUGGER if is_at_work else INSTRUCTIONS)

    @property
    def following(self) -> str:
        panes = [BOARD if self.session.host.round else INSTRUCTIONS, DEBUGGER, NOTHING]
        return panes[(panes.index(self.current) + 1) % len(panes)]

    def switch(self) -> None:
        if round := self.session.host.round:
            self.in_round = round, self.following
        else:
            self.chosen = self.following


def instruction_rows(session: Session, width: int, height: int, read_all: Click) -> list[Strip]:
    program = session.calc.program
    if not program.code:
        return [[(FAINT, " " + tr("Memory is empty."))]]
    texts = instructions_of(program) or [tr("It has no instructions.")]
    rows: list[Strip] = [[("class:pane.title", f" {printable(title_of(program))}")]]
    rows += [[("", f" {row}")] for text in texts for row in wrapped(printable(text), width - 2)]
    if len(rows) > height:
        rows[height - 1 :] = [[("", " "), labelled_button(tr("read all"), read_all)]]
    return rows
