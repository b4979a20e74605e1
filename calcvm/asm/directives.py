"""The directives that describe a program: .model, .game, .speed and .set."""

from ..errors import CalcError, Problems, did_you_mean, quoted
from ..language import tr
from ..logika.rules import GAMES
from ..machine.models import MK61, Model
from .formulas import among, evaluated
from .numbers import number_from
from .program import Program, SetupAction, model_named
from .registers import NAMES, STACK, register_named
from .spelling import decimal_in
from .tree import (
    Arithmetic,
    Assignment,
    Expression,
    GameLine,
    KeepLine,
    ModelLine,
    SpeedLine,
    Statement,
)

BREAKER = "breaker"  # on a .game line: it breaks a Logika code
GAME_NAMES = (*GAMES, BREAKER)


def declared_model(statements: list[Statement], problems: Problems) -> Model:
    for statement in statements:
        if isinstance(line := statement.directive, ModelLine):
            with problems.at(line.name.place):
                return model_named(line.name.text)
    return MK61


def describe(program: Program, problems: Problems) -> None:
    """Once its labels have their steps."""
    first_lines: dict[str, int] = {}
    free = {str(statement.place) for statement in program.statements if statement.allows("array")}
    program.free_steps = {step for step, place in enumerate(program.places) if str(place) in free}
    for statement in program.statements:
        place, subject = statement.place, ""
        match statement.directive:
            case GameLine() as line:
                with problems.at(line.name.place):
                    subject = declare_game(program, line)
                program.checks_guesses = not statement.allows("invalid")
            case SpeedLine(speed):
                with problems.at(speed.place):
                    program.speed, subject = speed_of(speed.text), ".speed"
            case Assignment() as line:
                with problems.at(line.register.place):
                    program.setup.append(preset(program, line))
                    subject = f".set R{program.setup[-1].target:X}"
            case KeepLine(label) if label.name in program.labels:
                program.kept_labels.append(label.name)
                subject = f".keep {label.name}"
            case KeepLine(label):
                message = tr("{word} is not a label", word=quoted(label.text))
                problems.error(label.place, message, did_you_mean(label.text, program.labels))
            case ModelLine():
                subject = ".model"
        if subject in first_lines:
            first = first_lines[subject]
            problems.error(place, tr("{word} is already on line {line}", word=subject, line=first))
        elif subject:
            first_lines[subject] = place.line


def declare_game(program: Program, line: GameLine) -> str:
    name, label = line.name.name, line.seed_label.name if line.seed_label else ""
    if name not in GAME_NAMES:
        known = tr("the games are {names}", names=", ".join(GAME_NAMES))
        message = tr("{word} is not a game", word=quoted(name))
        raise CalcError(message, did_you_mean(name, GAME_NAMES, known))
    if label and label not in program.labels:
        raise CalcError(tr("{word} is not a label", word=quoted(label)))
    program.game, program.seed_label = name, label
    return ".game"


def speed_of(word: str) -> float | None:
    """A multiple of the device's speed, or None for as fast as we can."""
    word = word.casefold()
    if word in ("full", "полная"):
        return None
    if word in ("real", "настоящая"):
        return 1.0
    factor = decimal_in(word.strip("x×"))
    if factor is None or not 0.1 <= float(factor) < 1e6:
        message = tr("{word} is not a speed", word=quoted(word))
        raise CalcError(message, tr("write real, full, or a factor such as 10"))
    return float(factor)


def assigned_number(program: Program, value: Expression) -> int:
    """A number, a constant, arithmetic, a label's address, or exact digits."""
    if isinstance(value, Arithmetic):
        return number_from(evaluated(value, among(program.constants)))
    name = value.name
    if name in program.labels and not name.isdigit():
        return number_from(program.labels[name])
    return number_from(program.constants.get(name, value.text.strip('"')))


def preset(program: Program, line: Assignment) -> SetupAction:
    register, value = line
    name = register_named(register.text, program.registers, program.model)
    if name in STACK:
        raise CalcError(tr("{name} cannot be preset", name=name), tr("use one of R0-RE"))
    index = NAMES.index(name) - len(STACK)
    return SetupAction("set", register.place, index, number=assigned_number(program, value))
