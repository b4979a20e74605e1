"""The bottom line: the clickable actions that suit the moment, as far as there is room."""

from functools import partial
from typing import NamedTuple

from ...language import tr
from ..question import Question
from ..vocabulary import in_current_language
from .controls import DOWN, UP, Controls
from .drawing import Action, Fragments, button
from .panes import BOARD, DEBUGGER


class Offer(NamedTuple):
    """One entry of the bottom line."""

    label: str
    action: Action
    hotkey: str = ""  # the name of a key that does the same, shown before the label

    @property
    def fragments(self) -> Fragments:
        """The hotkey's name and the label, as two buttons that both call the action."""
        hotkey_text = f" {self.hotkey} " if self.hotkey else " "
        return [
            button("class:status.key", hotkey_text, self.action),
            button("", f"{self.label} ", self.action),
        ]

    @property
    def width(self) -> int:
        """How many characters the offer takes in the line, with its spaces."""
        return sum(len(text) for _, text, *_ in self.fragments)


def bottom_line(controls: Controls, width: int, request_quit: Action) -> Fragments:
    """Return the bottom line's buttons: help, each that suits the moment and fits, and quit."""
    help_offer = Offer(tr("help"), partial(controls.send_line, tr("help")), "F1")
    is_in_game = controls.session.host.driver is not None
    quit_offer = Offer(tr("quit"), request_quit, "" if is_in_game else "Ctrl+D")
    row = help_offer.fragments
    columns_left = width - help_offer.width - quit_offer.width
    for offer in current_offers(controls):
        if offer.width <= columns_left:
            row += offer.fragments
            columns_left -= offer.width
    return row + quit_offer.fragments


def current_offers(controls: Controls) -> list[Offer]:
    """Return the offers for the pager, a question, a game or the calculator, most useful first."""
    session = controls.session
    if controls.pager.is_open:
        return pager_offers(controls)
    if session.wants_number or (session.question and session.question.take_move):
        done = Offer(tr("done"), controls.confirm, "Enter")
        return [done, *answer_offers(controls, [in_current_language("no")])]
    if session.question:
        return answer_offers(controls, possible_answers(session.question))
    if session.host.driver:
        return game_offers(controls)
    return calculator_offers(controls)


def line_offers(controls: Controls, lines: list[str]) -> list[Offer]:
    """Return an offer for each line, labelled with that line, that sends it to the session."""
    return [Offer(line, partial(controls.send_line, line)) for line in lines]


def answer_offers(controls: Controls, words: list[str]) -> list[Offer]:
    return [Offer(word, partial(controls.answer_question, word)) for word in words]


def pager_offers(controls: Controls) -> list[Offer]:
    """Return offers to close the pager, and to page in each direction that has more."""
    pager = controls.pager
    offers = [Offer(tr("close"), pager.close, "Esc")]
    if pager.hidden_rows_below:
        offers.append(Offer(tr("more"), partial(controls.scroll_page, DOWN), "PgDn"))
    if pager.hidden_rows_above:
        offers.append(Offer(tr("back"), partial(controls.scroll_page, UP), "PgUp"))
    return offers


def possible_answers(question: Question) -> list[str]:
    """Return those of yes, keys and load that the question takes, then no, all translated."""
    words = {
        "yes": in_current_language("yes"),
        "keys": in_current_language("keys"),
        "load": tr("load"),
    }
    answers = [word for english, word in words.items() if english in question.actions]
    return [*answers, in_current_language("no")]


def calculator_offers(controls: Controls) -> list[Offer]:
    """Return the offers outside a game. The way out of keystroke mode comes first."""
    keys = keystroke_mode_offer(controls)
    offers = [
        *run_offers(controls),
        *program_offers(controls),
        start_page_offer(controls),
        pane_offer(controls),
    ]
    offers = [keys, *offers] if controls.is_keystroke_mode else [*offers, keys]
    angle = Offer(tr("angle"), controls.swing_angle_switch, "F3")
    return [*offers, angle, scroll_offer(controls)]


