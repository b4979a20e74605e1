"""What a verification of a game found, as figures for JSON and as rows of text."""

from ..batch.runner import MOST_HANGS
from ..comparing.report import Report, commands_for, mismatch_rows
from ..games.protocol import GameProtocol
from ..language import tr
from ..output import duration
from .guessing import GuessingProof
from .pairs import Job
from .progress import fingerprint
from .scoring import ScoringProof
from .sittings import Mismatch
from .variety import Variety


def codemaker_report(words: list[str], job: Job, result: ScoringProof) -> Report:
    tally, protocol = result.tally, job.protocol
    everything, mean = protocol.game.size**2, tally.steps / tally.pairs
    figures: dict[str, object] = {
        "pairs": tally.pairs,
        "mismatches": tally.mismatches + result.failed_games,
        "exhaustive": tally.pairs == everything,
        "engine": job.engine.name,
        "games": result.games,
        "failed_games": result.failed_games,
        "mean_instructions": round(mean, 2),
        "most_instructions": tally.most_steps,
        "seconds": round(result.seconds, 1),
    }
    seconds = job.seconds_on_device()
    figures["device_seconds"] = round(seconds, 1)
    if result.variety:
        figures["secrets"] = result.variety._asdict()
    covered: str = tr("all {count:,}", count=everything)
    if tally.pairs < everything:
        values = {"count": tally.pairs, "total": everything, "secrets": tally.secrets}
        covered = tr("{count:,} of {total:,}, with {secrets:secret|secrets}", **values)
        covered += " " + tr("(seed {seed})", seed=job.seed)
    repeats = tr("{share:.0%} of them have a repeated colour", share=tally.repeats / tally.pairs)
    rows: list[tuple[str, object]] = [(tr("pairs"), covered), ("", repeats)]
    if tally.hangs >= MOST_HANGS:
        rows.append(("", tr("stopped short: the program fails to answer")))
    games = tr("{count}, with invalid guesses", count=result.games)
    effort = tr("{mean:.1f} a guess on average, {most} at most", mean=mean, most=tally.most_steps)
    values = {"pairs": tally.mismatches, "games": result.failed_games}
    rows += [
        (tr("whole games"), games if protocol.refuses else result.games),
        *variety_rows(result.variety),
        (tr("instructions"), effort),
        (tr("on the device"), tr("{times} a move", times=duration(seconds))),
        (tr("engine"), f"{job.engine.name}, {duration(result.seconds)}"),
        (tr("mismatches"), tr("{pairs:,} in pairs, {games} in whole games", **values)),
    ]
    if result.fails_only_on_invalid:
        rows.append(("", tr("only invalid guesses fail; --no-input-check leaves them out")))
    if protocol.right(protocol.game.win, 1) is None:
        rows.append(("", tr("a win may show anything; --win says what it must show")))
    if tally.mismatches >= 0.9 * tally.pairs:
        doubt = tr("almost all pairs fail: the keys or the template are the likely cause")
        rows.append(("", doubt))
    return concluded(words, protocol, Report(figures, rows), result.mismatch)


def variety_rows(variety: Variety | None) -> list[tuple[str, object]]:
    if variety is None:
        return []
    codes = tr(
        "{different} different from {seeds} seeds; chance gives {by_chance:.0f}",
        **variety._asdict(),
    )
    places = tr("each colour in each place {rarest} to {commonest} times", **variety._asdict())
    return [(tr("secrets"), codes), ("", places)]


def breaker_report(words: list[str], protocol: GameProtocol, record: GuessingProof) -> Report:
    won, worst = record.lengths.total(), max(record.lengths, default=0)
    mean = sum(length * count for length, count in record.lengths.items()) / max(won, 1)
    steps, seconds = record.steps / record.moves, record.seconds / record.moves
    by_length = [record.lengths[length] for length in range(1, worst + 1)]
    figures: dict[str, object] = {
        "pairs": record.moves - won,
        "mismatches": record.lost,
        "exhaustive": True,
        "engine": "plain",
        "games": protocol.game.size,
        "mean": round(mean, 4),
        "worst": worst,
        "by_length": by_length,
        "most_instructions": record.most_steps,
        "mean_instructions": round(steps, 2),
        "device_seconds": round(seconds, 1),
    }
    rows: list[tuple[str, object]] = [
        (tr("games won"), tr("{count:,} of {total:,}", count=won, total=protocol.game.size)),
        (tr("guesses"), tr("{mean:.3f} on average, {worst} at worst", mean=mean, worst=worst)),
        (tr("by length"), " ".join(map(str, by_length))),
        (
            tr("instructions"),
            tr("{mean:.1f} a move on average, {most} at most", mean=steps, most=record.most_steps),
        ),
        (tr("on the device"), tr("{times} a move", times=duration(seconds))),
    ]
    return concluded(words, protocol, Report(figures, rows), record.mismatch)


def concluded(
    words: list[str], protocol: GameProtocol, body: Report, mismatch: Mismatch | None
) -> Report:
    code, game = protocol.program.code, protocol.game
    figures = body.figures | {"game": game.name, "sha256": fingerprint(code)}
    values = {"name": words[0], "count": len(code), "game": game.name, "digits": game.digits}
    title = tr("{name}, {count:step|steps}, as {game} with digits {digits}", **values)
    rows = [(tr("program"), title), ("sha256", figures["sha256"]), *body.rows]
    if mismatch:
        commands = commands_for(words, protocol.program, mismatch.keys, mismatch.seed)
        figures["mismatch"] = mismatch._asdict() | commands
        pair = tr("secret {secret}, guess {guess}", secret=mismatch.secret, guess=mismatch.guess)
        rows += mismatch_rows(pair, mismatch.expected, mismatch.actual, commands)
    return Report(figures, rows)
