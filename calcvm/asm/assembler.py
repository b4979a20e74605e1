"""The tree to a Program: names get their meanings, and then items their addresses."""

from dataclasses import replace
from decimal import Decimal
from itertools import islice

from ..errors import CalcError, Place, Problems, did_you_mean, quoted
from ..files import check_size
from ..language import tr
from ..machine.models import POSITION, POSITIONS, Model
from . import tree
from .directives import declared_model, describe
from .fit import check_instructions, check_length
from .formulas import among, evaluated
from .keys import register_of
from .names import check_names, check_remarks, check_spelling, report_unknown
from .numbers import typed_text
from .parser import USAGE, lines_of, parse_source
from .program import Program, model_named
from .spelling import (
    REGISTER_NAMES,
    address_of,
    fold,
    hex_byte,
    letter_address,
    number_opcodes,
    opcode_named,
)
from .testlines import read_tests
from .traps import warn_of_traps
from .tree import Address, Byte, Item, Jump, Span, Statement

LONGEST_CHAIN = 8  # of constants that wait for each other


def assemble(source: str, name: str = "<source>", model: str | None = None) -> Program:
    """Raises SourceError with every error in the text. `model` wins over the source's own."""
    check_size(source, name)
    problems, chosen = Problems(), None if model is None else model_named(model)
    program = build(parse_source(lines_of(source, name), problems), name, chosen, problems)
    check_length(program, problems)
    problems.check()
    program.warnings = problems.warnings
    return program


def build(
    statements: list[Statement], name: str, model: Model | None, problems: Problems
) -> Program:
    """Of any length."""
    own_model = declared_model(statements, problems)
    program = Program(name=name, model=model or own_model, statements=statements)
    program.lines = list(dict.fromkeys(replace(each.place, column=1) for each in statements))
    assembler = Assembler(program, problems)
    for statement in statements:
        assembler.define(statement)
    for constant in list(assembler.formulas):
        assembler.work_out(constant)
    for statement in statements:
        assembler.emit(statement)
    program.items = assembler.finish()
    program.code, program.places, program.labels = tree.lay_out(program.items)
    describe(program, problems)
    check_names(program, problems)
    check_remarks(program, problems)
    check_instructions(program, problems)
    program.tests = read_tests(program, problems)
    if not problems.errors and len(program.code) <= POSITIONS:
        warn_of_traps(program, problems)
    return program


