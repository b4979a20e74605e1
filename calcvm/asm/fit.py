"""Does the program fit its model?"""

from collections import Counter

from ..errors import Problems, quoted
from ..language import tr
from ..machine.models import B3_34, DRAFT, MK61, POSITIONS
from ..machine.opcodes import STO, TABLE, Flow, Operand, instruction, register_digit
from .program import Program, instructions, model_title
from .spelling import fold, name_of
from .tree import Operation


def check_length(program: Program, problems: Problems) -> None:
    length, most = len(program.code), program.model.steps
    if length <= most:
        return
    hints = []
    if length <= DRAFT.steps:
        hints.append(tr("--model draft runs it as it is, and calcvm squeeze may shorten it"))
    if program.labels and length < 10 * POSITIONS:
        sizes = Counter(program.label_before(step) or tr("(start)") for step in range(length))
        parts = ", ".join(f"{label} {size}" for label, size in sizes.items())
        hints.append(tr("steps under each label: {sizes}", sizes=parts))
    message = tr(
        "the program has {count:step|steps}, {over} too many", count=length, over=length - most
    )
    problems.error(program.places[most], message, "\n    ".join(hints))


def check_instructions(program: Program, problems: Problems) -> None:
    """Old listings press К and a sign on purpose, for ЕГГОГ, so there it is only a warning."""
    model = program.model
    written = {item.place: item for item in program.items}
    for step, code, _ in instructions(program.code[: model.steps]):
        row, place = TABLE[code], program.places[step]
        if instruction(code, model) != row and row.flow is not Flow.FAIL:
            item = written.get(place)
            named = isinstance(item, Operation) and fold(item.text)[-1] not in "+>"
            word = quoted(item.text if item else name_of(code, legend=True) or f"{code:02X}")
            message = tr(
                "the {model} has no {word}: it shows ЕГГОГ", model=model_title(model), word=word
            )
            (problems.error if named else problems.warn)(place, message)
        elif (
            row.operand is Operand.REGISTER
            and model.registers <= register_digit(code) < MK61.registers
        ):
            problems.warn(
                place, tr("the {model} has no RE: this uses R0", model=model_title(model))
            )
    if model == MK61:
        suggest_b3_34(program, problems)


def suggest_b3_34(program: Program, problems: Problems) -> None:
    digit = B3_34.still_pointer
    codes = {step: code for step, code, _ in instructions(program.code)}
    if STO + digit in codes.values() or digit in program.presets:
        return
    if any(action.kind in ("run", "key") for action in program.setup):
        return
    for step, code in codes.items():
        if TABLE[code].operand is Operand.POINTER and register_digit(code) == digit:
            message = tr("this goes through RE, which is never set; a B3-34 would use R0")
            problems.warn(program.places[step], message, tr("try --model b3-34"))
            return
