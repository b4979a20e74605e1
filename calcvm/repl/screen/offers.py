"""The bottom line: what fits the moment, as far as there is room."""

from functools import partial
from typing import NamedTuple

from ...language import tr
from ..vocabulary import as_spoken
from .controls import Controls
from .drawing import Click, Strip, button
from .menu import menu_rows
from .panes import BOARD


class Offer(NamedTuple):
    name: str
    action: Click
    key: str = ""

    @property
    def width(self) -> int:
        return len(f" {self.key} {self.name} ".replace("  ", " "))


def bottom_line(controls: Controls, width: int, leave: Click) -> Strip:
    first = Offer(tr("help"), partial(controls.enter, tr("help")), "F1")
    last = Offer(tr("quit"), leave, "" if controls.session.host.driver else "Ctrl+D")
    offers, room = [first], width - first.width - last.width
    for offer in offers_now(controls):
        if offer.width <= room:
            offers.append(offer)
            room -= offer.width
    row: Strip = []
    for name, action, key in [*offers, last]:
        row += [button("class:status.key", f" {key} " if key else " ", action)]
        row += [button("", f"{name} ", action)]
    return row


def offers_now(controls: Controls) -> list[Offer]:
    """The most useful first."""
    session, reader = controls.session, controls.reader

    def lines(*names: str) -> list[Offer]:
        return [Offer(name, partial(controls.enter, name)) for name in names]

    if reader.is_open:
        down = [Offer(tr("more"), partial(controls.page, 1), "PgDn")] * bool(reader.rows_below)
        up = [Offer(tr("back"), partial(controls.page, -1), "PgUp")] * bool(reader.vertical_scroll)
        return [Offer(tr("close"), reader.close, "Esc"), *down, *up]
    if session.question:
        answers = [word for word in ("yes", "keys", "load") if word in session.question.actions]
        return lines(
            *(tr("load") if word == "load" else as_spoken(word) for word in [*answers, "no"])
        )
    games = Offer(tr("games…"), partial(reader.open, partial(menu_rows, controls)))
    mode = tr("prompt") if controls.strokes_are_keys else tr("keys")
    strokes = Offer(mode, controls.toggle_strokes, "F2")
    pane = Offer(tr(controls.panes.following), controls.panes.switch, "F4")
    scroll = Offer(tr("scroll"), partial(controls.page, -1), "▲")
    stop = [Offer(tr("stop"), controls.worker.interrupt, "Ctrl+C")] * bool(
        session.calc.state.running
    )
    if not session.host.driver:
        programs = lines(tr("play"), tr("programs")) if not stop else []
        switch = Offer(tr("angle"), controls.swing_switch, "F3")
        return [*stop, strokes, pane, *programs, games, switch, scroll]
    urgent = [strokes] * controls.strokes_are_keys + [pane] * (controls.panes.current != BOARD)
    rest = [each for each in (pane, strokes) if each not in urgent]
    return [*urgent, *lines(*game_commands(controls)), games, *rest, *stop, scroll]


def game_commands(controls: Controls) -> list[str]:
    driver = controls.session.host.driver
    assert driver
    if controls.finished_board:
        return [tr("review"), tr("rules")]
    if driver.round.is_over:
        return [tr("new"), tr("review"), tr("stats"), tr("rules")]
    if driver.round.phase == "hiding":
        return [tr("rules"), tr("new")]
    advice = [] if driver.round.player_answers else [tr("nudge"), tr("hint")]
    return [tr("rules"), *advice, *[tr("undo")] * driver.has_moves, tr("give up"), tr("new")]
