"""Assemble statements into a Program.

There are two passes, so that a name can be used above its definition. symbols.py collects the
definitions; `CodeResolver` then gives each item of code its meaning. The items are laid out as
bytes, and the other directives, the tests and the checks follow, since they need the labels' steps.

After an error a placeholder is used and the work goes on, so that one run reports every error.
"""

from dataclasses import replace

from ..errors import Problems, check_type, did_you_mean, quoted
from ..files import check_size
from ..language import phrase, tr
from ..machine.models import POSITION_OF, POSITIONS, Model
from . import tree
from .directives import apply_directives, declared_model
from .fit import check_instructions, check_length
from .keys import full_opcode, keys_for_constant
from .names import (
    check_name_clashes,
    report_unknown_code,
    warn_of_key_like_labels,
    warn_of_spelling,
)
from .parser import DIRECTIVE_EXAMPLES, parse_source, split_into_lines
from .program import Program, model_named
from .remarks import warn_of_code_in_remarks
from .spelling import hex_byte, letter_address, parse_address_byte
from .symbols import SymbolTable
from .testlines import read_tests
from .traps import warn_of_traps
from .tree import Address, Byte, Item, Jump, Span, Statement

PLACEHOLDER_BYTE = 0  # stands for an opcode, an address or a byte that was reported as an error


def assemble(source: str, name: str = "<source>", model: str | None = None) -> Program:
    """Assemble the text of a .calc file, or raise SourceError with every error in it.

    `name` is the file's path, for messages and for `.include`. `model` wins over the source's own
    `.model` line. Any warnings are in the result's `warnings`.
    """
    check_type(source, str, phrase("source as a string"))
    name = str(name)  # a caller may give a Path
    check_size(source, name)
    chosen_model = None if model is None else model_named(model)
    problems = Problems()
    statements = parse_source(split_into_lines(source, name), problems)
    program = build_program(statements, name, chosen_model, problems)
    check_length(program, problems)
    problems.raise_if_errors()
    program.warnings = problems.warnings
    return program


def build_program(
    statements: list[Statement], name: str, model: Model | None, problems: Problems
) -> Program:
    """Assemble the statements into a Program, without checking that it fits the model's memory.

    Errors and warnings go to `problems`. `model` wins over the source's own `.model` line.
    """
    source_model = declared_model(statements, problems)
    program = Program(name=name, model=model or source_model, statements=statements)
    line_starts = (replace(statement.place, column=1) for statement in statements)
    program.lines = list(dict.fromkeys(line_starts))  # without repeats

    symbols = SymbolTable(program, problems)
    symbols.define_all(statements)
    program.items = CodeResolver(program, symbols, problems).resolve_all(statements)
    program.code, program.places, program.labels = tree.lay_out(program.items)

    apply_directives(program, problems)
    check_name_clashes(program, problems)
    warn_of_key_like_labels(program, problems)
    check_instructions(program, problems)
    program.tests = read_tests(program, problems)
    program.test_lines = [
        each.text_after_labels for each in statements if isinstance(each.directive, tree.PartOfTest)
    ]
    warn_of_code_in_remarks(program, problems)
    every_step_has_address = len(program.code) <= POSITIONS
    if every_step_has_address and not problems.errors:
        warn_of_traps(program, problems)
    return program


