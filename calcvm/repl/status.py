"""Printing where the calculator stands: its display, why it paused, and its next instruction."""

from collections.abc import Callable

from ..calculator import Calculator
from ..digits import format_short
from ..errors import StepLimitError
from ..games.board import Line
from ..games.host import Host
from ..language import tr
from ..machine.state import SECOND_OVERFLOW
from ..workbench.debugger import Debugger
from ..workbench.explain import indirect_access_note, next_instruction_text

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

    def show_display(self) -> None:
        """Print the display in brackets, and under an ЕГГОГ its reason, if that is known.

        The reason is the debugger's, but in a game where the debugger is unused it is the game's.
        """
        self.say([("class:display", f"[{self.calc.display:13}]")])
        if not self.calc.error:
            return
        if self.host.driver and self.is_only_playing:
            reason = self.host.driver.why_refused()
        else:
            reason = self.debugger.error_explanation
        if reason:
            error_name = "3ГГ0Г" if self.calc.state.error == SECOND_OVERFLOW else "ЕГГОГ"
            self.say(f"{error_name}: {reason}")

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

    def show_position(self) -> None:
        """Print the next instruction with X and Y, and under it its line of source, if it has one.

        KRCL and KSTO get a note on the register that they reach. While the registers hold a game's
        secret, that note and the values are left out.
        """
        calc, m = self.calc, self.calc.state
        instruction = next_instruction_text(m, calc.program)
        stack_values = ""
        if not self.host.hides_registers:
            stack_values = f"   X = {format_short(m.x)}  Y = {format_short(m.y)}"
            if note := indirect_access_note(m, calc.program):
                instruction += f" ({note})"
        self.say(tr("Next, {where}: {text}", where=calc.where, text=instruction) + stack_values)
        has_source_line = calc.next_step < len(calc.program.places)
        if has_source_line:
            place = calc.program.places[calc.next_step]
            self.say(f"{place.line:5} | {place.source.strip()[:MAX_SOURCE_WIDTH]}")
