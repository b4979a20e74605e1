"""All the dialogues that a comparison could play, as streams of turns (see dialogues.py)."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count, islice

from .chance import DEFAULT_DRAW_SEED, Draws, first_draw_seed
from .dialogues import Dialogue, Turn, make_turn
from .inputs import Case, Inputs
from .references import Referee
from .sampling import MovePicker
from .values import BloomFilter

MAX_OPENINGS = 2_000  # a larger sample uses these openings again
TRIES_PER_DIALOGUE = 4  # the most tries for each dialogue wanted, since repeats are dropped


@dataclass(frozen=True)
class DialogueSpace:
    """All the dialogues that a comparison could play. It yields them as streams of turns."""

    opening_inputs: Inputs
    move_inputs: Inputs | None = None
    max_moves: int = 0
    # Calls the Python reference with an opening and any draws. None if the reference is a program.
    start_referee: Callable[[Case, Draws | None], Referee] | None = None
    reference_sees_draws: bool = False
    has_many_seeds: bool = False  # each sampled dialogue gets its own seed for the random key

    @property
    def has_endings(self) -> bool:
        """Whether there are moves, and a reference generator that says when a game is over."""
        return self.start_referee is not None and self.max_moves > 0

    @property
    def pair_count(self) -> int | None:
        """How many ordered pairs of cases there are; None if there are moves or many seeds."""
        if self.max_moves or self.has_many_seeds:
            return None
        return self.opening_inputs.case_count**2

    def upper_bound(self, max_moves: int) -> int:
        """Return how many dialogues of `max_moves` moves there would be if no game ended early."""
        choices_per_move = self.move_inputs.case_count if self.move_inputs else 1
        return int(self.opening_inputs.case_count * choices_per_move**max_moves)

    def count_up_to(self, limit: int, draw_seed: int | None = None) -> int | None:
        """Return the exact number of dialogues on one seed, or None if there are more than `limit`.

        If a reference generator can end games early, they are counted by playing it, unless the
        openings and first moves alone make more than `limit`: that gives None at once.
        """
        if not self.has_endings:
            total = self.upper_bound(self.max_moves)
            return total if total <= limit else None
        if self.upper_bound(max_moves=1) > limit:
            return None
        assert self.move_inputs
        choices_per_move = self.move_inputs.case_count
        total = 0
        # The last move need not be played: each choice of it makes one dialogue, whatever follows.
        for turn in self.all_turns(self.max_moves - 1, draw_seed):
            if turn.is_last:
                total += 1 if turn.is_ending else choices_per_move
                if total > limit:
                    return None
        return total

    def referee_after(self, dialogue: Dialogue) -> Referee | None:
        """Run the Python reference afresh through the dialogue, and return that run's Referee.

        Return None if the reference is a program.
        """
        if self.start_referee is None:
            return None
        draws = self.new_draws(dialogue)
        if draws:  # the earlier games matter only for the draws that they have taken
            for game in dialogue.earlier_games:
                self.start_referee(game.opening, draws).play(*game.moves)
        referee = self.start_referee(dialogue.opening, draws)
        referee.play(*dialogue.moves)
        return referee

    def new_draws(self, dialogue: Dialogue) -> Draws | None:
        """Return the dialogue's draws from the first on, or None if the reference sees none."""
        return Draws(dialogue.seed or DEFAULT_DRAW_SEED) if self.reference_sees_draws else None

    def all_turns(self, max_moves: int, draw_seed: int | None = None) -> Iterator[Turn]:
        """Yield the turns of every dialogue of up to `max_moves` moves, depth first.

        A turn that several dialogues have in common is yielded once. All the dialogues have
        `draw_seed` as their seed.
        """
        moves = list(self.move_inputs.every_case()) if self.move_inputs and max_moves else []
        for opening in self.opening_inputs.every_case():
            yield from self.turns_of_tree(Dialogue(opening, seed=draw_seed), moves, max_moves)

    def turns_of_tree(self, root: Dialogue, moves: list[Case], max_moves: int) -> Iterator[Turn]:
        """Yield the turns of every dialogue that `moves` make from one opening, depth first."""
        unvisited = [root]
        while unvisited:
            dialogue = unvisited.pop()
            referee = self.referee_after(dialogue)
            turn = make_turn(dialogue, referee, max_moves)
            yield turn
            while not turn.is_last:  # the running referee goes on with the first move
                unvisited += [dialogue.with_move(move) for move in reversed(moves[1:])]
                dialogue = dialogue.with_move(moves[0])
                if referee:
                    referee.play(moves[0])
                turn = make_turn(dialogue, referee, max_moves)
                yield turn

    def turns_of(self, dialogue: Dialogue) -> Iterator[Turn]:
        """Yield the turns of one dialogue, from the opening of its earliest game on.

        A game's moves after its end are left out. If a generator does not end one of the earlier
        games, the dialogue stops there.
        """
        draws = self.new_draws(dialogue)
        earlier_games: tuple[Dialogue, ...] = ()
        for number, game in enumerate(dialogue.games):
            start = Dialogue(game.opening, (), dialogue.seed, earlier_games)
            *turns, last_turn = self.turns_of_game(start, game.moves, draws)
            yield from turns
            has_next_game = number < len(dialogue.earlier_games)
            if not has_next_game or not self.can_be_followed(last_turn):
                yield last_turn
                return
            yield last_turn._replace(is_last=False)
            earlier_games = last_turn.dialogue.games

    def turns_of_game(
        self, start: Dialogue, moves: tuple[Case, ...], draws: Draws | None
    ) -> list[Turn]:
        """Return the turns of one game: its opening, and these moves up to the game's end."""
        referee = self.start_referee(start.opening, draws) if self.start_referee else None
        turns = [make_turn(start, referee, len(moves))]
        for move in moves:
            if turns[-1].is_last:
                break
            if referee:
                referee.play(move)
            turns.append(make_turn(turns[-1].dialogue.with_move(move), referee, len(moves)))
        return turns

    def can_be_followed(self, last_turn: Turn) -> bool:
        """Return whether a new game may start after a dialogue's last turn.

        It may if the reference has ended the game, or if games have no endings.
        """
        return last_turn.is_ending or not self.has_endings

    def sample_turns(self, limit: int, seed: int) -> Iterator[Turn]:
        """Yield the turns of up to `limit` distinct dialogues, chosen at random by `seed`.

        If there are no moves, each dialogue is one turn, and the edge cases come first.
        """
        if self.max_moves:
            for dialogue in self.random_dialogues(limit, seed):
                yield from self.turns_of(dialogue)
        elif self.has_many_seeds:
            for dialogue in islice(self.endless_openings(limit, seed), limit):
                yield from self.turns_of(dialogue)
        else:
            for opening in self.opening_inputs.cases(limit, seed):
                referee = self.start_referee(opening, None) if self.start_referee else None
                yield make_turn(Dialogue(opening), referee, max_moves=0)

    def endless_openings(self, limit: int, seed: int) -> Iterator[Dialogue]:
        """Go round a sample of up to `limit` openings for ever, yielding each as a dialogue.

        With `has_many_seeds`, each gets the next seed after the sample's first.
        """
        draw_seeds = count(first_draw_seed(seed) + 1)
        while True:
            for opening in self.opening_inputs.cases(limit, seed):
                yield Dialogue(opening, seed=next(draw_seeds) if self.has_many_seeds else None)

    def random_dialogues(self, limit: int, seed: int) -> Iterator[Dialogue]:
        """Return an iterator over at most `limit` random dialogues with moves, all distinct."""
        picker = self.move_picker(random.Random(seed))
        openings = self.endless_openings(min(limit, MAX_OPENINGS), seed)
        dialogues = map(picker.play_out, openings)
        if self.has_many_seeds:
            return islice(dialogues, limit)  # their seeds make them distinct
        limit = min(limit, self.upper_bound(self.max_moves))
        tries = islice(dialogues, TRIES_PER_DIALOGUE * limit)
        return islice(filter(BloomFilter().add_if_new, tries), limit)

    def move_picker(self, rng: random.Random) -> MovePicker:
        """Return a MovePicker that plays this space's games at random. There must be moves."""
        assert self.move_inputs
        return MovePicker(self.move_inputs, self.max_moves, self.referee_after, rng)
