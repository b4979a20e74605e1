"""Find text that assembles without an error, but not into what its author meant."""

from collections.abc import Iterable, Iterator
from itertools import dropwhile, pairwise, takewhile

from ...errors import quoted
from ...language import tr
from ..program import Program
from ..spelling import letter_address, parse_address_byte
from ..tree import Address, ExpectLine, Item, Jump, PartOfTest, PressLine, Statement, TestLine
from .trap import Trap


def find_words_as_targets(program: Program) -> Iterator[Trap]:
    """Yield a trap for each jump to a word that is no label, as in `JZ stop` and `JZ e`.

    The trap is at the step of the jump's address.
    """
    for statement in program.statements:
        for item in statement.items:
            address = accidental_address(item, statement, program)
            if address is None:
                continue
            message = tr(
                "{word} is no label, so it is read as the address {address:02X}",
                word=quoted(item.text),
                address=address,
            )
            yield Trap("target", program.places.index(item.place), message, tr("define the label"))


def accidental_address(item: Item, statement: Statement, program: Program) -> int | None:
    """Return the address that a parsed item has become by accident, or None if there is none.

    The name of an instruction becomes its opcode, and a lone letter A-F becomes 0A-0F.
    """
    if not isinstance(item, Address):
        return None
    if not isinstance(item.target, int):
        name = item.text.casefold()
        return None if name in program.labels else letter_address(name)
    is_instruction = parse_address_byte(item.text) is None
    if is_instruction and not is_meant_as_address(item, statement, program):
        return item.target
    return None


def is_meant_as_address(address: Item, statement: Statement, program: Program) -> bool:
    """Return whether an instruction that stands for an address seems to do so on purpose.

    That is so in two cases, and in both the instruction starts a line. If the line has a label, the
    step is shared: it is run as an instruction, and also read as the address of the jump above. If
    the program has no labels and uses the device's legends, it is a listing with a cell to a line.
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

    The program may go on below a test, and code from a label onwards is always taken to do that.
    Other code belongs to the test in three cases:

    - More lines of the same test follow it.
    - The test has neither pressed nor expected anything, and this is the first block of code in it.
    - It comes straight after the test's last line, and is not the start of the program.
    """
    first_code = next(code_lines(statements), None)
    test_lines = [
        index for index, line in enumerate(statements) if isinstance(line.directive, PartOfTest)
    ]
    is_test_empty = True
    for index, next_index in pairwise([*test_lines, len(statements)]):
        if isinstance(statements[index].directive, TestLine | PressLine | ExpectLine):
            is_test_empty = isinstance(statements[index].directive, TestLine)
        lines = list(takewhile(lambda line: not line.labels, statements[index + 1 : next_index]))
        if continues_test(statements, index + 1 + len(lines)):
            yield from code_lines(lines)
        elif is_test_empty:
            yield from leading_block(dropwhile(lambda line: not line.items, lines))
        elif first_code not in lines:
            yield from leading_block(lines)


def code_lines(lines: Iterable[Statement]) -> Iterator[Statement]:
    return (line for line in lines if line.items)


def leading_block(lines: Iterable[Statement]) -> Iterator[Statement]:
    """Return the lines of code that come before the first blank line or directive."""
    return code_lines(takewhile(is_code_or_remark, lines))


def is_code_or_remark(line: Statement) -> bool:
    return line.directive is None and (bool(line.items) or line.remark is not None)


def continues_test(statements: list[Statement], index: int) -> bool:
    """Return whether there is a line at this index, and it is part of a test but not its title."""
    directive = statements[index].directive if index < len(statements) else None
    return isinstance(directive, PartOfTest) and not isinstance(directive, TestLine)
