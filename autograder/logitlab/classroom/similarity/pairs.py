"""How alike two answers to one question are, where 1 is well above what chance gives.

A shared run counts for more the fewer students have it. A pair's sum is then set against what is
usual for this question in this class, since some questions leave little room to differ.

That alone would let a copy hide by being common. So where nobody is so alike by chance, a long
likeness counts however many students have it: in prose, and with the published answer.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cache
from typing import NamedTuple

from logitlab.classroom.similarity.candidates import Pair, among, neighbours, with_rare_runs
from logitlab.classroom.similarity.rarity import Rarity
from logitlab.classroom.similarity.runs import Runs, runs_of

ENOUGH = 1.15  # for a lead
MAX_RING = 8  # so many students may be alike without changing what is usual
TIMES_USUAL = 3
LEAST_FOR_CODE, LEAST_FOR_PROSE = 40, 12  # in runs that only two students have
LONG_CODE, LONG_PROSE = 50, 22  # in runs, whoever has them


class Task(NamedTuple):
    name: str
    is_prose: bool
    published: str  # the model answer
    given: Runs  # of the handout's own text


class Answers:
    """A class's answers to one question."""

    def __init__(self, task: Task, answers: Mapping[str, str]) -> None:
        own_runs = cache(lambda answer: runs_of(answer, task.is_prose) - task.given)
        self.task = task
        self.runs: dict[str, Runs] = {key: own_runs(answers[key]) for key in sorted(answers)}
        self.published: Runs = own_runs(task.published)
        self.least = LEAST_FOR_PROSE if task.is_prose else LEAST_FOR_CODE
        self._rarity = Rarity(self.runs.values(), self.published)

    def evidence(self, first: Runs, second: Runs) -> float:
        """What two answers share, in runs that only two students have."""
        return _by_coverage(*self._rarity.weighed(first, second), self.task.is_prose)

    def like_published(self, key: str) -> float:
        """How like the published answer this student's is."""
        rare = self.evidence(self.runs[key], self.published) / self.least
        return max(rare, long_likeness(self.runs[key], self.published, self.task.is_prose))


class Pairs:
    """Classmates' answers to one question, compared with each other.

    What the `copiers` have from the published answer says nothing about any two of them.
    """

    def __init__(self, answers: Answers, copiers: Collection[str]) -> None:
        self._is_prose = answers.task.is_prose
        self._runs = answers.runs | {key: answers.runs[key] - answers.published for key in copiers}
        self._evidence = cache(lambda a, b: answers.evidence(self._runs[a], self._runs[b]))
        owners: defaultdict[Runs, list[str]] = defaultdict(list)
        for key, runs in self._runs.items():
            owners[runs].append(key)
        versions = {keys[0]: runs for runs, keys in owners.items()}  # the first stands for all
        near = {pair: self._evidence(*pair) for pair in with_rare_runs(versions)}
        self._bar = max(answers.least, TIMES_USUAL * _usual_evidence(near, len(versions)))
        self.candidates = set(near).union(*map(among, owners.values()))
        if self._is_prose:
            self.candidates.update(neighbours(versions))

    def likeness(self, one: str, other: str) -> float:
        """One rule for every pair, so an exact copy is no special case. 0 if one has no answer."""
        if one not in self._runs or other not in self._runs:
            return 0
        rare: float = self._evidence(one, other) / self._bar
        if not self._is_prose:  # students who work alone do write the same long code
            return rare
        return max(rare, long_likeness(self._runs[one], self._runs[other], is_prose=True))


def long_likeness(first: Runs, second: Runs, is_prose: bool) -> float:
    """By length alone. Short likenesses are common and must not add up, so they give 0."""
    evidence = _by_coverage(len(first & second), len(first), len(second), is_prose)
    likeness = evidence / (LONG_PROSE if is_prose else LONG_CODE)
    return likeness if likeness >= ENOUGH else 0


def _by_coverage(shared: float, first: float, second: float, is_prose: bool) -> float:
    """Scattered idioms add up too, so what is shared counts in full only if it is all of both."""
    if not shared:
        return 0
    power = 1 if is_prose else 2  # one changed word breaks more runs than one changed line
    return shared * math.pow(shared / math.sqrt(first * second), power)


def _usual_evidence(evidence: Mapping[Pair, float], versions: int) -> float:
    """How near a version is to the next, once the likest are set aside."""
    nearest: defaultdict[str, float] = defaultdict(float)
    for pair, amount in evidence.items():
        for key in pair:
            nearest[key] = max(nearest[key], amount)
    ranked = sorted(nearest.values(), reverse=True)
    return next(iter(ranked[max(MAX_RING, versions // 4) :]), 0.0)
