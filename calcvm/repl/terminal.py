"""The front end for a terminal: the full screen where it fits, and else the plain prompt."""

from prompt_toolkit import PromptSession, print_formatted_text
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.shortcuts import CompleteStyle

from ..games.board import Line
from ..language import tr
from .colours import style_for_terminal, told_apart
from .editing import KeptHistory, KillRing, Suggestions
from .piped import next_work
from .screen.app import LEAST, Screen, fits, terminal_size
from .screen.transcript import Transcript
from .session import FrontEnd, Session
from .vocabulary import Work


def print_line(line: Line) -> None:
    print_formatted_text(FormattedText(told_apart(line)), style=style_for_terminal())


def take_terminal(session: Session, said: list[Line], work: Work, plain: bool) -> None:
    """`said` is what the session has written so far."""
    history, transcript = KeptHistory(session), Transcript()
    prompt: PromptSession[str] = PromptSession(
        history=history,
        completer=Suggestions(session),
        complete_style=CompleteStyle.READLINE_LIKE,
        complete_while_typing=False,
        is_password=Condition(lambda: session.wants_unseen),
        clipboard=KillRing(lambda: session.wants_unseen),
        enable_suspend=True,
        style=style_for_terminal(),
    )
    front = FrontEnd(print_line, print_line, True, width=lambda: terminal_size().columns - 1)
    for line in said:
        transcript.add(line)
    while not session.over:
        if not plain and fits():
            work = Screen(session, transcript, history).show(work)
            if session.over:
                break
            back = tr("The full screen is back at {size}.", size=f"{LEAST.columns}×{LEAST.rows}")
            said = [*transcript.last(8), [("", back)]]
        session.front = front
        while said:
            print_line(said.pop(0))
        session.finish(work)
        try:
            work = next_work(
                session, lambda: prompt.prompt(". " if session.paste else "> ", handle_sigint=False)
            )
        except KeyboardInterrupt:
            session.cancel()
