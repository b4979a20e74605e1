"""Source text to a Program."""

from dataclasses import replace
from itertools import islice
from pathlib import Path

from ..errors import CalcError, Place, Problems, did_you_mean, quoted
from ..files import check_size, read_file
from ..machine.instructions import takes_address
from ..machine.state import ADDRESS, POSITION, STEPS
from .cells import Cell, cells_of, opcode_of
from .program import Program, check_length
from .spelling import REGISTER_NAMES, address_of, fold, hex_byte, match, number_opcodes
from .syntax import Statement, Word, lines_of, statements
from .testlines import read_tests
from .traps import Trap, find_traps, report

TEST_STATEMENTS = ("test", "press", "setting", "expect")
MOST_LINES = 10_000  # of code; past this, counting the steps would only take time


def assemble(source: str, name: str = "<source>") -> Program:
    """Raises SourceError with every error in the text."""
    check_size(source, name)
    return assemble_lines(lines_of(source, name), name, Problems())


def assemble_lines(lines: list[Place], name: str, problems: Problems) -> Program:
    parsed = with_includes(lines, problems)
    assembler = Assembler(Program(name=name), problems)
    for statement in parsed:
        assembler.define(statement)
    for statement in parsed:
        assembler.emit(statement)
    program = assembler.finish()
    program.tests = read_tests([s for s in parsed if s.kind in TEST_STATEMENTS], program, problems)
    problems.check()
    report(assembler.traps + find_traps(program, assembler.pointers), program, problems)
    program.warnings = problems.warnings
    return program


def with_includes(lines: list[Place], problems: Problems) -> list[Statement]:
    """One file beside the source may be included, so that variants can share their code."""
    parsed: list[Statement] = []
    included, code_lines = False, 0
    for statement in statements(lines, problems):
        code_lines += statement.kind == "code" and statement.words[-1].kind != "LABEL"
        if code_lines > MOST_LINES:
            problems.error(
                statement.place,
                f"the program has over {MOST_LINES:,} steps",
                f"{STEPS} is the most",
            )
            problems.check()
        if statement.kind != "include":
            parsed.append(statement)
            continue
        name = statement.words[0].text.strip('"')
        path = Path(statement.place.file).parent / name
        try:
            if included or Path(name).name != name:
                raise CalcError(f"cannot include {quoted(name)}")
            included = True
            parsed += statements(lines_of(read_file(path), str(path)), problems)
        except CalcError as error:
            problems.error(statement.place, str(error), "include one file, from the same folder")
            problems.check()  # or every name in it would be reported as unknown
    return parsed


