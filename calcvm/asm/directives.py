"""The directives that describe a program: .model, .game, .speed and .set."""

import re

from ..errors import CalcError, Problems, did_you_mean, quoted
from ..language import tr
from ..logika.rules import GAMES
from ..machine.models import MK61, Model
from .numbers import number_from
from .program import Action, Program, model_named
from .registers import NAMES, STACK, register_named
from .syntax import Statement, Word

GAME_NAMES = (*GAMES, "breaker")


def declared_model(parsed: list[Statement], problems: Problems) -> Model:
    for statement in parsed:
        if statement.kind == "model":
            try:
                return model_named(statement.words[0].text)
            except CalcError as error:
                problems.error(statement.words[0].place, error.message, error.hint)
    return MK61


def describe(program: Program, parsed: list[Statement], problems: Problems) -> None:
    """Once its labels have their steps."""
    first_lines: dict[str, int] = {}
    for kind, words, place in parsed:
        try:
            if kind == "game":
                declare_game(program, words)
            elif kind == "speed":
                program.speed = speed_of(words[0].text)
            elif kind == "set":
                program.setup.append(preset(program, words))
            elif kind != "model":
                continue
        except CalcError as error:
            problems.error(words[0].place, error.message, error.hint)
            continue
        subject = f".set R{program.setup[-1].target:X}" if kind == "set" else f".{kind}"
        if subject in first_lines:
            line = first_lines[subject]
            problems.error(place, tr("{word} is already on line {line}", word=subject, line=line))
        first_lines.setdefault(subject, place.line)


def declare_game(program: Program, words: list[Word]) -> None:
    name, *label = (word.text.casefold() for word in words)
    if name not in GAME_NAMES:
        known = tr("the games are {names}", names=", ".join(GAME_NAMES))
        message = tr("{word} is not a game", word=quoted(name))
        raise CalcError(message, did_you_mean(name, GAME_NAMES, known))
    if label and label[0] not in program.labels:
        raise CalcError(tr("{word} is not a label", word=quoted(label[0])))
    program.game, program.seed_label = name, "".join(label)


def speed_of(word: str) -> float | None:
    """A multiple of the device's speed, or None for as fast as we can."""
    word = word.casefold().replace(",", ".")
    if word in ("full", "полная"):
        return None
    if word in ("real", "настоящая"):
        return 1.0
    factor = re.fullmatch(r"[x×]?([0-9]{1,6}(\.[0-9]{1,3})?)[x×]?", word)
    if not factor or float(factor[1]) < 0.1:
        message = tr("{word} is not a speed", word=quoted(word))
        raise CalcError(message, tr("write real, full, or a factor such as 10"))
    return float(factor[1])


def assigned_number(program: Program, value: Word) -> int:
    """A number, a constant, a label's address, or exact digits."""
    name = value.text.casefold()
    if name in program.labels and not name.isdigit():
        return number_from(program.labels[name])
    return number_from(program.constants.get(name, value.text.strip('"')))


def preset(program: Program, words: list[Word]) -> Action:
    register, value = words
    name = register_named(register.text, program)
    if name in STACK:
        raise CalcError(tr("{name} cannot be preset", name=name), tr("use one of R0-RE"))
    index = NAMES.index(name) - len(STACK)
    return Action("set", register.place, index, number=assigned_number(program, value))
