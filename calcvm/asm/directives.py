"""The directives that describe a program as a whole: .model, .game, .speed, .set and .keep."""

from ..errors import CalcError, Problems, did_you_mean, quoted
from ..language import tr
from ..logika.rules import GAMES
from ..machine.models import MK61, Model
from .formulas import constant_lookup, evaluate_formula, subtraction_warning
from .numbers import to_machine_number
from .program import Program, SetupAction, model_named
from .registers import (
    STACK_REGISTERS,
    canonical_register_name,
    memory_register_index,
)
from .spelling import parse_decimal
from .tree import (
    Arithmetic,
    Assignment,
    Expression,
    GameLine,
    KeepLine,
    ModelLine,
    Span,
    SpeedLine,
    Statement,
)

BREAKER = "breaker"  # the game of a program that breaks the player's Logika code
GAME_NAMES = (*GAMES, BREAKER)
# The range of `.speed`, as multiples of the device's speed.
MIN_SPEED = 0.1
SPEED_LIMIT = 1e6  # exclusive


def declared_model(statements: list[Statement], problems: Problems) -> Model:
    """Return the model of the first valid `.model` line, or the MK-61 if there is none.

    An unknown model before that line is reported to `problems`.
    """
    for statement in statements:
        directive = statement.directive
        if isinstance(directive, ModelLine):
            with problems.recording_at(directive.name.place):
                return model_named(directive.name.text)
    return MK61


def apply_directives(program: Program, problems: Problems) -> None:
    """Apply the `.game`, `.speed`, `.set` and `.keep` lines and `; allow` remarks to the program.

    Errors go to `problems`, and a setting that is made twice is one. The labels must already have
    their steps.
    """
    record_allow_remarks(program)
    first_line_of: dict[str, int] = {}
    for statement in program.statements:
        setting = apply_directive(statement, program, problems)
        if setting is None:
            continue
        if setting in first_line_of:
            line = first_line_of[setting]
            message = tr("{word} is already on line {line}", word=setting, line=line)
            problems.error(statement.place, message)
        else:
            first_line_of[setting] = statement.place.line


def record_allow_remarks(program: Program) -> None:
    """Fill in `allow_remarks` and `free_steps`, from the lines of code that say `; allow`."""
    allowing_lines = {
        (statement.place.file, statement.place.line): statement
        for statement in program.statements
        if statement.allow_remark
    }
    for step, place in enumerate(program.places):
        if statement := allowing_lines.get((place.file, place.line)):
            program.allow_remarks[step] = statement.allow_remark
            if statement.allows("array"):
                program.free_steps.add(step)


def apply_directive(statement: Statement, program: Program, problems: Problems) -> str | None:
    """Apply a `.game`, `.speed`, `.set` or `.keep` line, and return the name of what it set.

    The name, such as ".set R7", lets the caller notice repeats. A `.model` line is only named.
    Return None for any other statement, and for a bad line, which is reported to `problems`.
    """
    directive = statement.directive
    match directive:
        case GameLine():
            program.checks_guesses = not statement.allows("invalid")
            with problems.recording_at(directive.name.place):
                set_game(program, directive)
                return ".game"
        case SpeedLine(speed):
            with problems.recording_at(speed.place):
                program.speed = parse_speed(speed.text)
                return ".speed"
        case Assignment():
            with problems.recording_at(directive.register.place):
                preset = make_preset(program, directive)
                program.setup.append(preset)
                if warning := subtraction_warning(directive.value):
                    problems.warn(directive.register.place, warning)
                return f".set R{preset.target:X}"
        case KeepLine(label):
            with problems.recording_at(label.place):
                keep_label(program, label)
                return f".keep {label.name}"
        case ModelLine():
            return ".model"  # it is read earlier, by `declared_model`
    return None


def set_game(program: Program, line: GameLine) -> None:
    """Set the program's game, and the label at which it draws its secret ("" if none is given).

    Raise CalcError if the game or the label is unknown.
    """
    game = line.name.name
    seed_label = line.seed_label.name if line.seed_label else ""
    if game not in GAME_NAMES:
        message = tr("{word} is not a game", word=quoted(game))
        known = tr("the games are {names}", names=", ".join(GAME_NAMES))
        raise CalcError(message, did_you_mean(game, GAME_NAMES, known))
    if seed_label and seed_label not in program.labels:
        raise CalcError(tr("{word} is not a label", word=quoted(seed_label)))
    program.game = game
    program.seed_label = seed_label


def keep_label(program: Program, label: Span) -> None:
    """Add a `.keep` label, whose subroutine squeeze must leave replaceable, to `kept_labels`.

    Raise CalcError if the label is not defined.
    """
    if label.name not in program.labels:
        message = tr("{word} is not a label", word=quoted(label.text))
        raise CalcError(message, did_you_mean(label.text, program.labels))
    program.kept_labels.append(label.name)


def parse_speed(word: str) -> float | None:
    """Parse "real", "full" or a factor such as "10x" into a multiple of the device's speed.

    "real" gives 1.0, and "full" gives None, which means no limit. Their Russian forms count too.
    Raise CalcError for any other word, or for a factor out of range.
    """
    word = word.casefold()
    if word in ("full", "полная"):
        return None
    if word in ("real", "настоящая"):
        return 1.0
    factor = parse_decimal(word.strip("x×"))
    if factor is None or not MIN_SPEED <= float(factor) < SPEED_LIMIT:
        message = tr("{word} is not a speed", word=quoted(word))
        raise CalcError(message, tr("write real, full, or a factor such as 10"))
    return float(factor)


def assigned_number(program: Program, value: Expression) -> int:
    """Return the machine number for the right side of a `.set`, or raise CalcError.

    It may be arithmetic, a label (for its step), a constant, a number, or a number's exact digits,
    such as "8.CE00000e+00".
    """
    if isinstance(value, Arithmetic):
        return to_machine_number(evaluate_formula(value, constant_lookup(program.constants)))
    name = value.name
    if name in program.labels and not name.isdigit():  # 7 is a number, even if there is a label 7:
        return to_machine_number(program.labels[name])
    if name in program.constants:
        return to_machine_number(program.constants[name])
    return to_machine_number(value.text.strip('"'))


def make_preset(program: Program, line: Assignment) -> SetupAction:
    """Return the setup action for a `.set` line. Raise CalcError unless it sets one of R0-RE."""
    name = canonical_register_name(line.register.text, program.registers, program.model)
    if name in STACK_REGISTERS:
        raise CalcError(tr("{name} cannot be preset", name=name), tr("use one of R0-RE"))
    index = memory_register_index(name)
    number = assigned_number(program, line.value)
    return SetupAction("set", line.register.place, target=index, number=number)
