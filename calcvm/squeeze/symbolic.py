"""Symbolic execution: what each instruction does to a state whose numbers are unknown.

A symbolic state holds a term for each slot. It also records the effects on the way to it: what
could have stopped or steered the program, and what was flashed. Two pieces of code are
interchangeable if, from the same state, they give the same effects and the same live terms.

Where the device's behaviour is intricate, a term records only which values the result depends on.
That is always safe: such a term equals only one that was made in exactly the same way.
"""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from ..asm.tree import Item, LabelAsNumber, Number
from ..machine import opcodes as op
from ..machine.functions import PI
from ..machine.models import MK61
from ..machine.number import ONE
from ..machine.opcodes import Flow, Operand, Stack
from . import bounds
from .bounds import ANY, Bounds
from .contract import Contract
from .intermediate import (
    CountingRecall,
    Flash,
    KeptRoutine,
    PresetJump,
    UnconfinedAccess,
    behaviour_signature,
    number_keys,
)
from .slots import (
    EXPONENT,
    EXPONENT_MASK,
    HIDDEN,
    LIFT,
    LIFT_MASK,
    NO_SLOTS,
    REGISTER_SLOTS,
    SEED,
    STACK_SLOTS,
    X1,
    X2,
    SlotMask,
    T,
    X,
    Y,
    Z,
)
from .terms import (
    CONTINUES,
    FLAG_TERMS,
    IN_EXPONENT,
    NOT_IN_EXPONENT,
    PUSHES,
    REPLACES,
    AbstractState,
    Term,
    constant,
    derived,
    negation,
    result_of,
    typed_number,
    variable,
)

# The functions that overwrite the random key's hidden number, by what the new one may depend on.
HIDDEN_FROM_X = (op.INT, op.FRAC)
HIDDEN_FROM_X_AND_Y = (op.ABS, op.SIGN, op.MAX, *bounds.BITWISE, op.COPY_Y, op.FROMDM)
ADDRESS_BOUNDS = Bounds(1, 99, is_whole=True)  # of a label that is typed as a number
MAX_EVERYDAY_MAGNITUDE = 1e10  # a larger number is likely to be typed with an exponent
STARTS_NEW_NUMBER = (PUSHES, REPLACES)  # the values of LIFT when no number is being typed
CONDITIONAL_FLOWS = (Flow.TEST, Flow.LOOP)


class Branch(NamedTuple):
    """A node, with the way that it goes if it is a test or a loop."""

    node: Item
    jumps: bool


class SymbolicContext(NamedTuple):
    """What symbolic execution must know of the whole program."""

    live_on_error: tuple[int, ...] = ()  # the slots that matter if ЕГГОГ ends the run
    array_registers: tuple[int, ...] = ()
    has_device_random: bool = True  # RANDOM is the device's, and reads X, Y and the hidden number

    @classmethod
    def for_contract(cls, contract: Contract) -> "SymbolicContext":
        """Return the context that follows from a contract, with no slot live on an error yet."""
        return cls(
            array_registers=tuple(sorted(contract.array_registers)),
            has_device_random="random" not in contract.allowed,
        )


def does_refresh(node: Item, jumps: bool) -> bool:
    """Return whether the instruction refreshes X2. A test or a loop does not if it jumps."""
    instruction = node.instruction
    return instruction.refreshes and not (jumps and instruction.flow in CONDITIONAL_FLOWS)


def raw_frame_style(node: Item, jumps: bool) -> object:
    """Return a tag that two nodes share only if they draw the same raw number in the same way."""
    row = node.instruction
    if row.stack is Stack.STORE:
        return "shifted by one"
    if row.flow in (Flow.LOOP, Flow.TEST, Flow.RETURN) or row.operand is Operand.POINTER:
        return row.code, jumps
    return "as it is held"


