"""Finds where a program goes to an address that it names nowhere.

A RTN with no call goes to step 01. A return goes astray if calls have overflowed the return stack.
A run that passes the end of the program, or the end of a range of addresses, wraps round to 00.
"""

from collections.abc import Iterator
from itertools import pairwise

from ..language import phrase, tr
from ..machine.models import NEXT_ADDRESS
from ..machine.opcodes import Flow
from ..machine.state import RETURN_STACK_DEPTH
from .pins import Cause, Pin
from .runs import Runs

RETURN_WITHOUT_CALL = phrase("this is a RTN with no call, which goes to step 01")


class HiddenJumpFinder:
    """Finds the pins that one program's hidden jumps need."""

    def __init__(self, runs: Runs) -> None:
        self.runs = runs

    def cause_at(self, address: int, reason: str) -> Cause:
        """Return a cause that blames the instruction at this address."""
        return Cause(self.runs.model.cell(address), reason)

    def returns_without_call(self, include_unreached: bool) -> list[Cause]:
        """Return a cause for the first RTN that can go to step 01, or an empty list.

        With `include_unreached`, code that no run from step 00 reaches counts as started by hand.
        """
        if returns := self.runs.with_flow(Flow.RETURN, self.runs.main):
            return [self.cause_at(returns[0], tr(RETURN_WITHOUT_CALL))]
        if not include_unreached:
            return []
        reason = tr("no call leads here, so a run that is started above by hand returns to step 01")
        returns = self.runs.returns_from(self.runs.hand_starts())
        return [self.cause_at(address, reason) for address in returns[:1]]

    def stops_above_subroutines(self) -> set[int]:
        """Return the step of each final stop from which С/П would run on to a subroutine's RTN."""
        return {
            self.runs.model.cell(stop)
            for stop in self.runs.final_stops
            if self.runs.returns_from([NEXT_ADDRESS[stop]])
        }

    def return_stack_pins(self) -> Iterator[Pin]:
        """Yield a pin of the program's end if the return stack can give an address of no call.

        That happens when six nested calls all return. It also happens at a RTN with no call, once
        five calls have been in progress, since the stack refills from its oldest entry.
        """
        if sixth_calls := self.calls_at_depth(RETURN_STACK_DEPTH + 1, must_return=True):
            reason = tr("calls nest more than five deep, so a return goes astray")
            yield Pin(self.runs.end_step, self.cause_at(sixth_calls[0], reason))
            return
        returns = self.runs.with_flow(Flow.RETURN, self.runs.main)
        fifth_calls = self.calls_at_depth(RETURN_STACK_DEPTH, must_return=False)
        if returns and fifth_calls:
            reason = tr("calls can fill the return stack, and then a RTN with no call goes astray")
            cause = Cause(
                self.runs.model.cell(returns[0]), reason, self.runs.model.cell(fifth_calls[0])
            )
            yield Pin(self.runs.end_step, cause)

    def calls_at_depth(self, depth: int, must_return: bool) -> list[int]:
        """Return the addresses of the calls that can be made as the last of `depth` nested ones.

        With `must_return`, a call inside a subroutine counts only if a RTN can follow its return.
        That leaves out the calls of a main program that a subroutine has jumped back to.
        """
        calls = self.runs.with_flow(Flow.CALL, self.runs.main)
        for _ in range(depth - 1):
            calls = self.runs.with_flow(Flow.CALL, self.runs.follow(self.runs.callees(calls)))
            if must_return:
                calls = [call for call in calls if self.runs.returns_from([call])]
        return calls

    def wrapping_pins(self) -> Iterator[Pin]:
        """Yield a pin wherever a run goes on down, but not to the next step of the code.

        It goes into empty memory, or wraps round to step 00. The pin is on the step after the last
        one that it passes.
        """
        for address in sorted(self.runs.reached):
            steps = [self.runs.model.cell(passed) for passed in self.runs.addresses_passed(address)]
            for step, next_step in pairwise(steps):
                if step + 1 == self.runs.end_step:
                    reason = tr("the program runs off its end, so its length matters")
                elif next_step != step + 1:
                    reason = tr(
                        "a run at the address {address:02X} wraps round to step {step:02} here",
                        address=address,
                        step=next_step,
                    )
                else:
                    continue
                yield Pin(step + 1, self.cause_at(address, reason))
                break
