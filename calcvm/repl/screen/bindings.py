"""The keys of the computer's keyboard."""

from functools import partial
from typing import Any

from prompt_toolkit.filters import Condition, FilterOrBool, is_searching, to_filter
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.key_binding.bindings.mouse import load_mouse_bindings
from prompt_toolkit.key_binding.key_bindings import Binding
from prompt_toolkit.keys import Keys

from ...language import tr
from .controls import Controls
from .draft import HOLE
from .drawing import Click
from .keypad import STROKES


def key_bindings(controls: Controls, leave: Click) -> KeyBindings:
    """Some terminals keep function keys for themselves, so each has a double."""
    keys, draft = KeyBindings(), controls.draft

    def bind(names: str, action: Click, when: FilterOrBool = True) -> None:
        def handle(event: object) -> None:
            action()

        for name in names.split(","):
            keys.add(name, filter=~is_searching & to_filter(when))(handle)

    is_empty = Condition(lambda: not draft.text)
    is_striking = Condition(lambda: controls.strokes_are_keys)
    bind("enter", controls.submit)
    bind("f1", lambda: controls.enter(tr("help")))
    bind("f2,c-t", controls.toggle_strokes)
    bind("f3", controls.swing_switch)
    bind("f4,c-o", controls.panes.switch)
    for side, direction in (("left", -1), ("right", 1)):
        bind(side, partial(controls.move_switch, direction), is_empty)
        bind(f"s-{side}", partial(controls.move_switch, direction))
    bind("pageup", partial(controls.page, -1))
    bind("pagedown", partial(controls.page, 1))
    bind("c-c,<sigint>", controls.cancel)
    bind("c-d", leave, is_empty)
    keys.add("c-z")(lambda event: event.app.suspend_to_background())

    has_holes = Condition(
        lambda: bool(draft.game) and (draft.chosen is not None or HOLE in draft.pegs)
    )
    for digit in "0123456789":
        bind(digit, partial(draft.put, digit), has_holes & ~is_striking)

    keys.add("<any>", filter=is_striking)(lambda event: controls.strike(event.data))
    for name in STROKES:
        if len(name) > 1:
            bind(name, partial(controls.strike, name), is_striking)

    is_reading = Condition(lambda: controls.reader.is_open)
    keys.add("escape", filter=is_reading, eager=True)(lambda event: controls.reader.close())
    bind("up", partial(controls.reader.scroll, -1), is_reading)
    bind("down", partial(controls.reader.scroll, 1), is_reading)
    bind(" ", partial(controls.page, 1), is_reading & is_empty)
    for name in (Keys.Vt100MouseEvent, Keys.WindowsMouseEvent):
        (usual,) = load_mouse_bindings().get_bindings_for_keys((name,))
        keys.add(name)(partial(on_fresh_screen, usual))
    return keys


def on_fresh_screen(usual: Binding, event: KeyPressEvent) -> Any:
    """A quick click could otherwise reach a button that the key before it has taken away."""
    app = event.app
    if app.invalidated and app.renderer.last_rendered_screen:
        app.render_counter += 1
        app.renderer.render(app, app.layout)
    return usual.handler(event)
