"""Check that a program fits its model: its length, its instructions and its registers."""

from collections import Counter

from ..errors import Place, Problems, quoted
from ..language import tr
from ..machine.models import DRAFT, MK61, POSITIONS, Model
from ..machine.opcodes import STO, TABLE, Flow, Operand, instruction, register_digit
from .program import Program, decode_instructions, model_title
from .spelling import REGISTER_E, fold, name_of_opcode
from .tree import Item, Operation

MAX_STEPS_TO_ITEMIZE = 10 * POSITIONS  # a longer program gets no count of steps for each label


def check_length(program: Program, problems: Problems) -> None:
    """Report an error, at the first step that does not fit, if the program is too long.

    The hint suggests the draft model if that would hold it, and counts the steps under each label.
    """
    length = len(program.code)
    capacity = program.model.steps
    if length <= capacity:
        return
    hints = []
    if length <= DRAFT.steps:
        hints.append(tr("--model draft runs it as it is, and calcvm squeeze may shorten it"))
    if program.labels and length < MAX_STEPS_TO_ITEMIZE:
        hints.append(tr("steps under each label: {sizes}", sizes=format_label_sizes(program)))
    message = tr(
        "the program has {count:step|steps}, {over} too many", count=length, over=length - capacity
    )
    problems.error(program.places[capacity], message, "\n    ".join(hints))


def format_label_sizes(program: Program) -> str:
    """Return how many steps stand under each label, as in "(start) 4, loop 12, done 3"."""
    steps = range(len(program.code))
    sizes = Counter(program.label_before(step) or tr("(start)") for step in steps)
    return ", ".join(f"{label} {size}" for label, size in sizes.items())


def check_instructions(program: Program, problems: Problems) -> None:
    """Report each instruction or register that the program uses and its model lacks.

    A missing register is only a warning. For an MK-61, also warn if the program seems to be
    written for a B3-34.
    """
    model = program.model
    item_by_place = {item.place: item for item in program.items}
    for step, opcode, _ in decode_instructions(program.code[: model.steps]):
        place = program.places[step]
        if lacks_instruction(model, opcode):
            report_missing_instruction(opcode, item_by_place.get(place), place, model, problems)
        elif lacks_register(model, opcode):
            message = tr("the {model} has no RE: this uses R0", model=model_title(model))
            problems.warn(place, message)
    if model == MK61:
        warn_if_written_for_b3_34(program, problems)


def lacks_instruction(model: Model, opcode: int) -> bool:
    """Return whether the opcode works on an MK-61 but shows ЕГГОГ on this model."""
    on_mk61 = TABLE[opcode]
    on_this_model = instruction(opcode, model)
    works_on_mk61 = on_mk61.flow is not Flow.FAIL
    return works_on_mk61 and on_this_model != on_mk61


def lacks_register(model: Model, opcode: int) -> bool:
    """Return whether the opcode is a STO or RCL of an MK-61 register that this model lacks."""
    is_direct = TABLE[opcode].operand is Operand.REGISTER
    return is_direct and model.registers <= register_digit(opcode) < MK61.registers


def report_missing_instruction(
    opcode: int, item: Item | None, place: Place, model: Model, problems: Problems
) -> None:
    """Report that the model lacks an instruction, as an error if a source spells it by name.

    It is only a warning for a raw byte, for a program with no source (`item` is None), and for the
    spellings К + and К ↔, which old listings press on purpose to show ЕГГОГ.
    """
    legend = name_of_opcode(opcode, legend=True) or f"{opcode:02X}"
    word = item.text if item else legend
    message = tr(
        "the {model} has no {word}: it shows ЕГГОГ", model=model_title(model), word=quoted(word)
    )
    is_written_as_sign = fold(word).endswith(("+", ">"))  # ↔ folds to <->
    if isinstance(item, Operation) and not is_written_as_sign:
        problems.error(place, message)
    else:
        problems.warn(place, message)


def warn_if_written_for_b3_34(program: Program, problems: Problems) -> None:
    """Warn at the first indirect instruction through RE, if nothing ever sets RE.

    On a B3-34 the same opcode goes through R0, so the program is probably meant for that model.
    """
    if may_set_register(program, REGISTER_E):
        return
    for step, opcode, _ in decode_instructions(program.code):
        if TABLE[opcode].operand is Operand.POINTER and register_digit(opcode) == REGISTER_E:
            message = tr("this goes through RE, which is never set; a B3-34 would use R0")
            problems.warn(program.places[step], message, tr("try --model b3-34"))
            return


def may_set_register(program: Program, register: int) -> bool:
    """Return whether the program has a STO or a preset for the register.

    Also return True if loading the program runs code or presses keys, which may set any register.
    """
    is_stored = any(opcode == STO + register for _, opcode, _ in decode_instructions(program.code))
    setup_executes = any(action.kind in ("run", "key") for action in program.setup)
    return is_stored or register in program.presets or setup_executes
