"""The assembler's first pass: the definitions of labels, constants, arrays and register names."""

from decimal import Decimal

from ..errors import CalcError, Place, Problems, quoted
from ..language import tr
from ..machine.models import POSITIONS
from . import tree
from .formulas import constant_lookup, evaluate_formula, subtraction_warning
from .numbers import typed_text
from .program import Program
from .spelling import REGISTER_NAMES, fold, number_opcodes, opcode_named
from .tree import Span, Statement

MAX_CONSTANT_DEPTH = 8  # of constants that wait for each other's values
MAX_SUGGESTED_NAMES = POSITIONS  # enough for a label at every step
STACK_NAMES = ("x", "y", "z", "t", "x1")


class SymbolTable:
    """The names that a source defines, all case-folded.

    Labels, constants and arrays share one namespace, and register names have another. The values
    are stored in the program's `constants`, `arrays` and `registers`. A label gets its step only
    later, when the code is laid out.
    """

    def __init__(self, program: Program, problems: Problems) -> None:
        self.program = program
        self.problems = problems
        # The two namespaces: each name to the place of its first definition.
        self.value_definitions: dict[str, Place] = {}
        self.register_definitions: dict[str, Place] = {}
        self.names_in_order: list[str] = []  # of both namespaces
        self.pending_formulas: dict[str, tree.Expression] = {}  # of constants with no value yet
        self.being_evaluated: list[str] = []  # a stack of constants, each waiting for the next

    def is_label(self, name: str) -> bool:
        """Return whether a case-folded name is defined as a label, and not as a constant."""
        return name in self.value_definitions and name not in self.program.constants

    def suggestions(self) -> list[str]:
        """Return the defined names for a "did you mean" hint: the first ones, if there are many."""
        return self.names_in_order[:MAX_SUGGESTED_NAMES]

    def define_all(self, statements: list[Statement]) -> None:
        """Record every name that the statements define, and then evaluate the constants."""
        for statement in statements:
            for label in statement.labels:
                self.record_name(label, self.value_definitions)
            match statement.directive:
                case tree.RegisterLine(name, register):
                    self.define_register(name, register)
                case tree.ConstantLine(name, value):
                    self.define_constant(name, value)
                case tree.ArrayLine(name, first, last):
                    self.define_array(name, first, last)
        for constant in list(self.pending_formulas):
            self.evaluate_constant(constant)

    def define_register(self, word: Span, register: Span) -> None:
        """Make `word` a name for the register, in the program's `registers`.

        Report a name that is taken or is already a register's, such as X or R7, and a bad register.
        """
        self.record_name(word, self.register_definitions)
        if fold(word.text) in REGISTER_NAMES or word.name in STACK_NAMES:
            self.report_reserved_name(word)
        self.program.registers[word.name] = self.parse_register(register)

    def define_constant(self, word: Span, value: tree.Expression) -> None:
        """Make `word` a constant. Report a name that is taken, or that is an instruction's.

        A plain number is stored as it was written. A formula waits in `pending_formulas`, and the
        constant is 0 until that is evaluated.
        """
        self.record_name(word, self.value_definitions)
        if opcode_named(word.text) is not None:
            self.report_reserved_name(word)
        if isinstance(value, Span) and number_opcodes(value.text):
            self.program.constants[word.name] = value.text
        else:
            self.program.constants[word.name] = "0"
            self.pending_formulas[word.name] = value
            if warning := subtraction_warning(value):
                self.problems.warn(word.place, warning)

    def define_array(self, word: Span, first: Span, last: Span) -> None:
        """Make `word` an array of the registers `first` to `last`; report an empty range.

        The name also becomes a constant, whose value is the index of the first register.
        """
        low = self.parse_register(first)
        high = self.parse_register(last)
        self.define_constant(word, first._replace(text=str(low)))
        self.program.arrays[word.name] = range(low, high + 1)
        if low > high:
            message = tr("the range of {name} is empty", name=word.text)
            self.problems.error(first.place, message, tr("put its low end first"))

    def record_name(self, word: Span, namespace: dict[str, Place]) -> None:
        """Add the name and its place to a namespace, or report an error if it is there already."""
        if word.name in namespace:
            line = namespace[word.name].line
            message = tr(
                "{word} is already defined on line {line}", word=quoted(word.text), line=line
            )
            self.problems.error(word.place, message, tr("choose another name"))
        else:
            namespace[word.name] = word.place
            self.names_in_order.append(word.name)

    def report_reserved_name(self, word: Span) -> None:
        """Report the error that a new name is already the name of a register or an instruction."""
        message = tr("{word} already means something to the calculator", word=quoted(word.text))
        self.problems.error(word.place, message, tr("choose another name"))

    def parse_register(self, word: Span) -> int:
        """Return the index of a register written as 7, A or RA, or report an error and return 0."""
        index = REGISTER_NAMES.get(fold(word.text))
        if index is None:
            message = tr("{word} is not a register", word=quoted(word.text))
            self.problems.error(word.place, message, tr("registers are 0-9 and A-E"))
            return 0
        return index

    def evaluate_constant(self, name: str) -> None:
        """Evaluate a constant's pending formula, if it has one, and store the value in the program.

        The constants that it uses are evaluated on the way, so they may stand below it. An error
        is reported at the formula, and so is too long a chain of constants that wait for others.
        """
        formula = self.pending_formulas.pop(name, None)
        if formula is None:
            return
        self.being_evaluated.append(name)
        with self.problems.recording_at(tree.first_word(formula).place):
            if len(self.being_evaluated) > MAX_CONSTANT_DEPTH:
                raise CalcError(tr("too many constants are made from those below them"))
            value = evaluate_formula(formula, self.constant_value)
            self.program.constants[name] = typed_text(value)
        self.being_evaluated.pop()

    def constant_value(self, word: Span) -> Decimal | None:
        """Return a constant's value, evaluating it first if need be, or None if it is no constant.

        Raise CalcError if the constant depends on itself.
        """
        if word.name in self.being_evaluated:
            raise CalcError(tr("{word} is made from itself", word=quoted(word.text)))
        self.evaluate_constant(word.name)
        look_up = constant_lookup(self.program.constants)
        return look_up(word)