class SymbolicState:
    """A term for each slot, and the effects of the code that led here.

    Use `after` and `agrees_with`. The methods from `execute` on change the state in place.
    """

    def __init__(self, slots: list[Term], context: SymbolicContext) -> None:
        """Start with these terms in the slots, and with no effects recorded."""
        self.slots = slots
        self.context = context
        # Each term that could stop or steer the program, in order. One that could cause ЕГГОГ
        # maps to the terms that were then in the slots of `context.live_on_error`, and then the
        # flashes shown so far.
        self.guards: dict[Term, list[Term]] = {}
        self.flashes: list[Term] = []  # the frames of the Flash nodes
        self.flags_read: SlotMask = NO_SLOTS  # LIFT and EXPONENT, if they affected a node
        self.may_fail = False  # a node could have shown ЕГГОГ, as far as the proofs care
        # The guards that can really cause ЕГГОГ. The proofs are warier, and keep a refresh of -0.
        self.possible_errors: list[Term] = []

    @classmethod
    def from_abstract(cls, values: AbstractState, context: SymbolicContext) -> "SymbolicState":
        """Return a state with a variable for each slot's bounds. Known flags stay as they are."""
        slots = [
            variable(slot, value) if isinstance(value, Bounds) else value
            for slot, value in enumerate(values)
        ]
        return cls(slots, context)

    def to_abstract(self) -> AbstractState:
        """Return each slot's abstract value: a known flag as it is, or else its term's bounds."""
        return tuple([term if term in FLAG_TERMS else term.bounds for term in self.slots])

    def after(self, *path: Item | Branch) -> "SymbolicState":
        """Return a new state: this one after the nodes of `path` have been executed in order.

        A test or a loop is taken to jump, unless it is given as a Branch that says otherwise.
        The new state's `flags_read`, `may_fail` and `possible_errors` describe this path alone.
        """
        result = SymbolicState(self.slots.copy(), self.context)
        result.guards = self.guards.copy()
        result.flashes = self.flashes.copy()
        for element in path:
            if isinstance(element, Branch):
                result.execute(element.node, element.jumps)
            else:
                result.execute(element, jumps=True)
        return result

    def agrees_with(self, other: "SymbolicState", live: SlotMask) -> bool:
        """Return whether both states have the same effects, and the same term in each live slot.

        The effects are what could have stopped or steered the program, and what it held on display.
        """
        other_slots = other.slots
        for slot, term in enumerate(self.slots):
            if term is not other_slots[slot] and live & (1 << slot):
                return False
        if self.context.live_on_error and list(self.guards) != list(other.guards):
            return False  # which of two errors comes first decides what is left behind
        return self.guards == other.guards and self.flashes == other.flashes

    def execute(self, node: Item, jumps: bool) -> None:
        """Apply one node in place, and record its frames if it is a Flash.

        `jumps` says which way a test or a loop goes.
        """
        old_x = self.slots[X]
        self.apply_node(node, jumps)
        if isinstance(node, Flash):
            self.flashes += self.frames_of(node, jumps, old_x)

    def frames_of(self, node: Item, jumps: bool, old_x: Term) -> list[Term]:
        """Return terms for the numbers that the node has just flashed: see machine/frames.py."""
        if isinstance(node, Number):
            return [self.slots[X2]]
        row = node.instruction
        raw_number = old_x
        if node.register is not None and row.flow is not Flow.NEXT and jumps:
            raw_number = self.slots[REGISTER_SLOTS[node.register]]  # a counter or a pointer
        raw_frame = derived(raw_frame_style(node, jumps), ANY, raw_number)
        if not does_refresh(node, jumps):
            return [raw_frame]
        has_two_frames = row.flow in (*CONDITIONAL_FLOWS, Flow.RETURN)
        return [raw_frame, self.slots[X2]] if has_two_frames else [self.slots[X2]]

    def apply_node(self, node: Item, jumps: bool) -> None:
        """Change the slots as the node does, and record its guards."""
        if isinstance(node, KeptRoutine):
            self.call_kept_routine(node)  # its RTN follows below
        elif isinstance(node, (Number, LabelAsNumber)):
            self.type_number(node)
            return

        slots = self.slots
        instruction = node.instruction
        if instruction.stack is Stack.ENTRY:
            self.press_entry_key(node.op)
            return
        # Every other instruction ends number entry, and leaves a digit of X behind in X2.
        slots[X2] = derived((node.op, jumps), ANY, slots[X2], slots[X])
        slots[LIFT] = PUSHES
        if instruction.flow is not Flow.NEXT:
            self.apply_control_flow(node, jumps)
        elif instruction.stack in (Stack.PUSH, Stack.STORE):
            self.apply_store_or_push(node)
        elif instruction.stack is not Stack.NONE:
            self.apply_calculation(node.op, instruction.stack)

        if does_refresh(node, jumps):
            self.refresh()

    # Steps that many instructions share.

    def record_possible_error(self, cause: Term, can_happen: bool = True) -> None:
        """Record that `cause` may end the run here with ЕГГОГ, and what would be left behind.

        Without `can_happen` it is only a guard for the proofs, and not one of `possible_errors`.
        """
        self.may_fail = True
        if can_happen:
            self.possible_errors.append(cause)
        if cause not in self.guards:
            left_behind = [self.slots[slot] for slot in self.context.live_on_error]
            self.guards[cause] = left_behind + self.flashes  # no flash may move past an error

    def record_decision(self, condition: Term) -> None:
        """Record in `guards` that `condition` steers the program, or is displayed at a stop."""
        self.guards.setdefault(condition, [])

    def push(self, term: Term) -> None:
        """Put the term in X, and move X, Y and Z up the stack. The old T is lost."""
        slots = self.slots
        slots[X], slots[Y], slots[Z], slots[T] = term, slots[X], slots[Y], slots[Z]

    def refresh(self) -> None:
        """Copy X to X2, and end the typing of an exponent.

        Unless X is sure to survive a refresh, it gets a new term and a possible error is recorded.
        """
        slots = self.slots
        x = slots[X]
        slots[X2] = derived("shown", ANY, x)
        slots[EXPONENT] = NOT_IN_EXPONENT
        if not x.bounds.survives_refresh:
            slots[X] = derived("refreshed", x.bounds.after_refresh(), x)
            self.record_possible_error(slots[X], can_happen=x.bounds.high > bounds.MAX_MAGNITUDE)
        self.spill_leading_f(x)

    def spill_leading_f(self, refreshed: Term) -> None:
        """Allow for a refresh writing the number to T, as it does if its first digit is F."""
        if not refreshed.bounds.is_decimal:
            old_t = self.slots[T]
            either = old_t.bounds.join(refreshed.bounds.after_refresh())
            self.slots[T] = derived("spilt", either, old_t, refreshed)

    def auto_count_register(self, slot: int) -> None:
        """Replace a register's term by its value after use as a pointer or a loop counter."""
        old = self.slots[slot]
        self.slots[slot] = derived("stepped", old.bounds.after_indirect_use(), old)

    # Number entry.

    def type_number(self, node: Number | LabelAsNumber) -> None:
        """Apply all the keys of a number, or of a label's address, to the state.

        The value goes into X, pushing the stack if the LIFT slot says so, and X2 and the entry
        flags are set. If the keys may continue an earlier number, or if they overflow, the value is
        unknown, and only what it depends on is recorded.
        """
        slots = self.slots
        keys = number_keys(node)
        if isinstance(node, LabelAsNumber):
            term: Term | None = derived(node.label, ADDRESS_BOUNDS)
        else:
            number = typed_number(keys)
            term = None if number is None else constant(number)
        may_continue_number = slots[LIFT] not in STARTS_NEW_NUMBER
        if term is None or may_continue_number:  # there is no term if the keys overflow
            # Digits alone overflow only as the exponent of a number that has another one already.
            is_x_everyday = slots[X].bounds.high < MAX_EVERYDAY_MAGNITUDE
            may_overflow = term is None or op.EE in keys or not is_x_everyday
            self.apply_opaque_entry(
                behaviour_signature(node), may_push=True, may_overflow=may_overflow
            )
            return

        self.flags_read |= LIFT_MASK
        if slots[LIFT] is PUSHES:
            self.push(term)
        else:
            slots[X] = term
        # X2 holds the keys as they were typed, so its term depends on this node and nothing else.
        slots[X2] = derived(behaviour_signature(node), ANY)
        self.set_flags_after_number(keys)

    def set_flags_after_number(self, keys: tuple[int, ...]) -> None:
        """Set the LIFT and EXPONENT slots as typing a number with these keys leaves them."""
        has_exponent = op.EE in keys
        self.slots[EXPONENT] = IN_EXPONENT if has_exponent else NOT_IN_EXPONENT
        is_ended_by_sign = not has_exponent and keys[-1:] == (op.CHS,)
        self.slots[LIFT] = REPLACES if is_ended_by_sign else CONTINUES

    def press_entry_key(self, opcode: int) -> None:
        """Apply a lone CX, CHS, point, EE or digit to the state.

        CX, and CHS outside an exponent, are followed exactly: they change X, end the number and
        refresh. For any other key, only what its result depends on is recorded.
        """
        slots = self.slots
        if opcode == op.CX:
            self.flags_read |= LIFT_MASK
            slots[X] = constant(0)
        elif opcode == op.CHS and slots[EXPONENT] is NOT_IN_EXPONENT:
            self.flags_read |= LIFT_MASK | EXPONENT_MASK
            self.change_sign()
        else:
            if opcode == op.CHS:  # it refreshes, unless it turns out to be in an exponent
                self.spill_leading_f(slots[X])
            self.apply_opaque_entry(opcode, may_push=False, may_overflow=True)
            return

        if slots[LIFT] is CONTINUES:
            slots[LIFT] = REPLACES
        elif slots[LIFT] not in STARTS_NEW_NUMBER:  # its value is unknown
            slots[LIFT] = derived("ended", ANY, slots[LIFT])
        self.refresh()

    def change_sign(self) -> None:
        """Negate X in place. If a refresh could change X, the result is not its plain negation."""
        x = self.slots[X]
        if x.bounds.survives_refresh:
            self.slots[X] = negation(x)
        else:
            self.slots[X] = derived("flipped", x.bounds._replace(is_normalised=False), x)

    def apply_opaque_entry(self, keys_tag: object, may_push: bool, may_overflow: bool) -> None:
        """Apply number-entry keys whose result is unknown, recording only what it depends on.

        X, X2 and both flags get new terms, and a guard is recorded, which is a possible error if
        the keys `may_overflow`. `keys_tag` identifies them: an opcode or a behaviour signature.
        With `may_push`, Y, Z and T get new terms too, since the stack may or may not move up.
        """
        slots = self.slots
        self.flags_read |= LIFT_MASK | EXPONENT_MASK
        cause = derived(keys_tag, ANY, slots[X], slots[X2], slots[LIFT], slots[EXPONENT])
        self.record_possible_error(cause, can_happen=may_overflow)
        if may_push:
            for slot in (T, Z, Y):  # from the top, so that the level below is still the old one
                below, unmoved = slots[slot - 1], slots[slot]
                slots[slot] = derived(
                    slot, below.bounds.join(unmoved.bounds), cause, below, unmoved
                )
        for slot in (X2, LIFT, EXPONENT):
            slots[slot] = derived(slot, ANY, cause)
        may_restore_x2 = keys_tag in (op.EE, op.POINT, op.CHS)  # X may then get any digits
        slots[X] = derived(X, ANY if may_restore_x2 else bounds.TYPED, cause)

    # The stack and the registers.

    def apply_store_or_push(self, node: Item) -> None:
        """Apply ENTER, LASTX, STO or RCL, direct or indirect, to the state.

        Recalling a preset register pushes its known constant, so that it equals typing the number.
        """
        slots = self.slots
        if node.op == op.ENTER:
            self.push(slots[X])
            slots[LIFT] = REPLACES
            return
        register = node.register
        if register is None:  # LASTX
            self.push(slots[X1])
            return

        instruction = node.instruction
        if instruction.operand is Operand.POINTER:
            self.apply_indirect_access(node, register)
        elif instruction.stack is Stack.STORE:
            slots[REGISTER_SLOTS[register]] = slots[X]
        else:
            preset_keys = number_keys(node)
            preset = typed_number(preset_keys) if preset_keys else None
            self.push(slots[REGISTER_SLOTS[register]] if preset is None else constant(preset))

    def apply_indirect_access(self, node: Item, register: int) -> None:
        """Apply KSTO or KRCL: count the pointer register, then store or recall through it.

        Which register it points to is unknown, so every one that it may reach is involved. A
        CountingRecall only counts, and pushes a meaningless value.
        """
        if isinstance(node, CountingRecall):
            self.apply_counting_recall(register)
            return
        reachable: Sequence[int] = REGISTER_SLOTS
        if not isinstance(node, UnconfinedAccess):
            reachable = [REGISTER_SLOTS[number] for number in self.context.array_registers]

        self.auto_count_register(REGISTER_SLOTS[register])
        pointer = self.slots[REGISTER_SLOTS[register]]
        if node.instruction.stack is Stack.PUSH:
            self.recall_through(pointer, reachable)
        else:
            self.store_through(pointer, reachable)

    def apply_counting_recall(self, register: int) -> None:
        """Add 1 to the register or subtract 1, as KRCL counts it, and push a meaningless value.

        That value is any register's, so it can overflow. The rewrite rules that out under its own
        contract, and the error is recorded for lockstep.py, which tries others.
        """
        if any(self.slots[slot].bounds.high > bounds.MAX_MAGNITUDE for slot in REGISTER_SLOTS):
            self.possible_errors.append(derived("recalled by a counter", ANY))
        slot = REGISTER_SLOTS[register]
        opcode = op.ADD if MK61.count(register) > 0 else op.SUBTRACT
        self.slots[slot] = result_of(opcode, self.slots[slot], constant(ONE))
        self.push(derived("unused", bounds.ZERO))

    def recall_through(self, pointer: Term, reachable: Sequence[int]) -> None:
        """Push a term that may be the value of any of the reachable slots, as the pointer picks."""
        candidates = [self.slots[slot] for slot in reachable]
        any_candidate = reduce(Bounds.join, (term.bounds for term in candidates))
        self.push(derived("recalled", any_candidate, pointer, *candidates))

    def store_through(self, pointer: Term, reachable: Sequence[int]) -> None:
        """Give each reachable slot a term that is its old value or X, as the pointer picks."""
        x = self.slots[X]
        for slot in reachable:
            old = self.slots[slot]
            self.slots[slot] = derived(("stored", slot), old.bounds.join(x.bounds), pointer, old, x)

    # Calculations.

    def apply_calculation(self, opcode: int, stack_effect: Stack) -> None:
        """Save X in X1, and then apply SWAP, ROLL, PI, RANDOM, an operator or a function."""
        slots = self.slots
        slots[X1] = slots[X]
        if stack_effect is Stack.SWAP:
            slots[X], slots[Y] = slots[Y], slots[X]
        elif stack_effect is Stack.ROLL:
            slots[X], slots[Y], slots[Z], slots[T] = slots[Y], slots[Z], slots[T], slots[X]
        elif stack_effect is Stack.CONSTANT:
            self.push(constant(PI))
        elif opcode == op.RANDOM:
            self.draw_random()
        else:
            self.apply_function(opcode, stack_effect)

    def draw_random(self) -> None:
        """Apply RANDOM: advance the seed, and put a new term in X and in the hidden number."""
        slots = self.slots
        slots[SEED] = derived("next", ANY, slots[SEED])
        operands = [slots[SEED]]
        if self.context.has_device_random:
            operands += [slots[X], slots[Y], slots[HIDDEN]]
        result_bounds = bounds.of_result(op.RANDOM, bounds.ZERO, bounds.ZERO)
        slots[X] = slots[HIDDEN] = derived(op.RANDOM, result_bounds, *operands)

    def apply_function(self, opcode: int, stack_effect: Stack) -> None:
        """Replace X by the result of an operator or a function, and record any possible error.

        The stack drops after + - * /. Some functions also overwrite the hidden number.
        """
        slots = self.slots
        x, y = slots[X], slots[Y]
        if opcode in HIDDEN_FROM_X:
            slots[HIDDEN] = derived(("hidden", opcode), ANY, x)
        elif opcode in HIDDEN_FROM_X_AND_Y:
            slots[HIDDEN] = derived(("hidden", opcode), ANY, x, y, slots[HIDDEN])

        other_operand = x if stack_effect is Stack.UNARY else y  # a function takes X twice
        result = slots[X] = result_of(opcode, other_operand, x)
        # A sum drops the stack even if it fails. A division that fails does not.
        if opcode in bounds.SUMS:
            self.drop_stack()
        if result.number is None:  # a constant has been calculated already, without an error
            self.guard_calculation(opcode, other_operand, x, result)
        if stack_effect is Stack.BINARY and opcode not in bounds.SUMS:
            self.drop_stack()

    def drop_stack(self) -> None:
        """Move Z and T down to Y and Z, as + - * / do. T stays."""
        slots = self.slots
        slots[Y], slots[Z] = slots[Z], slots[T]

    def guard_calculation(self, opcode: int, y: Term, x: Term, result: Term) -> None:
        """Record a possible error if the calculation may be refused, or nothing is known of it."""
        may_be_refused = bounds.may_cause_error(opcode, y.bounds, x.bounds)
        if may_be_refused or result.bounds == ANY:
            # A division of digits A-F may never finish, whatever the divisor.
            self.record_possible_error(result, can_happen=may_be_refused or opcode == op.DIVIDE)

    # Control flow.

    def apply_control_flow(self, node: Item, jumps: bool) -> None:
        """Record the values that steer a jump, test, loop, stop or ERROR.

        A loop's counter or a jump's pointer is counted if the jump is taken. ERROR saves X in X1.
        """
        slots = self.slots
        flow = node.instruction.flow
        if flow in (Flow.TEST, Flow.STOP):
            self.record_decision(derived(flow, ANY, slots[X]))
        elif flow is Flow.FAIL:
            self.record_decision(derived(flow, ANY))
            slots[X1] = slots[X]

        # A loop's counter, or the pointer of one of the author's indirect jumps.
        if node.register is not None and not isinstance(node, PresetJump):
            slot = REGISTER_SLOTS[node.register]
            self.record_decision(derived("steers", ANY, slots[slot]))
            if jumps:
                self.auto_count_register(slot)

    def call_kept_routine(self, routine: KeptRoutine) -> None:
        """Apply a `.keep` subroutine to the state, assuming nothing about its body.

        It may fail, and may change the stack, its registers and the state of the random key.
        """
        slots = self.slots
        registers = [REGISTER_SLOTS[register] for register in routine.used_registers]
        affected = [*STACK_SLOTS, *registers, SEED, HIDDEN]
        cause = derived(routine.text, ANY, slots[LIFT], *(slots[slot] for slot in affected))
        self.record_possible_error(cause)
        for slot in affected:
            slots[slot] = derived(slot, slots[slot].bounds.join(bounds.DECIMAL), cause)