class Assembler:
    def __init__(self, program: Program, problems: Problems) -> None:
        self.program, self.problems = program, problems
        self.items: list[Item] = []
        self.step = 0
        self.defined: dict[tuple[bool, str], Place] = {}  # registers have names of their own
        self.labels: list[str] = []  # those that wait for their item
        self.formulas: dict[str, tree.Expression] = {}  # of constants not worked out yet
        self.in_progress: list[str] = []

    def define(self, statement: Statement) -> None:
        """The first pass, so that a name can be used above its definition."""
        for label in statement.labels:
            self.claim(label, is_register=False)
        match statement.directive:
            case tree.RegisterLine(name, register):
                self.define_register(name, register)
            case tree.ConstantLine(name, value):
                self.define_constant(name, value)
            case tree.ArrayLine(name, first, last):
                self.define_array(name, first, last)

    def define_array(self, word: Span, first: Span, last: Span) -> None:
        """As a number, its name is that of its first register."""
        low, high = (self.register_number(end) for end in (first, last))
        self.define_constant(word, first._replace(text=str(low)))
        self.program.arrays[word.name] = range(low, high + 1)
        if low > high:
            message = tr("the range of {name} is empty", name=word.text)
            self.problems.error(first.place, message, tr("put its low end first"))

    def define_register(self, word: Span, register: Span) -> None:
        is_taken = fold(word.text) in REGISTER_NAMES or word.name in ("x", "y", "z", "t", "x1")
        self.claim(word, is_register=True, is_taken=is_taken)
        self.program.registers[word.name] = self.register_number(register)

    def register_number(self, register: Span) -> int:
        if fold(register.text) not in REGISTER_NAMES:
            message = tr("{word} is not a register", word=quoted(register.text))
            self.problems.error(register.place, message, tr("registers are 0-9 and A-E"))
        return REGISTER_NAMES.get(fold(register.text), 0)

    def define_constant(self, word: Span, value: tree.Expression) -> None:
        self.claim(word, is_register=False, is_taken=opcode_named(word.text) is not None)
        is_written_out = isinstance(value, Span) and number_opcodes(value.text)
        self.program.constants[word.name] = tree.first_word(value).text if is_written_out else "0"
        if not is_written_out:
            self.formulas[word.name] = value

    def work_out(self, name: str) -> None:
        """A constant that is made from others, which may stand below it."""

        def lookup(word: Span) -> Decimal | None:
            if word.name in self.in_progress:
                raise CalcError(tr("{word} is made from itself", word=quoted(word.text)))
            self.work_out(word.name)
            return among(self.program.constants)(word)

        if formula := self.formulas.pop(name, None):
            self.in_progress.append(name)
            with self.problems.at(tree.first_word(formula).place):
                if len(self.in_progress) > LONGEST_CHAIN:
                    raise CalcError(tr("too many constants are made from those below them"))
                self.program.constants[name] = typed_text(evaluated(formula, lookup))
            self.in_progress.pop()

    def claim(self, word: Span, is_register: bool, is_taken: bool = False) -> None:
        if first := self.defined.get((is_register, word.name)):
            values = {"word": quoted(word.text), "line": first.line}
            message = tr("{word} is already defined on line {line}", **values)
            self.problems.error(word.place, message, tr("choose another name"))
        if is_taken:
            message = tr("{word} already means something to the calculator", word=quoted(word.text))
            self.problems.error(word.place, message, tr("choose another name"))
        self.defined.setdefault((is_register, word.name), word.place)

    def is_label(self, name: str) -> bool:
        return (False, name) in self.defined and name not in self.program.constants

    def emit(self, statement: Statement) -> None:
        self.labels += [label.name for label in statement.labels]
        for item in statement.items:
            self.put(self.resolved(item))
        match statement.directive:
            case tree.AtLine(word):
                self.check_step(word)
            case tree.IncludeLine(word):
                message = tr("{name} cannot be included from here", name=quoted(word.text))
                self.problems.error(word.place, message, tr("include it from the main file"))
            case tree.ForeignLine(word, _):
                known = tr("the directives are {names}", names=" ".join(USAGE))
                message = tr("unknown directive {name}", name=quoted(word.text.lower()))
                self.problems.error(word.place, message, did_you_mean(word.text, USAGE, known))

    def check_step(self, word: Span) -> None:
        address = address_of(word.text)
        if address is None or POSITION[address] != self.step:
            values = {"word": quoted(word.text), "step": self.step}
            message = tr("{word} is not this step, which is {step:02}", **values)
            self.problems.error(word.place, message, tr("add or remove steps above"))

    def resolved(self, item: Item) -> Item:
        match item:
            case tree.Operation():
                check_spelling(item.text, item.place, self.program, self.problems)
                return replace(item, code=(item.op + register_of(item, self.program),))
            case Address(target=str()):
                return replace(item, target=self.target_of(item))
            case tree.Name():
                return self.named(item)
            case Byte(code=()):
                return replace(item, code=(self.byte_of(item),))
        return item

    def target_of(self, item: Item) -> str | int:
        if self.is_label(name := item.text.casefold()):
            return name
        address = None if name in self.program.constants else letter_address(name)
        if address is None:
            message = tr("{word} is not a label or an address", word=quoted(item.text))
            hint = did_you_mean(item.text, self.names(), tr("define it as name:"))
            self.problems.error(item.place, message, hint)
        else:
            values = {"word": quoted(item.text), "address": address}
            message = tr("{word} is no label, so it is read as the address {address:02X}", **values)
            self.problems.warn(item.place, message)
        return address or 0

    def named(self, item: Item) -> Item:
        name = item.text.casefold()
        if keys := number_opcodes(self.program.constants.get(name, "")):
            return tree.Number(tuple(keys), item.text, item.place)
        if self.is_label(name):
            return tree.Pointer((), item.text, item.place, name)
        report_unknown(item.text, item.place, self.names(), self.problems)
        return tree.Operation((0,), item.text, item.place)

    def byte_of(self, item: Item) -> int:
        if (byte := hex_byte(item.text)) is None:
            message = tr("{word} is not a byte", word=quoted(item.text))
            self.problems.error(item.place, message, tr("write two hexadecimal digits, like 4F"))
        return byte or 0

    def names(self) -> list[str]:
        return [name for _, name in islice(self.defined, POSITIONS)]

    def put(self, item: Item) -> None:
        """An address joins its jump, unless it has a label of its own."""
        if isinstance(item, Address) and not self.labels:
            self.items[-1] = replace(self.items[-1], target=item.target, target_place=item.place)
        else:
            self.items.append(replace(item, labels=tuple(self.labels)))
        self.step += item.size
        self.labels = []

    def finish(self) -> list[Item]:
        for last in self.items[-1:]:
            if isinstance(last, Jump) and last.target is None:
                message = tr("{word} needs an address", word=quoted(last.text))
                self.problems.error(last.place, message, tr("add a label or a step, like 07"))
        if self.labels:
            self.put(Byte((), "", self.defined[False, self.labels[-1]]))
        return self.items
