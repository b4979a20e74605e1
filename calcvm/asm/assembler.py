"""Source text to a Program: statements, then items with symbolic labels, then bytes."""

from dataclasses import replace
from itertools import islice
from pathlib import Path

from ..errors import CalcError, Place, Problems, did_you_mean, quoted
from ..files import check_size, read_file
from ..language import tr
from ..machine.models import POSITION, POSITIONS, Model
from ..machine.opcodes import TAKES_ADDRESS
from .cells import Cell, cell_at, opcode_of
from .directives import declared_model, describe
from .fit import check_fit
from .names import check_comment, check_names
from .program import Program, model_named
from .spelling import REGISTER_NAMES, address_of, fold, hex_byte, match, number_opcodes
from .symbolic import Item, lay_out
from .syntax import Statement, Word, directive_of, lines_of, statements, write_it_like
from .testlines import read_tests
from .traps import warn_of_traps

MOST_WORDS = 10_000  # of code; past this, counting the steps would only take time


def assemble(source: str, name: str = "<source>", model: str | None = None) -> Program:
    """Raises SourceError with every error in the text. `model` wins over the source's own."""
    check_size(source, name)
    problems, chosen = Problems(), None if model is None else model_named(model)
    program = assemble_lines(lines_of(source, name), name, chosen, problems)
    problems.check()
    program.warnings = problems.warnings
    return program


def assemble_lines(
    lines: list[Place], name: str, model: Model | None, problems: Problems
) -> Program:
    lines = with_include(lines, problems)
    parsed = within_limit(lines, problems)
    own_model = declared_model(parsed, problems)
    program = Program(name=name, model=model or own_model, lines=lines)
    assembler = Assembler(program, problems)
    for statement in parsed:
        assembler.define(statement)
    for statement in parsed:
        assembler.emit(statement)
    program.items = assembler.finish()
    program.code, program.places, program.labels = lay_out(program.items)
    describe(program, parsed, problems)
    check_names(program, problems)
    check_fit(program, problems)
    program.tests = read_tests(parsed, program, problems)
    if not problems.errors and len(program.code) <= POSITIONS:
        warn_of_traps(program, problems)
    return program


def within_limit(lines: list[Place], problems: Problems) -> list[Statement]:
    parsed, count = [], 0
    for statement in statements(lines, problems):
        parsed.append(statement)
        if statement.kind in ("code", "byte"):
            count += sum(word.kind != "LABEL" for word in statement.words)
        if count > MOST_WORDS:
            message = tr("the program has over {count:step|steps}", count=MOST_WORDS)
            problems.error(statement.place, message)
            problems.check()
    return parsed


def with_include(lines: list[Place], problems: Problems) -> list[Place]:
    """One file beside the source may be included, so that variants can share their code."""
    result: list[Place] = []
    included = False
    for line in lines:
        if directive_of(line) != ".include":
            result.append(line)
            continue
        for statement in statements([line], problems):
            name = statement.words[0].text.strip('"')
            path = Path(line.file).parent / name
            try:
                if included or Path(name).name != name or statement.kind != "include":
                    raise CalcError(tr("cannot include {name}", name=quoted(name)))
                included = True
                result += lines_of(read_file(path), str(path))
            except CalcError as error:
                hint = tr("include one file, from the same folder")
                problems.error(statement.place, str(error), hint)
                problems.check()  # or every name in it would be reported as unknown
    return result


