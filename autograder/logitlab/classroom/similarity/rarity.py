"""How much a shared run counts: 1 if only two students have it, falling to 0 if many do."""

import math
from collections import Counter
from collections.abc import Collection
from functools import cache

from logitlab.classroom.similarity.runs import Runs

LEAST_CROWD = 6  # a run counts for nothing only if at least this many students have it


class Rarity:
    """Weighs runs by how rare they are in a class's answers to one question."""

    def __init__(self, answers: Collection[Runs], published: Runs) -> None:
        self._size = len(answers)
        self._sharers = Counter(run for answer in answers for run in answer)  # students, by run
        # Students, by whole answer.
        self._owners = Counter(answer for answer in answers if answer and answer != published)
        self._answer_count = self._owners.total()
        self._sum_of_logs = sum(count * math.log(count) for count in self._owners.values())
        self._weights = cache(self._weights_for)
        self._cached_total_weight = cache(self._total_weight)

    def weigh(self, first: Runs, second: Runs) -> tuple[float, float, float]:
        """Return the summed weights of the runs that two answers share, and of each one's runs."""
        usual = self._usual_copies({first, second})
        shared = self._total_weight(first & second, usual)
        return (
            shared,
            self._cached_total_weight(first, usual),
            self._cached_total_weight(second, usual),
        )

    def _usual_copies(self, compared: set[Runs]) -> int:
        """Return how many students give the same answer as a typical student (a geometric mean).

        The two answers being `compared` are left out, so that no copy makes itself usual.
        """
        counts = [self._owners[answer] for answer in compared if answer in self._owners]
        others = self._answer_count - sum(counts)
        logs = self._sum_of_logs - sum(count * math.log(count) for count in counts)
        return int(round(math.exp(logs / others), 6)) if others else 1

    def _total_weight(self, runs: Runs, usual_copies: int) -> float:
        weights = self._weights(usual_copies)
        return math.fsum(weights[self._sharers[run]] for run in runs)

    def _weights_for(self, usual_copies: int) -> list[float]:
        """Return a run's weight for each number of students who may have it."""
        # The 10 keeps a run that most of a small class has from counting for nothing. Where the
        # class writes one of a few versions, a much smaller crowd is no surprise.
        crowd = max((self._size + 10) / usual_copies**2, LEAST_CROWD)
        return [
            max(math.log(crowd / max(sharers, 2)), 0) / math.log(crowd / 2)
            for sharers in range(self._size + 1)
        ]
