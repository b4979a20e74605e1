"""The front end for a terminal: the full screen where it fits, and else the plain prompt."""

from functools import partial

from prompt_toolkit import Application, PromptSession, print_formatted_text
from prompt_toolkit.completion import CompleteEvent, get_common_complete_suffix
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, is_searching
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.key_binding.bindings.completion import display_completions_like_readline
from prompt_toolkit.shortcuts import CompleteStyle

from ..games.board import Line
from ..language import tr
from ..output import with_stand_ins
from .colours import spell_pins_if_needed, style_for_terminal
from .editing import (
    KillRing,
    LaterCodeMasker,
    PromptHistory,
    SessionCompleter,
    bind_digits_after_escape,
    bind_limited_paste,
)
from .piped import read_next_work
from .screen.app import MIN_SCREEN_SIZE, Screen, full_screen_fits, terminal_size
from .screen.transcript import Transcript
from .session import Session
from .surroundings import FrontEnd
from .vocabulary import Work
from .wrapping import wrap_text

LINES_CARRIED_OVER = 8  # of the screen's transcript, which the plain prompt repeats for context


class ScreenFitsAgain(Exception):
    """Ends the plain prompt, because the terminal has grown to fit the full screen."""


def print_line(line: Line) -> None:
    """Print a styled line to the terminal, in colour if that is on."""
    pieces = [(style, with_stand_ins(text)) for style, text in spell_pins_if_needed(line)]
    print_formatted_text(FormattedText(pieces), style=style_for_terminal())


def run_in_terminal(session: Session, early_output: list[Line], work: Work, plain: bool) -> None:
    """Do `work`, then read and handle lines at a terminal until the session is over.

    The full screen is used while the terminal suits it, unless `plain` is set; otherwise the plain
    prompt is. `early_output` is what the session has written so far. Ctrl-C at the plain prompt
    drops any open question or paste.
    """
    history = PromptHistory(session)
    prompt = make_plain_prompt(session, history)
    if not plain:
        prompt.app.before_render += end_prompt_if_screen_fits
    transcript = Transcript()
    for line in early_output:
        transcript.add_line(line)
    unprinted = early_output
    half_typed = ""  # goes with the user from the plain prompt to the full screen, and back
    while not session.is_over:
        if not plain and full_screen_fits():
            screen = Screen(session, transcript, history)
            screen.controls.draft.buffer.document = Document(half_typed)
            # This returns, with any unfinished work, when the user quits or the terminal shrinks.
            work = screen.show(work)
            if session.is_over:
                return
            unprinted = lines_after_shrinking(transcript)
            # Half a secret stays behind, since the prompt may no longer be masked by then.
            half_typed = screen.controls.draft.ordinary_buffer.text
        session.front = plain_front_end(transcript)
        for line in unprinted:
            print_line(line)
        unprinted = []
        session.run_to_end(work)
        read = partial(prompt.prompt, session.prompt_text, default=half_typed, handle_sigint=False)
        half_typed = ""
        try:
            work = read_next_work(session, read)
        except KeyboardInterrupt:
            session.cancel_question_and_paste()
        except ScreenFitsAgain:
            half_typed = prompt.default_buffer.text


def end_prompt_if_screen_fits(app: Application[str]) -> None:
    """Make the plain prompt raise ScreenFitsAgain, if the full screen fits now."""
    if app.is_running and not app.is_done and full_screen_fits():
        app.exit(exception=ScreenFitsAgain)


def make_plain_prompt(session: Session, history: PromptHistory) -> PromptSession[str]:
    """Return a line editor with history and completion, which masks a secret as it is typed."""
    bindings = KeyBindings()
    bindings.add("tab", filter=~is_searching)(complete_or_list_choices)
    bind_limited_paste(bindings, session)
    bind_digits_after_escape(bindings)
    return PromptSession(
        key_bindings=bindings,
        history=history,
        completer=SessionCompleter(session),
        complete_style=CompleteStyle.READLINE_LIKE,
        complete_while_typing=False,
        is_password=Condition(lambda: session.wants_secret),
        input_processors=[LaterCodeMasker(session, "*")],
        clipboard=KillRing(lambda: session.wants_secret),
        enable_suspend=True,
        style=style_for_terminal(),
    )


def complete_or_list_choices(event: KeyPressEvent) -> None:
    """Complete the word at the cursor, or print all the choices if they leave nothing to add.

    prompt_toolkit's own list is avoided: it asks before a long one, and Ctrl-C or Ctrl-D at that
    question prints a traceback.
    """
    buffer = event.current_buffer
    request = CompleteEvent(completion_requested=True)
    choices = list(buffer.completer.get_completions(buffer.document, request))
    is_ambiguous = len(choices) > 1 and not get_common_complete_suffix(buffer.document, choices)
    if is_ambiguous:
        names = ", ".join(choice.display_text for choice in choices)
        lines = wrap_text(names, terminal_size().columns - 1)
        print_line([("", "\n".join(lines))])  # in one go, so that the prompt is redrawn only once
    else:
        display_completions_like_readline(event)  # here it only inserts text


def plain_front_end(transcript: Transcript) -> FrontEnd:
    """Return the front end of the plain prompt, which prints each line straight to the terminal.

    The lines also go into `transcript`, for when the full screen comes back.
    """

    def write(line: Line) -> None:
        transcript.add_line(line)
        print_line(line)

    return FrontEnd(
        write=write,
        write_error=write,
        is_interactive=True,
        width=lambda: terminal_size().columns - 1,
    )


def lines_after_shrinking(transcript: Transcript) -> list[Line]:
    """Return the transcript's last lines, and a note of the size that the full screen needs."""
    note = tr(
        "The full screen needs a window of {size}.",
        size=f"{MIN_SCREEN_SIZE.columns}×{MIN_SCREEN_SIZE.rows}",
    )
    return [*transcript.last_lines(LINES_CARRIED_OVER), [("", note)]]
