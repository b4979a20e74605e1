"""Printing where the calculator stands: its display, its pause, and what its program needs."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from ..asm.keys import localize_keys
from ..asm.registers import register_title
from ..calculator import Calculator
from ..digits import format_short
from ..errors import StepLimitError
from ..games.board import Line
from ..games.host import Host
from ..language import tr
from ..machine.keyboard import KEY_POINT
from ..machine.state import SECOND_OVERFLOW
from ..workbench.debugger import Debugger
from ..workbench.explain import indirect_access_note, next_instruction_text
from ..workbench.unset import empty_registers_read_first

if TYPE_CHECKING:
    from ..formats.setup_lines import Setup

MAX_SOURCE_WIDTH = 72  # with its line number, a line of source then fits 80 columns


class StatusPrinter:
    """Prints the calculator's state through `say`, without giving away a game's secret."""

    def __init__(
        self, calc: Calculator, debugger: Debugger, host: Host, say: Callable[[Line | str], None]
    ) -> None:
        self.calc = calc
        self.debugger = debugger
        self.host = host
        self.say = say

    @property
    def is_only_playing(self) -> bool:
        """Whether a game is on and the debugger is unused, so that no code should be shown."""
        return self.host.driver is not None and not self.debugger.is_in_use

    @property
    def error_name(self) -> str:
        """Which of the two errors is on display."""
        return "3ГГ0Г" if self.calc.state.error == SECOND_OVERFLOW else "ЕГГОГ"

    @property
    def shows_signal(self) -> bool:
        """Whether a listing with a description has stopped with an error, in front of a player."""
        program = self.calc.program
        is_published_game = program.is_listing and bool(program.about) and not self.host.driver
        is_programs_error = self.calc.error and self.debugger.is_error_from_program
        return is_published_game and is_programs_error and not self.debugger.is_in_use

    def show_display(self) -> None:
        """Print the display in brackets, and under an ЕГГОГ what it means, if that is known."""
        self.say([("class:display", f"[{self.calc.display:13}]")])
        if not self.shows_signal:
            self.show_error_cause()
            return
        from .signals import describe_signal

        for line in describe_signal(self.error_name, self.calc.program.about):
            self.say(line)

    def show_error_cause(self) -> None:
        """Print the reason for any ЕГГОГ on display, if that is known.

        The reason is the debugger's, which quotes values. In a game that hides them, or where the
        debugger is unused, it is the game's.
        """
        if not self.calc.error:
            return
        if self.host.driver and (self.is_only_playing or self.host.secrecy.hides_contents):
            reason = self.host.driver.why_refused()
        else:
            reason = self.debugger.error_explanation
        if reason:
            self.say(f"{self.error_name}: {reason}")

    @property
    def setup(self) -> "Setup | None":
        """The set-up in the loaded program's description; None if it has none, or in a game."""
        if self.host.driver or not self.calc.program.about:
            return None
        from ..formats.setup_lines import find_setup

        setup = find_setup(self.calc.program.about)
        return setup if setup.lines else None

    def show_preparation(self) -> None:
        """Print what a newly loaded program needs: registers to be filled, or its set-up."""
        self.show_empty_registers()
        if self.setup:
            self.say(tr("Its description has a set-up. Type setup to press it."))

    def show_empty_registers(self, ignoring: Collection[int] = ()) -> None:
        """Name the empty registers that the program may read before it writes them, if any."""
        program = self.calc.program
        indexes = empty_registers_read_first(program, self.calc.state)
        names = [register_title(f"R{i:X}", program) for i in indexes if i not in ignoring]
        if names:
            self.say(
                tr("Empty, and read before they are written: {names}.", names=", ".join(names))
            )

    def show_pause(self, reason: Exception) -> None:
        """Print why the program paused, and its next instruction.

        In a game where the debugger is unused, only ask the player to make the move again.
        """
        if self.is_only_playing:
            self.say(tr("The calculator is stopped. Make your move again."))
            return
        if isinstance(reason, StepLimitError):
            self.say(tr("Paused: {reason}.", reason=str(reason)))
        elif str(reason):
            self.say(str(reason))
        self.show_position()

    def note_suspended_debugging(self) -> None:
        """Say so if some of what the user has set in the debugger waits until they peek."""
        if self.debugger.is_partly_suspended:
            self.say(
                tr("The trace, watches and conditions would show the secret, and wait for peek.")
            )

    def warn_if_number_goes_on(self, keys: list[int]) -> None:
        """Say so if these keys will add to a number that a paused program was entering."""
        starts_with_digit = bool(keys) and keys[0] <= KEY_POINT
        if starts_with_digit and self.debugger.is_paused_inside_number:
            self.say(tr("The program is paused inside a number, which these digits go on with."))
            self.say(tr("To start a new number, press {key} first.", key=localize_keys("ENTER")))

    def show_position(self) -> None:
        """Print the next instruction with X and Y, and under it its line of source, if it has one.

        KRCL and KSTO get a note on the register that they reach. While the registers hold a game's
        secret, that note and the values are left out, and the rest counts as help in a match.
        """
        self.host.secrecy.count_glimpse()
        calc, m = self.calc, self.calc.state
        instruction = next_instruction_text(m, calc.program)
        stack_values = ""
        if not self.host.secrecy.hides_contents:
            stack_values = f"   X = {format_short(m.x)}  Y = {format_short(m.y)}"
            if note := indirect_access_note(m, calc.program):
                instruction += f" ({note})"
        self.say(tr("Next, {where}: {text}", where=calc.where, text=instruction) + stack_values)
        has_source_line = calc.next_step < len(calc.program.places)
        if has_source_line:
            place = calc.program.places[calc.next_step]
            self.say(f"{place.line:5} | {place.source.strip()[:MAX_SOURCE_WIDTH]}")
