"""A codebreaker program against every secret."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from ..calculator import Calculator
from ..games.protocol import BREAKER_KEYS, GameProtocol, answer_keys, shown, shown_text
from ..language import tr
from ..logika.rules import Answer, score
from ..workbench.profiler import Profiler, device_seconds
from .sittings import Mismatch

PATIENCE = 40  # guesses


@dataclass
class GuessingProof:
    lengths: Counter[int] = field(default_factory=Counter)  # of the games won
    lost: int = 0
    moves: int = 0
    steps: int = 0  # these two count a move once for each secret that leads to it
    seconds: float = 0.0
    most_steps: int = 0
    mismatch: Mismatch | None = None


def verify_breaker(
    protocol: GameProtocol, on_win: Callable[[], object] = lambda: None
) -> GuessingProof:
    """Secrets that have given the same answers so far share one calculator, copied as they part."""
    game, record = protocol.game, GuessingProof()

    def play(before: Calculator, pressed: list[str], secrets: list[str], won: bool) -> None:
        calc = Calculator(seed=0, max_steps=protocol.max_steps)
        calc.return_to(before.state)
        calc.observers.extend([profiler := Profiler(), *protocol.observers])
        text, guesses = shown_text(shown(calc, pressed[-1])), len(pressed) - 1
        record.moves += len(secrets)
        program = protocol.program
        record.steps += len(secrets) * profiler.paths.total()
        record.seconds += len(secrets) * device_seconds(profiler.paths, program.code, program.model)
        record.most_steps = max(record.most_steps, calc.state.steps - before.state.steps)
        guess = text.zfill(game.pegs)
        if won and text == f"-{guesses}":
            record.lengths[guesses] += 1
            on_win()
        elif won or game.fault(guess) or guesses == PATIENCE:
            record.lost += len(secrets)
            expected = (
                f"-{guesses}"
                if won
                else tr("a code, and a win within {count} guesses", count=PATIENCE)
            )
            mismatch = Mismatch(
                secrets[0],
                tr("number {count}", count=guesses + 1),
                expected,
                text,
                "  ".join(pressed),
            )
            record.mismatch = record.mismatch or mismatch
        else:
            parts: defaultdict[Answer, list[str]] = defaultdict(list)
            for secret in secrets:
                parts[score(secret, guess)].append(secret)
            for answer, part in parts.items():
                play(calc, [*pressed, answer_keys(answer)], part, answer == game.win)

    play(protocol.calculator(), [BREAKER_KEYS], list(game.codes()), won=False)
    return record
