"""One round at the calculator: moves become keys, and displays become rows of the board.

Nothing here scores a guess. Every pin comes from the calculator's display, or from the player.
"""

import random
import re
from collections.abc import Callable

from ..asm.reader import read_program
from ..errors import CalcError, quoted
from ..files import bundled
from ..logika.rules import Answer, Game
from ..machine.display import short
from ..machine.instructions import STOP
from ..machine.number import exponent_of
from ..machine.state import State
from ..workbench.debugger import Debugger
from ..workbench.profiler import next_opcode
from . import coach
from .board import Line, board, pegs
from .language import Language
from .record import Round, Row

DISPLAY = "bold #5fff5f bg:#002000"


def check_start(game: Game, secret: str | None, seed: str | None, tr: Language) -> None:
    if secret is not None and (fault := game.fault(secret)):
        raise CalcError(f"{quoted(secret)}: {tr(fault, **game.facts)}")
    if seed is not None and not re.fullmatch(r"(?=.*[1-9])[0-9]{1,20}([.,][0-9]{1,7})?", seed):
        raise CalcError(f"{quoted(seed)} is not a seed; give a number above 1, like 1984")


class Table:
    def __init__(
        self, calc: Debugger, round: Round, tr: Language, say: Callable[[Line | str], None]
    ) -> None:
        self.calc, self.round, self.tr, self.say = calc, round, tr, say
        self.drawn = len(round.rows)  # rows that the player has been told about

    def begin(self, secret: str | None = None, seed: str | None = None) -> None:
        """Load the program and hide a secret. An empty `secret` is one that a player will type."""
        round, game = self.round, self.round.game
        self.calc.breakpoints, self.calc.watches = [], []
        self.calc.load(read_program(bundled()[round.name]))
        if round.calculator_breaks:
            self.start("RTN RS")
            self.ask()
        elif seed is not None and "random" in self.calc.program.labels:
            self.start(f"{seed} GTO {self.calc.program.labels['random']} RS")
            registers, names = self.calc.state.registers, self.calc.program.registers
            weights = [registers[names[f"peg{place + 1}"]] for place in range(game.pegs)]
            round.secret = "".join(str(9 + exponent_of(weight)) for weight in weights)
        elif secret != "":
            self.hide(secret or game.draw(random.Random(seed)))

    def hide(self, secret: str) -> None:
        self.round.secret = secret
        self.start(f"{secret} RTN RS", shown=f"{'•' * len(secret)} RTN RS")

    def start(self, keys: str, shown: str = "") -> None:
        self.calc.press_unwatched(keys)  # or a trace would tell the secret
        self.show_keys(shown or keys)
        self.round.phase, self.round.ready = "playing", self.calc.state.pc

    def show_keys(self, keys: str) -> None:
        self.say([("", f"{self.tr('keys')}  {keys:22} "), (DISPLAY, f"[{self.calc.display:13}]")])

    def is_move(self, line: str) -> bool:
        """Digits alone are a move, unless the calculator is waiting for one of them."""
        m = self.calc.state
        numeric = all(char.isnumeric() or char in " \t.,-" for char in line)
        keys = line in (".", ",") or (line == "-" and not self.round.calculator_breaks)
        return numeric and not keys and not (m.prefix or m.pending or m.programming)

    def move(self, line: str) -> None:
        round, tr = self.round, self.tr
        code = re.sub(r"[\s,]", "", line)
        if round.phase in ("won", "lost"):
            self.say(tr("This game is over. Type new for another, or review to look back."))
        elif round.calculator_breaks:
            if answer := self.read_answer(line):
                self.answer(answer)
        elif fault := round.game.fault(code):
            self.say(tr(fault, **round.game.facts))
        elif round.phase == "hiding":
            self.hide(code)
        else:
            self.press(f"{code} RS")

    def press(self, keys: str) -> None:
        """Other keys may have been pressed since the last move, so first undo what they left."""
        m = self.calc.state
        if m.pc != self.round.ready:
            keys = f"GTO {self.round.ready:02X} {keys}"
        elif m.typed:
            keys = f"CX {keys}"
        self.calc.press(keys)
        self.show_keys(keys)

    def observe(self, before: State) -> None:
        """Called after every instruction, so a move counts however its keys were pressed."""
        round, m = self.round, self.calc.state
        if round.phase != "playing":
            return
        if before.pc == round.ready and round.calculator_breaks:
            round.pins = list(round.game.answer(f"{short(before.y)} {short(before.x)}") or [])
        elif before.pc == round.ready:
            round.guess = short(before.x).zfill(round.game.pegs)
        if next_opcode(before) != STOP or round.game.fault(round.guess):
            return
        shown = short(m.x)
        won = re.fullmatch("-[0-9]+", shown)
        if round.calculator_breaks:
            answer = Answer(*round.pins) if round.pins else None
        else:
            answer = round.game.win if won else round.game.answer(shown + ".0" * ("." not in shown))
        if answer:
            round.rows.append(Row(round.guess, *answer, m.steps))
            round.guess, round.pins = shown if round.calculator_breaks else "", []
            round.phase = "won" if won and not self.conflict() else "playing"

    def rewind(self) -> None:
        """Take away the rows that the debugger has stepped back over."""
        round = self.round
        while round.rows and round.rows[-1].time > self.calc.state.steps:
            row = round.rows.pop()
            round.guess, round.pins, round.phase = row.guess, list(row.answer), "playing"
        self.drawn = len(round.rows)

    def report(self, coaching: bool) -> bool:
        """Tell the player about new rows. Returns whether they won the round."""
        round, tr = self.round, self.tr
        if self.drawn == len(round.rows):
            return False
        self.draw()
        if round.phase == "won":
            phrase = "You broke the code! Guesses: {count}."
            if round.calculator_breaks:
                phrase = "The calculator broke your code. Guesses: {count}."
            self.say([("bold", tr(phrase, count=len(round.rows)))])
        elif round.calculator_breaks:
            self.ask()
        elif coaching:
            for line in coach.warning(round, tr):
                self.say(line)
        return round.phase == "won"

    def draw(self) -> None:
        self.drawn = len(self.round.rows)
        for line in board(self.round):
            self.say(line)

    def give_up(self) -> None:
        self.round.phase = "lost"
        if self.round.secret:
            self.say([("", self.tr("The code was") + " "), *pegs(self.round.secret)])
        else:
            self.say(self.tr("The game is abandoned."))

    # When the calculator breaks the player's code.

    def ask(self) -> None:
        round, tr, last = self.round, self.tr, len(self.round.rows)
        round.guess = round.guess or short(self.calc.state.x)
        if rows := self.conflict():
            self.say([("bold", tr("No code fits these rows together: {rows}.", rows=rows))])
            self.say(tr("Correct one: fix {row} 2.1 sets the answer in row {row}.", row=last))
        elif not round.game.fault(round.guess):
            question = tr("Blacks and whites?")
            self.say([("", f"{last + 1:3}  "), *pegs(round.guess), ("", f"  {question}")])

    def conflict(self) -> str:
        """The rows of the player's answers that no code fits, if there are any."""
        if self.round.calculator_breaks and self.round.rows:
            return coach.conflicting_rows(self.round, self.round.history)
        return ""

    def read_answer(self, text: str) -> Answer | None:
        answer = self.round.game.answer(text)
        if answer is None:
            self.say(self.tr("No guess earns that. Type blacks.whites (2.1, 0.0) or a row (110)."))
        return answer

    def answer(self, answer: Answer) -> None:
        round = self.round
        if self.conflict():
            self.fix(len(round.rows), answer)
        elif coach.conflicting_rows(round, [*round.history, (round.guess, answer)]):
            round.rows.append(Row(round.guess, *answer, self.calc.state.steps))  # but never keyed
        else:
            self.press(f"{answer.blacks} ENTER {answer.whites} RS")

    def fix(self, number: int, answer: Answer) -> None:
        """Start the program again, and repeat the answers for as long as it repeats its guesses."""
        round = self.round
        answers = dict(round.history) | {round.rows[number - 1].guess: answer}
        round.rows, self.drawn = [], 0
        self.calc.load(self.calc.program)
        self.start("RTN RS")
        round.guess = short(self.calc.state.x)
        while round.phase == "playing" and round.guess in answers and not self.conflict():
            self.answer(answers.pop(round.guess))
