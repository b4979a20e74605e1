"""Find text that assembles without an error, but not into what its author meant."""

from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile

from ...errors import quoted
from ...language import tr
from ..program import Program
from ..spelling import parse_address_byte
from ..tree import Address, Item, Jump, PartOfTest, Statement, TestLine
from .trap import Trap


def find_instructions_as_targets(program: Program) -> Iterator[Trap]:
    """Yield a trap for each jump to an instruction's name that is no label, as in `JZ stop`.

    The instruction's opcode has become the address. The trap is at the step of that address.
    """
    for statement in program.statements:
        for item in statement.items:
            if not is_instruction_as_address(item) or is_meant_as_address(item, statement, program):
                continue
            message = tr(
                "{word} is no label, so it is read as the address {address:02X}",
                word=quoted(item.text),
                address=item.target,
            )
            yield Trap("target", program.places.index(item.place), message, tr("define the label"))


def is_instruction_as_address(item: Item) -> bool:
    """Return whether a parsed item is a jump's address that is written as an instruction."""
    if not isinstance(item, Address) or not isinstance(item.target, int):
        return False
    return parse_address_byte(item.text) is None


def is_meant_as_address(address: Item, statement: Statement, program: Program) -> bool:
    """Return whether an instruction that stands for an address seems to do so on purpose.

    It must be apart from its jump. With a label, it is a step that serves as both an address and an
    instruction. In a program with the device's legends and no labels, it is a cell of a listing.
    """
    if address is not statement.items[0]:
        return False
    jumps = [item for item in program.items if isinstance(item, Jump)]
    is_listing = not program.labels and not any(jump.text.isascii() for jump in jumps)
    return is_listing or bool(statement.labels)


def find_code_in_tests(program: Program) -> Iterator[Trap]:
    """Yield a trap for each line of code that stands inside a test, as if `.press` were missing."""
    for statement in lines_of_code_in_tests(program.statements):
        step = program.places.index(statement.items[0].place)
        message = tr("this line is inside a test, but is added to the program")
        yield Trap("test", step, message, tr("put .press before it"))


def lines_of_code_in_tests(statements: list[Statement]) -> Iterator[Statement]:
    """Yield each line of code that seems to belong to the test above it.

    Code may follow a test, so it belongs to the test only if another of the test's lines comes
    after it. It also does if no blank line parts the two, unless the program's code begins there.
    """
    first_code = next(code_lines(statements), None)
    test_lines = [
        index for index, line in enumerate(statements) if isinstance(line.directive, PartOfTest)
    ]
    for index, next_index in pairwise([*test_lines, len(statements)]):
        lines = list(takewhile(could_be_in_test, statements[index + 1 : next_index]))
        if continues_test(statements, index + 1 + len(lines)):
            yield from code_lines(lines)
        elif first_code not in lines:
            yield from code_lines(takewhile(is_not_blank, lines))


def code_lines(lines: Iterable[Statement]) -> Iterator[Statement]:
    return (line for line in lines if line.items)


def is_not_blank(line: Statement) -> bool:
    """Return whether a line with no label or directive has code or a remark."""
    return bool(line.items) or line.remark is not None


def could_be_in_test(line: Statement) -> bool:
    """Return whether a line has no label and no directive, either of which would end a test."""
    return not line.labels and line.directive is None


def continues_test(statements: list[Statement], index: int) -> bool:
    """Return whether there is a line at this index, and it is part of a test but not its title."""
    directive = statements[index].directive if index < len(statements) else None
    return isinstance(directive, PartOfTest) and not isinstance(directive, TestLine)
