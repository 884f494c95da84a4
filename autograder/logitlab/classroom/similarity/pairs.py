"""Score how alike two answers to one question are, where 1 is well above what chance gives.

A shared run counts for more the fewer students have it. A pair's sum is then set against what is
usual for this question in this class, since some questions leave little room to differ.

That alone would let a copy hide by being common. So a long likeness counts however many students
have it, in the two cases where it does not arise by chance: in prose, and with the published
answer.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cache
from typing import NamedTuple

from logitlab.classroom.similarity.candidates import (
    Pair,
    neighbours_in_order,
    pairs_among,
    pairs_with_rare_runs,
)
from logitlab.classroom.similarity.rarity import Rarity
from logitlab.classroom.similarity.runs import Runs, runs_of

LEAD_THRESHOLD = 1.15  # the likeness that makes a lead
MAX_RING = 8  # so many students may be alike without changing what is usual
TIMES_USUAL = 3  # a likeness of 1 takes this many times the usual evidence
# The least evidence that gives a likeness of 1, in runs that only two students have.
LEAST_FOR_CODE, LEAST_FOR_PROSE = 40, 12
LONG_CODE, LONG_PROSE = 50, 22  # the same for `long_likeness`, in runs, whoever has them


class Task(NamedTuple):
    """One question, as the similarity check needs it."""

    name: str
    is_prose: bool
    published: str  # the model answer
    given: Runs  # the runs of the handout's own text, which never count


class Answers:
    """A class's answers to one question."""

    def __init__(self, task: Task, answers: Mapping[str, str]) -> None:
        own_runs = cache(lambda answer: runs_of(answer, task.is_prose) - task.given)
        self.task = task
        self.runs: dict[str, Runs] = {key: own_runs(answers[key]) for key in sorted(answers)}
        self.published: Runs = own_runs(task.published)
        self.least_evidence = LEAST_FOR_PROSE if task.is_prose else LEAST_FOR_CODE
        self._rarity = Rarity(self.runs.values(), self.published)

    def evidence(self, first: Runs, second: Runs) -> float:
        """Return how much two answers share, in units of a run that only two students have."""
        return _scaled_by_coverage(*self._rarity.weigh(first, second), self.task.is_prose)

    def like_published(self, key: str) -> float:
        """Return the likeness of this student's answer to the published one."""
        rare = self.evidence(self.runs[key], self.published) / self.least_evidence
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
        near = {pair: self._evidence(*pair) for pair in pairs_with_rare_runs(versions)}
        self._evidence_for_one = max(
            answers.least_evidence, TIMES_USUAL * _usual_evidence(near, len(versions))
        )
        self.candidates = set(near).union(*map(pairs_among, owners.values()))
        if self._is_prose:
            self.candidates.update(neighbours_in_order(versions))

    def likeness(self, one: str, other: str) -> float:
        """Return the likeness of two students' answers, or 0 if one has no answer.

        One rule scores every pair, so an exact copy is no special case.
        """
        if one not in self._runs or other not in self._runs:
            return 0
        rare: float = self._evidence(one, other) / self._evidence_for_one
        if not self._is_prose:  # students who work alone do write the same long code
            return rare
        return max(rare, long_likeness(self._runs[one], self._runs[other], is_prose=True))


def long_likeness(first: Runs, second: Runs, is_prose: bool) -> float:
    """Return a likeness from the number of shared runs alone, however common they are.

    Short likenesses are common and must not add up over questions, so they give 0.
    """
    evidence = _scaled_by_coverage(len(first & second), len(first), len(second), is_prose)
    likeness = evidence / (LONG_PROSE if is_prose else LONG_CODE)
    return likeness if likeness >= LEAD_THRESHOLD else 0


def _scaled_by_coverage(shared: float, first: float, second: float, is_prose: bool) -> float:
    """Return `shared`, scaled down by how little it covers of answers of these two sizes.

    Scattered idioms add up too, so what is shared counts in full only if it is all of both.
    """
    if not shared:
        return 0
    power = 1 if is_prose else 2  # one changed word breaks more runs than one changed line
    return shared * math.pow(shared / math.sqrt(first * second), power)


def _usual_evidence(evidence: Mapping[Pair, float], versions: int) -> float:
    """Return the evidence that an ordinary version has with its nearest other one.

    It is the highest that remains once the most alike are set aside: a quarter, or at least
    MAX_RING.
    """
    nearest: defaultdict[str, float] = defaultdict(float)
    for pair, amount in evidence.items():
        for key in pair:
            nearest[key] = max(nearest[key], amount)
    ranked = sorted(nearest.values(), reverse=True)
    return next(iter(ranked[max(MAX_RING, versions // 4) :]), 0.0)
