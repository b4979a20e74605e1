"""Writes random game-like programs: stops, loops, subroutines, chance, ЕГГОГ and flashes."""

FLASH_REMARK = "; flash"  # ends each line whose frames a player is meant to see
VARIABLES = ["score", "pot", "3", "B"]  # two are named, and two are written by number
NUMBERS = ["0", "1", "2", "6", "10", "25", "100", "0.5", "-1", "1234", "1e50", "3e-60"]
OPERATORS = ["+", "+", "-", "-", "*", "*", "/", "MAX"]
FUNCTIONS = ["INT", "FRAC", "ABS", "SIGN", "x^2", "CHS", "SQRT", "1/x", "COS", "LN", "10^x", "NOT"]
TESTS = ["JZ", "JNZ", "JNEG", "JNONNEG"]
HOLDS = ["ENTER", "ENTER ENTER", "NOP", "NOP NOP"]
IDLE_STEPS = ["STO 6", "STO 6", "ABS", "SWAP SWAP"]  # R6 is never recalled
DECLARATIONS = [".reg score = 1", ".reg pot = 2", ".reg turn = 8", ".reg seed = 9"]


class RandomGame:
    """One random program, written as a beginner would: a statement to a line."""

    def __init__(self, rng):
        self.rng = rng
        self.label_count = 0
        self.expressions = []
        self.routines = {}
        self.directives = []
        self.is_in_loop = False

    def source(self):
        """Return the whole source: an opening, a round that may repeat, and the subroutines."""
        rng = self.rng
        opening = rng.choice(["STO score", "STO pot SWAP STO 3", "CX STO score", "STO seed"])
        lines = [opening + rng.choice(["", " CX STO turn", " 0 STO turn STO pot"])]
        body = self.statements(rng.randint(2, 4), depth=0)
        ending = rng.choice(["STOP", "STOP\nGTO round", "STOP\nSTO pot GTO round", "STOP\nGTO 00"])
        lines += ["round:", body, f"{self.answer()} {ending}", *self.routines.values()]
        return "\n".join([*DECLARATIONS, *self.directives, *lines])

    def label(self):
        self.label_count += 1
        return f"at{self.label_count}"

    def operand(self):
        if self.rng.random() < 0.35:
            return self.rng.choice(NUMBERS)
        return f"RCL {self.rng.choice([*VARIABLES, 'turn'])}"

    def expression(self):
        """Return code that pushes a number, and uses nothing that was on the stack."""
        rng = self.rng
        if self.expressions and rng.random() < 0.3:
            return rng.choice(self.expressions)
        words = [f"RCL {rng.choice(VARIABLES)}"]
        for _ in range(rng.choice([0, 1, 1, 2])):
            kind = rng.random()
            if kind < 0.6:
                words += [self.operand(), rng.choice(OPERATORS)]
            elif kind < 0.9:
                words.append(rng.choice(FUNCTIONS))
            else:
                words.append(rng.choice(["ENTER *", "ENTER 3 +", "x^2 LASTX +", "PI SWAP -"]))
        self.expressions.append(" ".join(words))
        return self.expressions[-1]

    def answer(self):
        """Return code that leaves a number in X, and sometimes another in Y."""
        return " ".join(self.expression() for _ in range(self.rng.choice([1, 1, 2])))

    def statements(self, count, depth):
        """Return some statements. Only the outer ones hold others."""
        makers = [self.assign, self.assign, self.flash, self.ask, self.draw, self.count_turn]
        makers += [self.refuse, self.end_game] if depth == 0 else []
        nesting = [self.branch, self.loop, self.call, self.call] if depth < 2 else []
        lines = []
        for _ in range(count):
            maker = self.rng.choice(makers + nesting)
            lines.append(maker(depth + 1) if maker in nesting else maker())
        return "\n".join(lines)

    def assign(self):
        variable = self.rng.choice([*VARIABLES, "5"])  # R5 is never recalled
        if self.rng.random() < 0.1:
            self.directives[:0] = [] if self.directives else [".array cells = C..D"]
            pointer = self.rng.choice(["12", "13"])
            access = self.rng.choice([f"KRCL 7 STO {variable}", f"{self.expression()} KSTO 7"])
            return f"CX {pointer} STO 7 {access}"
        reuse = self.rng.choice(["", "", f" RCL {variable} 2 * STO pot"])
        return f"{self.expression()} STO {variable}{reuse}"

    def flash(self):
        rng = self.rng
        recall = f"RCL {rng.choice([*VARIABLES, 'turn', 'A'])}"
        onward = self.label()
        shown = [
            f"{recall} {rng.choice(HOLDS)}",
            f"{recall} {recall} {recall}",
            f"{recall} CX",
            f"{recall} {rng.choice(['777', '1e10', '-5'])} {rng.choice(HOLDS)}",
            f"{recall} {' '.join(rng.choices(IDLE_STEPS, k=3))} CX",
            f"{recall} ABS {rng.choice(TESTS)} {onward} STO 6 {FLASH_REMARK}\n{onward}: CX",
        ]
        if rng.random() < 0.3:
            return f"{self.expression()}\n{rng.choice(HOLDS)} {FLASH_REMARK}"
        return f"{rng.choice(shown)} {FLASH_REMARK}"

    def ask(self):
        use = self.rng.choice(["STO pot", "STO 3", "+ STO score", "RCL score - STO B", "2 * STO 3"])
        return f"{self.answer()} STOP\n{use}"

    def draw(self):
        stir = self.rng.choice(["RCL seed ENTER RANDOM STO seed", "RCL 3 RCL pot RANDOM"])
        return f"{stir} 6 * INT 1 + STO {self.rng.choice(VARIABLES)}"

    def count_turn(self):
        return "RCL turn 1 + STO turn"

    def refuse(self):
        onward = self.label()
        error = self.rng.choice(["ERROR", "ERROR NOP", "ERROR STOP GTO round"])
        return f"{self.expression()} {self.rng.choice(TESTS)} {onward}\n{error}\n{onward}:"

    def end_game(self):
        over = self.label()
        self.routines[over] = f"{over}: {self.rng.choice(NUMBERS)} STOP"
        return f"{self.expression()} {self.rng.choice(TESTS)} {over}"

    def branch(self, depth):
        other, end = self.label(), self.label()
        test = f"{self.expression()} {self.rng.choice(TESTS)} {other}"
        then = self.rng.choice([self.statements(1, depth), ""])
        return f"{test}\n{then}\nGTO {end}\n{other}:\n{self.statements(1, depth)}\n{end}:"

    def loop(self, depth):
        if self.is_in_loop:
            return self.assign()
        self.is_in_loop = True
        body = self.statements(self.rng.randint(1, 2), depth=2)
        self.is_in_loop = False
        top = self.label()
        repeat = self.rng.choice([f"L0 {top}", f"RCL 0 1 - STO 0 JNZ {top}"])
        return f"CX 3 STO 0\n{top}:\n{body}\n{repeat}"

    def call(self, depth):
        name = self.rng.choice(["one", "two"])
        if name not in self.routines:
            self.routines[name] = f"{name}:\n{self.statements(self.rng.randint(1, 2), 2)}\nRTN"
        if name == "two" and self.rng.random() < 0.3:
            self.directives += [] if ".set RE = two" in self.directives else [".set RE = two"]
            return "KGSB E"
        return f"GSB {name}"