def run_offers(controls: Controls) -> list[Offer]:
    """Return stop while a program runs, and the debugger's commands at a pause or in its pane."""
    session = controls.session
    m = session.calc.state
    if m.running:
        return [stop_offer(controls)]
    has_program_in_view = controls.panes.current == DEBUGGER and any(m.memory)
    if m.programming or not (session.debugger.is_paused or has_program_in_view):
        return []
    return stepping_offers(controls)


def stepping_offers(controls: Controls) -> list[Offer]:
    return line_offers(controls, [tr("step"), tr("next"), tr("back"), tr("continue")])


def program_offers(controls: Controls) -> list[Offer]:
    """Return the offers to see the cause of a game's signal, and to press the program's set-up."""
    status = controls.session.status
    offers = []
    if status.shows_signal:
        offers.append(Offer(tr("cause"), partial(controls.send_line, tr("registers"))))
    if status.setup and not controls.session.calc.state.running:
        offers += line_offers(controls, [tr("setup")])
    return offers


def game_offers(controls: Controls) -> list[Offer]:
    """Return the offers in a game: its commands and programs, then F4, F2, stop and scroll.

    The way out of keystroke mode, and the way back to the board, come first when they apply.
    """
    ways_back: list[Offer] = []
    other_keys: list[Offer] = []
    if controls.is_keystroke_mode:
        ways_back.append(keystroke_mode_offer(controls))
    if controls.panes.current == BOARD:
        other_keys.append(pane_offer(controls))
    else:
        ways_back.append(pane_offer(controls))
    if not controls.is_keystroke_mode:
        other_keys.append(keystroke_mode_offer(controls))
    if controls.session.calc.state.running:
        other_keys.append(stop_offer(controls))
    debugger = controls.session.debugger
    if debugger.is_paused and debugger.is_in_use:
        commands = stepping_offers(controls)
    else:
        commands = [game_offer(controls, line) for line in game_commands(controls)]
    return [*ways_back, *commands, start_page_offer(controls), *other_keys, scroll_offer(controls)]


def game_offer(controls: Controls, line: str) -> Offer:
    if line == tr("give up"):
        return Offer(line, controls.ask_to_give_up)
    return Offer(line, partial(controls.send_line, line))


def game_commands(controls: Controls) -> list[str]:
    """Return the commands that are useful at this stage of the round, in the user's language."""
    driver = controls.session.host.driver
    assert driver
    if controls.finished_round:
        return [tr("review"), tr("rules")]
    if driver.round.is_over:
        return [tr("new"), tr("review"), tr("stats"), tr("rules")]
    if driver.round.phase == "hiding":
        return [tr("rules"), tr("new")]
    commands = [tr("continue")] if controls.is_move_stopped else [tr("rules")]
    if not driver.round.player_answers:
        commands += [tr("nudge"), tr("hint")]
    if driver.has_moves:
        commands.append(tr("undo"))
    return [*commands, tr("give up"), tr("new")]


def keystroke_mode_offer(controls: Controls) -> Offer:
    """Return the offer to toggle keystroke mode (F2), labelled with the mode that it leads to."""
    label = tr("prompt") if controls.is_keystroke_mode else tr("keys")
    return Offer(label, controls.toggle_keystroke_mode, "F2")


def pane_offer(controls: Controls) -> Offer:
    """Return the offer to show the next side pane (F4), labelled with that pane's name."""
    return Offer(tr(controls.panes.next_pane), controls.panes.show_next, "F4")


def start_page_offer(controls: Controls) -> Offer:
    return Offer(tr("programs"), partial(controls.send_line, tr("programs")))


def stop_offer(controls: Controls) -> Offer:
    """Return the offer to interrupt the running program."""
    return Offer(tr("stop"), controls.stop, "Ctrl+C")


def scroll_offer(controls: Controls) -> Offer:
    """Return the offer to scroll the transcript up by a page."""
    return Offer(tr("scroll"), partial(controls.scroll_page, UP), "▲")
