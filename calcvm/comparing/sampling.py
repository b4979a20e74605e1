"""Picking the moves of a random dialogue, so that a sample has long games, endings and repeats."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from .dialogues import Dialogue
from .inputs import Case, Inputs
from .references import Referee
from .values import ExactNumber, edge_values, is_among

BLIND_SHARE = 1 / 3  # of dialogues, which take the first move picked at each turn
MOVE_CHOICES = 8  # the other dialogues take the best of this many moves

# Each choice after the first replays the reference from the opening. These two limits keep the
# time of a long dialogue in step with its moves.
REPLAYS_PER_MOVE = 32  # each move allows so many more to be replayed: enough for 8 turns
MAX_DEPTH_FOR_VARIETY = 16  # after so many moves, none is replaced just to change the display

# A program may wrongly remember what was typed before, and the opening may be the game's secret.
REPEAT_OPENING_SHARE = 0.15  # of moves, which repeat the whole opening
REPEAT_MOVE_SHARE = 0.1  # of moves, which repeat an earlier move: half of them the latest
REPEAT_LAST_GAME_SHARE = 0.2  # of the other moves in a later game, which repeat a line of the last


def remembered_line(game: Dialogue, rng: random.Random) -> Case:
    """Return the inputs of one of a game's lines: its opening, its last line, or any."""
    lines = (game.opening, *game.moves)
    return rng.choice([lines[0], lines[-1], rng.choice(lines)])


class TriedMove(NamedTuple):
    """A dialogue that ends in a move on trial, and how well that move serves the sample."""

    dialogue: Dialogue
    referee: Referee
    is_on_schedule: bool  # it ends the game if, and only if, the game is meant to end by now
    is_varied: bool  # it changes the display, or that is no longer sought


@dataclass
class MovePicker:
    """Plays games with random moves. A reference generator, if there is one, steers them."""

    move_inputs: Inputs
    max_moves: int
    referee_after: Callable[[Dialogue], Referee | None]  # None if the reference is a program
    rng: random.Random
    replays_left: int = 0  # how many moves the reference may still replay in this dialogue

    def play_out(self, dialogue: Dialogue) -> Dialogue:
        """Return the dialogue with random moves added, up to the game's end or the limit on moves.

        With a Python reference, most dialogues take the best of several random moves at each turn,
        so that games end at varied turns and the display keeps changing. The others take the first.
        """
        choices = 1 if self.rng.random() < BLIND_SHARE else MOVE_CHOICES
        # About half of the dialogues aim to end at the last move allowed.
        target_length = min(self.rng.randint(1, 2 * self.max_moves), self.max_moves)
        referee = self.referee_after(dialogue)
        self.replays_left = 0
        for _ in range(self.max_moves):
            if referee is None:
                dialogue = dialogue.with_move(self.random_move(dialogue))
            elif referee.is_over:
                break
            else:
                self.replays_left += REPLAYS_PER_MOVE
                dialogue, referee = self.add_best_move(dialogue, referee, choices, target_length)
        return dialogue

    def add_best_move(
        self, dialogue: Dialogue, referee: Referee, choices: int, target_length: int
    ) -> tuple[Dialogue, Referee]:
        """Try up to `choices` random moves; return the best longer dialogue and its referee.

        What counts most is that the game ends at `target_length` moves, and no sooner. A change in
        the expected display breaks ties, unless the reference has raised an error, which is the
        easy way to end a game. The first move tried uses up the given `referee`.
        """
        length = len(dialogue.moves) + 1
        should_end = length >= target_length
        shown_before = referee.expected
        tried: dict[Case, TriedMove] = {}
        for _ in range(choices):
            move = self.random_move(dialogue)
            if move in tried:
                continue
            longer = dialogue.with_move(move)
            if not tried:
                referee.play(move)
            elif self.replays_left >= length:
                referee = self.replay(longer)
            else:
                break
            is_on_schedule = referee.is_over == should_end
            changes_display = referee.expected != shown_before and not referee.error
            is_varied = changes_display or length > MAX_DEPTH_FOR_VARIETY
            if is_on_schedule and is_varied:
                return longer, referee
            tried[move] = TriedMove(longer, referee, is_on_schedule, is_varied)
        best = max(tried.values(), key=attrgetter("is_on_schedule", "is_varied"))
        return best.dialogue, best.referee

    def replay(self, dialogue: Dialogue) -> Referee:
        """Return a fresh referee that has played the dialogue, and charge it to `replays_left`."""
        self.replays_left -= len(dialogue.moves)
        referee = self.referee_after(dialogue)
        assert referee
        return referee

    def random_move(self, dialogue: Dialogue) -> Case:
        """Return a random move to follow the dialogue: a fresh one, or a repeat of some line."""
        roll = self.rng.random()
        if roll < REPEAT_OPENING_SHARE:
            if self.move_inputs.has_case(dialogue.opening):
                return dialogue.opening
        elif roll < REPEAT_OPENING_SHARE + REPEAT_MOVE_SHARE and dialogue.moves:
            return self.rng.choice([dialogue.moves[-1], self.rng.choice(dialogue.moves)])
        if dialogue.earlier_games and self.rng.random() < REPEAT_LAST_GAME_SHARE:
            line = remembered_line(dialogue.earlier_games[-1], self.rng)
            if self.move_inputs.has_case(line):
                return line
        return self.fresh_move(dialogue.opening)

    def fresh_move(self, opening: Case) -> Case:
        """Return a random move that favours edge values and the opening's numbers."""
        move = list(self.move_inputs.random_case(self.rng))
        for index, values in enumerate(self.move_inputs.values.values()):
            from_opening = [number for number in opening if is_among(number, values)]
            # Half of the time the pool is empty, and the value that was picked above stays.
            pool = self.rng.choice([[], [], self.move_edge_values[index], from_opening])
            if pool:
                move[index] = self.rng.choice(pool)
        return tuple(move)

    @cached_property
    def move_edge_values(self) -> list[list[ExactNumber]]:
        """A list of edge values for each of a move's inputs."""
        return [edge_values(values) for values in self.move_inputs.values.values()]
