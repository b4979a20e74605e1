"""What the keys of the computer's keyboard do.

Where two active bindings have the same key, prompt_toolkit takes the one that was added last.
"""

import string
from functools import partial
from typing import Any

from prompt_toolkit.filters import Condition, FilterOrBool, is_searching, to_filter
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.key_binding.bindings.mouse import load_mouse_bindings
from prompt_toolkit.key_binding.key_bindings import Binding
from prompt_toolkit.keys import Keys

from ...language import tr
from ..editing import bind_digits_after_escape, bind_limited_paste
from .controls import DOWN, LEFT, RIGHT, UP, Controls
from .drawing import Action
from .keypad import KEY_BY_KEYSTROKE


def key_bindings(controls: Controls, request_quit: Action) -> KeyBindings:
    """Return all the screen's bindings, for keys and for the mouse."""
    bindings = KeyBindings()
    bind_general_keys(bindings, controls, request_quit)
    bind_digits_to_holes(bindings, controls)
    bind_keystroke_mode(bindings, controls)
    bind_pager_keys(bindings, controls)
    bind_mouse(bindings)
    bind_limited_paste(bindings, controls.session)
    bind_digits_after_escape(bindings)
    return bindings


def bind(bindings: KeyBindings, key: str, action: Action, when: FilterOrBool = True) -> None:
    """Make `key` call `action` while `when` holds, except during a search of the history."""

    def call_action(event: KeyPressEvent) -> None:
        action()

    bindings.add(key, filter=~is_searching & to_filter(when))(call_action)


def bind_general_keys(bindings: KeyBindings, controls: Controls, request_quit: Action) -> None:
    """Bind Enter, F1-F4, the arrows that move the angle switch, paging, and Ctrl-C, -D and -Z.

    Some terminals keep the function keys for themselves, so each action has another way too.
    """
    is_line_empty = Condition(lambda: not controls.draft.text)
    bind(bindings, "enter", controls.confirm)
    bind(bindings, "f1", lambda: controls.send_line(tr("help")))
    bind(bindings, "f2", controls.toggle_keystroke_mode)
    bind(bindings, "c-t", controls.toggle_keystroke_mode)
    bind(bindings, "f3", controls.swing_angle_switch)
    bind(bindings, "f4", controls.panes.show_next)
    bind(bindings, "c-o", controls.panes.show_next)
    for arrow, direction in (("left", LEFT), ("right", RIGHT)):
        move_switch = partial(controls.move_angle_switch, direction)
        bind(bindings, arrow, move_switch, when=is_line_empty)
        bind(bindings, f"s-{arrow}", move_switch)
    bind(bindings, "pageup", partial(controls.scroll_page, UP))
    bind(bindings, "pagedown", partial(controls.scroll_page, DOWN))
    bind(bindings, "c-c", controls.cancel)
    bind(bindings, "<sigint>", controls.cancel)
    bind(bindings, "c-d", request_quit, when=is_line_empty)
    bindings.add("c-z")(lambda event: event.app.suspend_to_background())


def bind_digits_to_holes(bindings: KeyBindings, controls: Controls) -> None:
    """Make a typed digit go into the selected place of a game's code, or into a gap ("_") in it.

    With no such place, or in keystroke mode, these bindings are inactive.
    """
    draft = controls.draft
    fills_hole = Condition(lambda: draft.has_hole_to_fill and not controls.is_keystroke_mode)
    for digit in string.digits:
        bind(bindings, digit, partial(draft.put_peg, digit), when=fills_hole)


def bind_keystroke_mode(bindings: KeyBindings, controls: Controls) -> None:
    """Make each keystroke press a key of the calculator while keystroke mode is on."""
    is_on = Condition(lambda: controls.is_keystroke_mode)
    bindings.add("<any>", filter=is_on)(lambda event: controls.press_keystroke(event.data))
    named_keystrokes = [name for name in KEY_BY_KEYSTROKE if len(name) > 1]  # such as "enter"
    for name in named_keystrokes:
        bind(bindings, name, partial(controls.press_keystroke, name), when=is_on)


def bind_pager_keys(bindings: KeyBindings, controls: Controls) -> None:
    """Make Esc close an open pager, and the vertical arrows and Space scroll it."""
    pager = controls.pager
    is_open = Condition(lambda: pager.is_open)
    is_line_empty = Condition(lambda: not controls.draft.text)
    bindings.add("escape", filter=is_open, eager=True)(lambda event: pager.close())
    bind(bindings, "up", partial(pager.scroll_down, -1), when=is_open)
    bind(bindings, "down", partial(pager.scroll_down, 1), when=is_open)
    bind(bindings, " ", partial(controls.scroll_page, DOWN), when=is_open & is_line_empty)


def bind_mouse(bindings: KeyBindings) -> None:
    """Bind mouse events to prompt_toolkit's own handlers, but do any pending redraw first."""
    for event_key in (Keys.Vt100MouseEvent, Keys.WindowsMouseEvent):
        (default_binding,) = load_mouse_bindings().get_bindings_for_keys((event_key,))
        bindings.add(event_key)(partial(redraw_then_handle, default_binding))


def redraw_then_handle(binding: Binding, event: KeyPressEvent) -> Any:
    """Draw the screen now if a redraw is pending, and then pass the event to `binding`.

    A quick click could otherwise reach a button that the key before it has taken away.
    """
    app = event.app
    if app.invalidated and app.renderer.last_rendered_screen:
        app.render_counter += 1  # controls cache their content until this changes
        app.renderer.render(app, app.layout)
    return binding.handler(event)