class CodeResolver:
    """The second pass: it resolves the names in the code, and attaches each label to its item."""

    def __init__(self, program: Program, symbols: SymbolTable, problems: Problems) -> None:
        self.program = program
        self.symbols = symbols
        self.problems = problems
        self.items: list[Item] = []
        self.next_step = 0  # where the next item will start
        self.pending_labels: list[str] = []  # they belong to the next item

    def resolve_all(self, statements: list[Statement]) -> list[Item]:
        """Return the code of all the statements as one list of items, ready to be laid out.

        Errors in the code, a wrong `.at` and unknown directives are reported on the way.
        """
        for statement in statements:
            self.pending_labels += [label.name for label in statement.labels]
            for item in statement.items:
                self.append_item(self.resolve_item(item))
            self.check_directive(statement.directive)
        self.check_last_jump()
        if self.pending_labels:
            # Labels after the last step need an empty item to hold them.
            place = self.symbols.value_definitions[self.pending_labels[-1]]
            self.append_item(Byte(code=(), text="", place=place))
        return self.items

    def append_item(self, item: Item) -> None:
        """Add an item to the code, with the pending labels, and advance `next_step`.

        An address is merged into the jump before it instead, unless it has a label of its own.
        """
        if isinstance(item, Address) and not self.pending_labels:
            jump = self.items[-1]
            self.items[-1] = replace(jump, target=item.target, target_place=item.place)
        else:
            self.items.append(replace(item, labels=tuple(self.pending_labels)))
        self.next_step += item.size
        self.pending_labels = []

    def resolve_item(self, item: Item) -> Item:
        """Return the item with its register, target, name or byte resolved, reporting errors."""
        match item:
            case tree.Operation():
                warn_of_spelling(item, self.program, self.problems)
                return replace(item, code=(full_opcode(item, self.program),))
            case Address(target=str()):  # a word that the lexer could not read as an address byte
                return replace(item, target=self.resolve_target(item))
            case tree.Name():
                return self.resolve_name(item)
            case Byte(code=()):  # a word after `.byte`, whose value is not yet read
                return replace(item, code=(self.parse_byte(item),))
        return item

    def resolve_target(self, item: Item) -> str | int:
        """Return the label that the word after a jump names, or else an address byte.

        A lone letter A-F that is no label or constant is the address 0A-0F, which is a trap. Any
        other word is reported as an error, and a placeholder is returned.
        """
        name = item.text.casefold()
        if self.symbols.is_label(name):
            return name
        address = letter_address(name)
        if address is None or name in self.program.constants:
            message = tr("{word} is not a label or an address", word=quoted(item.text))
            hint = did_you_mean(item.text, self.symbols.suggestions(), tr("define it as name:"))
            self.problems.error(item.place, message, hint)
            return PLACEHOLDER_BYTE
        return address

    def resolve_name(self, item: Item) -> Item:
        """Return a Number for a constant's name, or a LabelAsNumber for a label's.

        Any other word is reported as an error, and a placeholder of one step is returned.
        """
        name = item.text.casefold()
        keystrokes = keys_for_constant(name, self.program)
        if keystrokes:
            return tree.Number(tuple(keystrokes), item.text, item.place)
        if self.symbols.is_label(name):
            return tree.LabelAsNumber((), item.text, item.place, target=name)
        report_unknown_code(item.text, item.place, self.symbols.suggestions(), self.problems)
        return tree.Operation((PLACEHOLDER_BYTE,), item.text, item.place)

    def parse_byte(self, item: Item) -> int:
        """Return the value of a word after `.byte`, or report an error and return a placeholder."""
        byte = hex_byte(item.text)
        if byte is None:
            message = tr("{word} is not a byte", word=quoted(item.text))
            self.problems.error(item.place, message, tr("write two hexadecimal digits, like 4F"))
            return PLACEHOLDER_BYTE
        return byte

    def check_directive(self, directive: tree.Directive | None) -> None:
        """Report an `.at` that is wrong, a nested `.include`, or an unknown directive."""
        match directive:
            case tree.AtLine(address=word):
                self.check_at_line(word)
            case tree.IncludeLine(file=word):  # only a nested one is left unexpanded by the parser
                message = tr("{name} cannot be included from here", name=quoted(word.text))
                self.problems.error(word.place, message, tr("include it from the main file"))
            case tree.ForeignLine(directive=word):
                message = tr("unknown directive {name}", name=quoted(word.text.lower()))
                known = tr("the directives are {names}", names=" ".join(DIRECTIVE_EXAMPLES))
                self.problems.error(
                    word.place, message, did_you_mean(word.text, DIRECTIVE_EXAMPLES, known)
                )

    def check_at_line(self, word: Span) -> None:
        """Pin the next step if `word`, the argument of `.at`, is its address; else report it."""
        address = parse_address_byte(word.text)
        if address is not None and POSITION_OF[address] == self.next_step:
            self.program.pinned_steps.add(self.next_step)
            return
        message = tr(
            "{word} is not this step, which is {step:02}",
            word=quoted(word.text),
            step=self.next_step,
        )
        self.problems.error(word.place, message, tr("add or remove steps above"))

    def check_last_jump(self) -> None:
        """Report an error if the code ends in a jump that has no address."""
        last = self.items[-1] if self.items else None
        if isinstance(last, Jump) and last.target is None:
            message = tr("{word} needs an address", word=quoted(last.text))
            self.problems.error(last.place, message, tr("add a label or a step, like 07"))
