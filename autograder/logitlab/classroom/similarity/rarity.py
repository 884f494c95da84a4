"""What a run is worth in one class: 1 if two students have it, falling to 0 if a crowd has."""

import math
from collections import Counter
from collections.abc import Collection
from functools import cache

from logitlab.classroom.similarity.runs import Runs

LEAST_CROWD = 6


class Rarity:
    """Of the runs in a class's answers to one question."""

    def __init__(self, answers: Collection[Runs], published: Runs) -> None:
        self._size = len(answers)
        self._sharers = Counter(run for answer in answers for run in answer)
        self._owners = Counter(answer for answer in answers if answer and answer != published)
        self._owned = self._owners.total()
        self._sum_of_logs = sum(count * math.log(count) for count in self._owners.values())
        self._weights = cache(self._weights_for)
        self._whole = cache(self._weighed)

    def weighed(self, first: Runs, second: Runs) -> tuple[float, float, float]:
        """The worth of what two answers share, and of each of them."""
        usual = self._usual_owners({first, second})
        shared = self._weighed(first & second, usual)
        return shared, self._whole(first, usual), self._whole(second, usual)

    def _usual_owners(self, apart: set[Runs]) -> int:
        """How many students have the same answer as a typical one (a geometric mean).

        The answers that are being compared are left out, so that no copy makes itself usual.
        """
        counts = [self._owners[answer] for answer in apart if answer in self._owners]
        others = self._owned - sum(counts)
        logs = self._sum_of_logs - sum(count * math.log(count) for count in counts)
        return int(round(math.exp(logs / others), 6)) if others else 1

    def _weighed(self, runs: Runs, usual_owners: int) -> float:
        weights = self._weights(usual_owners)
        return math.fsum(weights[self._sharers[run]] for run in runs)

    def _weights_for(self, usual_owners: int) -> list[float]:
        """By the number of students who have a run."""
        # The 10 keeps a run that most of a small class has from counting for nothing. Where the
        # class writes one of a few versions, a much smaller crowd is no surprise.
        crowd = max((self._size + 10) / usual_owners**2, LEAST_CROWD)
        return [
            max(math.log(crowd / max(sharers, 2)), 0) / math.log(crowd / 2)
            for sharers in range(self._size + 1)
        ]
