"""The `setup` command's dialogue: it presses a description's set-up, and asks for the blanks.

Only keys reach the calculator from here. No text of a description is ever handled as a line of the
prompt, so none can run a command.
"""

from collections import deque

from ..asm.keys import parse_keys
from ..asm.printed import aside_warnings
from ..asm.registers import register_title
from ..digits import format_short
from ..errors import MAX_QUOTED_LINE, CalcError, quoted, write_it_like
from ..formats.setup_clauses import Clause
from ..formats.setup_keys import is_calculation, uses_earlier_stack
from ..formats.setup_lines import Setup
from ..language import phrase, tr
from .question import Question
from .session import Session
from .vocabulary import Work, angle_position_text

LEAVE_PROGRAM_MODE = "F CHS"  # it also ends a half-typed number or instruction
MAX_OTHER_LINES = 3  # that are quoted as not pressed


class SetupRun:
    """One run of `setup`. It stops at each blank, and goes on when the session has the answer."""

    def __init__(self, session: Session, setup: Setup) -> None:
        self.session = session
        self.setup = setup
        self.clauses = deque(clause for line in setup.lines for clause in line.clauses)
        self.answers: list[str] = []  # to the blanks of the first of `clauses`, so far
        self.may_ask = True
        self.filled: list[int] = []  # the registers that were stored in, with repeats
        self.missed: set[int] = set()  # those that a skipped clause would have filled
        self.is_x_missing = False  # the last keys were skipped, so X is not what they would leave

    def start(self) -> Work:
        """Show the set-up's lines, move the switch, and press the clauses up to the first blank."""
        session = self.session
        for line in self.setup.lines:
            session.say(line.text)
        session.calc.angle = self.setup.angle or session.calc.angle  # the keys may depend on it
        yield from session.press_keys(parse_keys(LEAVE_PROGRAM_MODE))
        yield from self.go_on()

    def go_on(self) -> Work:
        """Press or skip clauses until one needs an answer. After the last one, report."""
        while self.clauses:
            clause = self.clauses[0]
            if not clause.pieces and clause.rest:
                self.leave_to_player()
            elif not clause.pieces:
                self.skip(tr("Not read: {clause}", clause=quote(clause.text)))
            elif self.depends_on_skipped(clause):
                message = phrase("Not pressed, since it needs what was skipped: {clause}")
                self.skip(tr(message, clause=quote(clause.text)))
            elif len(self.answers) == len(clause.blanks):
                yield from self.press(clause)
            elif self.may_ask:
                self.ask(clause)
                return
            else:
                self.leave_to_player()
        self.report()

    def depends_on_skipped(self, clause: Clause) -> bool:
        """Return whether a clause works on a number that a skipped one should have left."""
        recalls_missed = bool(self.missed.intersection(clause.recalled_registers))
        return recalls_missed or (self.is_x_missing and uses_earlier_stack(clause.sample_line))

    def press(self, clause: Clause) -> Work:
        """Press the first clause, with its answers, and print any warnings about it."""
        for warning in aside_warnings(clause.text):
            self.session.warn(warning)
        before = self.session.calc.snapshot().registers
        yield from self.session.press_keys(self.session.read_keys(clause.key_line(self.answers)))
        after = self.session.calc.state.registers
        changed = [index for index, number in enumerate(after) if number != before[index]]
        if clause.rest:
            self.session.say(tr("Not pressed: {clause}", clause=quote(clause.rest)))
        self.filled += clause.stored_registers
        self.filled += [index for index in changed if index not in self.filled]  # as by KSTO
        self.missed.difference_update(clause.stored_registers)
        self.is_x_missing = bool(clause.rest)
        self.drop_clause()

    def skip(self, message: str) -> None:
        """Print why the first clause is not pressed, and drop it."""
        self.session.say(message)
        self.missed.update(self.clauses[0].stored_registers)
        self.is_x_missing = True
        self.drop_clause()

    def leave_to_player(self) -> None:
        self.skip(tr("Not pressed: {clause}", clause=quote(self.clauses[0].text)))

    def drop_clause(self) -> None:
        self.clauses.popleft()
        self.answers = []

    # Asking.

    def ask(self, clause: Clause) -> None:
        """Ask for the clause's next blank. With only one, quote the clause, asides and all."""
        has_one_blank = len(clause.blanks) == 1
        words = clause.text if has_one_blank else clause.blanks[len(self.answers)].words
        self.session.say(
            tr("{words}: type the number, or no to skip it.", words=quote(words.rstrip(",.")))
        )
        self.session.question = Question(
            {"no": self.decline, "": self.decline},
            take_number=self.take_answer,
            on_abandon=self.finish_without_asking,
        )

    def take_answer(self, line: str) -> Work:
        """Fill the blank with the player's line, and go on. If it is no number, ask again."""
        if gives_number(line):
            self.answers.append(line)
        else:
            message = tr("{word} is not a number", word=quoted(line))
            self.session.report_error(CalcError(message, write_it_like("12, -2.5, 1e-3")))
        yield from self.go_on()

    def decline(self) -> Work:
        """Skip the clause that was asked about, and go on."""
        self.leave_to_player()
        yield from self.go_on()

    def finish_without_asking(self) -> Work:
        """Press the clauses that need no answer, as the player has gone on to something else."""
        self.may_ask = False
        yield from self.go_on()

    # Reporting.

    def report(self) -> None:
        """Print what was set, what was left alone, and which registers are still to be filled."""
        session = self.session
        if self.filled:
            values = [self.describe_register(index) for index in dict.fromkeys(self.filled)]
            session.say(tr("Set: {values}.", values=", ".join(values)))
        for index in dict.fromkeys(self.filled):
            if self.filled.count(index) > 1:
                session.warn(tr("R{index:X} is filled more than once", index=index))
        self.report_switch()
        for text in self.setup.other_lines[:MAX_OTHER_LINES]:
            session.say(tr("Not taken for the set-up: {line}", line=quote(text)))
        if more := len(self.setup.other_lines[MAX_OTHER_LINES:]):
            session.say(tr("Other lines with stores: {count}.", count=more))
        session.status.show_empty_registers(ignoring=self.filled)

    def describe_register(self, index: int) -> str:
        """Return a register and its value, like "R1 = 12"."""
        calc = self.session.calc
        index %= calc.model.registers  # on a B3-34, RE is R0
        title = register_title(f"R{index:X}", calc.program)
        return f"{title} = {format_short(calc.state.registers[index])}"

    def report_switch(self) -> None:
        """Print where the switch was put, or else what the set-up says of it."""
        if self.setup.angle:
            self.session.say(angle_position_text(self.setup.angle))
            return
        for line in self.setup.lines:
            if line.switch_text:
                self.session.say(tr("Not read: {clause}", clause=quote(line.switch_text)))


def gives_number(line: str) -> bool:
    """Return whether a line of keys does nothing but give a number, like `0.5` or `1 ENTER 3 /`."""
    has_remark = any(sign in line for sign in (";", "#", "//"))  # it would cut off the store
    if has_remark or not is_calculation(line):
        return False
    return bool(parse_keys(line)) and not uses_earlier_stack(line)


def quote(text: str) -> str:
    return quoted(text, limit=MAX_QUOTED_LINE)