class Assembler:
    def __init__(self, program: Program, problems: Problems) -> None:
        self.program, self.problems = program, problems
        self.code = bytearray()
        self.defined: dict[tuple[bool, str], Place] = {}  # registers have names of their own
        self.constants: dict[str, str] = {}
        self.jump: Word | None = None  # waits for its address, which may be on the next line
        self.number: Word | None = None  # the cell before, if it was a number
        self.targets: dict[int, Word] = {}  # address bytes that hold a label
        self.pointers: dict[int, Word] = {}  # pairs of digits that type a label's address
        self.traps: list[Trap] = []
        self.russian = False

    def define(self, statement: Statement) -> None:
        """The first pass, so that a name can be used above its definition."""
        for word in statement.words:
            if word.kind == "LABEL":
                self.claim(word._replace(text=word.text[:-1]), register=False)
        if statement.kind == "code":
            self.russian |= not all(word.text.isascii() for word in statement.words)
        if statement.kind not in ("reg", "const"):
            return
        word, value = statement.words
        name = self.claim(word, register=statement.kind == "reg")
        if statement.kind == "reg":
            taken = fold(name) in REGISTER_NAMES or name in ("x", "y", "z", "t", "x1")
            self.program.registers[name] = REGISTER_NAMES.get(fold(value.text), 0)
            if fold(value.text) not in REGISTER_NAMES:
                self.error(value, "is not a register", "registers are 0-9 and A-E")
        else:
            taken = match([name], 0, {}) is not None
            self.constants[name] = value.text if number_opcodes(value.text) else "0"
            if not number_opcodes(value.text):
                self.error(value, "is not a number", "write it like 12, -2.5 or 1e-3")
        if taken:
            self.error(word, "already means something to the calculator", "choose another name")

    def claim(self, word: Word, register: bool) -> str:
        name = word.text.casefold()
        if first := self.defined.get((register, name)):
            self.error(word, f"is already defined on line {first.line}", "choose another name")
        self.defined.setdefault((register, name), word.place)
        return name

    def emit(self, statement: Statement) -> None:
        words = [word for word in statement.words if word.kind != "LABEL"]
        for label in statement.words[: len(statement.words) - len(words)]:
            self.program.labels.setdefault(label.text[:-1].casefold(), len(self.code))
        if statement.kind == "code":
            for cell in cells_of(words, self.program.registers):
                (self.address if self.jump else self.instruction)(cell)
        elif statement.kind == "byte":
            for word in words:
                if (byte := hex_byte(word.text)) is None:
                    self.error(word, "is not a byte", "write two hexadecimal digits, like 4F")
                self.put(word, [byte or 0])
            self.jump = self.number = None
        elif statement.kind == "at":
            address = address_of(words[0].text)
            if address is None or POSITION[address] != len(self.code):
                hint = "add or remove steps above"
                self.error(words[0], f"is not this step, which is {len(self.code):02}", hint)
        elif statement.kind == "include":
            self.error(words[0], "cannot be included from here", "include it from the main file")

    def address(self, cell: Cell) -> None:
        word, self.jump = cell.word, None
        if self.is_label(word) or cell.address is None:
            self.targets[len(self.code)] = word
        self.put(word, [cell.address or 0])

    def is_label(self, word: Word) -> bool:
        name = word.text.casefold()
        return (False, name) in self.defined and name not in self.constants

    def instruction(self, cell: Cell) -> None:
        word = cell.word
        keys = number_opcodes(self.constants.get(word.text.casefold(), word.text))
        if not keys and cell.op is None and self.is_label(word):
            self.pointers[len(self.code)] = word
            keys = [0, 0]
        if keys:
            self.check_number(word, keys)
        elif cell.op is not None and takes_address(cell.op):
            self.jump = word
        self.number = word if keys else None
        unknown = not keys and cell.op is None
        names = [name for _, name in islice(self.defined, STEPS)] if unknown else []
        self.put(word, keys or [opcode_of(cell, self.problems, names)])

    def check_number(self, word: Word, keys: list[int]) -> None:
        if sum(key < 10 for key in bytes(keys).split(b"\x0c")[0]) > 8:
            message = "the calculator ignores every digit after the eighth"
            self.traps.append(Trap("digits", len(self.code), message, "use an exponent: 1.5e-9"))
        before = self.number
        if before is None or (self.code[-1] == 0x0B and "e" not in before.text.lower()):
            return  # CHS ends a number, unless it is the exponent's
        # Where Russian legends stand a key to a cell, 1 and then 0 is how ten is written.
        spaced = before.line is word.line and word.line.source[before.column] == " "
        if spaced or not self.russian or len(before.text + word.text) > 2:
            message = f"the calculator will merge {quoted(before.text)} and {quoted(word.text)}"
            self.traps.append(Trap("merge", len(self.code), message, "put ENTER between them"))

    def put(self, word: Word, code: list[int]) -> None:
        self.code += bytes(code)
        self.program.places += [word.place] * len(code)

    def finish(self) -> Program:
        program, labels = self.program, self.program.labels
        if self.jump:
            self.error(self.jump, "needs an address", "add a label or a step, like 07")
        for step, word in self.targets.items():
            if self.is_label(word):
                self.code[step] = ADDRESS[min(labels[word.text.casefold()], STEPS)]
            else:
                hint = did_you_mean(word.text, islice(labels, STEPS), "define it as name:")
                self.error(word, "is not a label or an address", hint)
        for step, word in self.pointers.items():
            self.code[step : step + 2] = divmod(labels[word.text.casefold()] % 100, 10)
        check_length(program.places, self.problems)
        return replace(program, code=bytes(self.code))

    def error(self, word: Word, complaint: str, hint: str) -> None:
        self.problems.error(word.place, f"{quoted(word.text)} {complaint}", hint)