class Assembler:
    def __init__(self, program: Program, problems: Problems) -> None:
        self.program, self.problems = program, problems
        self.items: list[Item] = []
        self.step = 0
        self.defined: dict[tuple[bool, str], Place] = {}  # registers have names of their own
        self.labels: list[str] = []  # those that wait for their item
        self.jump: Word | None = None  # waits for its address, which may be on the next line

    def define(self, statement: Statement) -> None:
        """The first pass, so that a name can be used above its definition."""
        for word in statement.words:
            if word.kind == "LABEL":
                self.claim(word._replace(text=word.text[:-1]), register=False)
        if statement.kind not in ("reg", "const"):
            return
        word, value = statement.words
        name = self.claim(word, register=statement.kind == "reg")
        if statement.kind == "reg":
            taken = fold(name) in REGISTER_NAMES or name in ("x", "y", "z", "t", "x1")
            self.program.registers[name] = REGISTER_NAMES.get(fold(value.text), 0)
            if fold(value.text) not in REGISTER_NAMES:
                message = tr("{word} is not a register", word=quoted(value.text))
                self.problems.error(value.place, message, tr("registers are 0-9 and A-E"))
        else:
            taken = match([name], 0, {}) is not None
            self.program.constants[name] = value.text if number_opcodes(value.text) else "0"
            if not number_opcodes(value.text):
                message = tr("{word} is not a number", word=quoted(value.text))
                self.problems.error(value.place, message, write_it_like("12, -2.5, 1e-3"))
        if taken:
            message = tr("{word} already means something to the calculator", word=quoted(word.text))
            self.problems.error(word.place, message, tr("choose another name"))

    def claim(self, word: Word, register: bool) -> str:
        name = word.text.casefold()
        if first := self.defined.get((register, name)):
            values = {"word": quoted(word.text), "line": first.line}
            message = tr("{word} is already defined on line {line}", **values)
            self.problems.error(word.place, message, tr("choose another name"))
        self.defined.setdefault((register, name), word.place)
        return name

    def is_label(self, word: Word) -> bool:
        name = word.text.casefold()
        return (False, name) in self.defined and name not in self.program.constants

    def emit(self, statement: Statement) -> None:
        words = [word for word in statement.words if word.kind != "LABEL"]
        labels = statement.words[: len(statement.words) - len(words)]
        self.labels += [label.text[:-1].casefold() for label in labels]
        if statement.kind == "code":
            self.emit_code(words)
            check_comment(statement.place, self.program, self.problems)
        elif statement.kind == "byte":
            for word in words:
                if (byte := hex_byte(word.text)) is None:
                    message = tr("{word} is not a byte", word=quoted(word.text))
                    hint = tr("write two hexadecimal digits, like 4F")
                    self.problems.error(word.place, message, hint)
                self.put(Item("bytes", (byte or 0,), word.text, word.place))
            self.jump = None
        elif statement.kind == "at":
            address = address_of(words[0].text)
            if address is None or POSITION[address] != self.step:
                values = {"word": quoted(words[0].text), "step": self.step}
                message = tr("{word} is not this step, which is {step:02}", **values)
                self.problems.error(words[0].place, message, tr("add or remove steps above"))
        elif statement.kind == "include":
            message = tr("{name} cannot be included from here", name=quoted(words[0].text))
            self.problems.error(words[0].place, message, tr("include it from the main file"))

    def emit_code(self, words: list[Word]) -> None:
        at = 0
        while at < len(words):
            cell, used = cell_at(words, at, self.program.registers)
            is_own = (False, words[at].text.casefold()) in self.defined
            if is_own and (self.jump or cell.op is None):  # the name wins over what it could start
                cell, used = Cell(words[at], None), 1
            if self.jump:
                self.address(cell)
            else:
                self.instruction(cell)
            at += used

    def address(self, cell: Cell) -> None:
        word, self.jump = cell.word, None
        target: str | int = word.text.casefold()
        if not self.is_label(word):
            target = cell.address or 0
            if cell.address is None or word.text.casefold() in self.program.constants:
                message = tr("{word} is not a label or an address", word=quoted(word.text))
                hint = did_you_mean(word.text, self.names(), tr("define it as name:"))
                self.problems.error(word.place, message, hint)
        if self.labels:  # on the address byte itself, which then is an item of its own
            self.put(Item("instruction", (), word.text, word.place, target, word.place))
        else:
            self.items[-1] = replace(self.items[-1], target=target, target_place=word.place)
            self.step += 1

    def instruction(self, cell: Cell) -> None:
        word, name = cell.word, cell.word.text.casefold()
        if keys := number_opcodes(self.program.constants.get(name, word.text)):
            self.put(Item("number", tuple(keys), word.text, word.place))
        elif cell.op is None and self.is_label(word):
            self.put(Item("pointer", (), word.text, word.place, target=name))
        else:
            names = self.names() if cell.op is None else []
            code = opcode_of(cell, self.program.model, self.problems, names)
            self.put(Item("instruction", (code,), word.text, word.place))
            self.jump = word if TAKES_ADDRESS[code] else None

    def names(self) -> list[str]:
        return [name for _, name in islice(self.defined, POSITIONS)]

    def put(self, item: Item) -> None:
        self.items.append(replace(item, labels=tuple(self.labels)))
        self.step += item.size
        self.labels = []

    def finish(self) -> list[Item]:
        if self.jump:
            message = tr("{word} needs an address", word=quoted(self.jump.text))
            self.problems.error(self.jump.place, message, tr("add a label or a step, like 07"))
        if self.labels:
            self.put(Item("bytes", (), "", self.defined[False, self.labels[-1]]))
        return self.items
