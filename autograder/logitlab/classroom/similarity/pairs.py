"""Which pairs of answers to one question are unusually alike.

A shared run counts for more the fewer students have it. A pair's sum is then set against what is
usual for this question in this class, since some questions leave little room to differ.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from logitlab.classroom.similarity.runs import runs_of

PUBLISHED = ""  # in place of a student's key

MAX_SHARERS = 12  # a run that more versions have proposes no pair, which keeps the work linear
CANDIDATES = 8  # for each version
MAX_RING = 8  # so many students may be alike without changing what is usual
TIMES_USUAL = 3
LEAST_FOR_CODE, LEAST_FOR_PROSE = 40, 12  # in runs that only two students have


class Task(NamedTuple):
    name: str
    is_prose: bool
    published: str  # the model answer
    given: frozenset[int]  # the runs of the handout's own text


def alike(task: Task, answers: Mapping[str, str]) -> dict[tuple[str, str], float]:
    """The likeness of pairs of students, where 1 is well above what chance gives."""
    own_runs = cache(lambda answer: frozenset(runs_of(answer, task.is_prose) - task.given))
    runs = {key: own_runs(answer) for key, answer in answers.items()}
    sharers = Counter(run for own in runs.values() for run in own)
    # The 10 keeps a run that most of a small class has from counting for nothing.
    size = len(answers) + 10
    weight = {run: math.log(size / max(n, 2)) / math.log(size / 2) for run, n in sharers.items()}

    def weighed(some: frozenset[int]) -> float:
        return math.fsum(weight.get(run, 1) for run in some)

    whole = cache(weighed)
    power = 1 if task.is_prose else 2  # one changed word breaks more runs than one changed line

    def evidence(first: frozenset[int], second: frozenset[int]) -> float:
        """Scattered idioms add up too, so the sum counts in full only if it is a whole answer."""
        shared = weighed(first & second)
        return shared and shared * (shared / math.sqrt(whole(first) * whole(second))) ** power

    least, model = LEAST_FOR_PROSE if task.is_prose else LEAST_FOR_CODE, own_runs(task.published)
    found = {(PUBLISHED, key): evidence(own, model) / least for key, own in runs.items()}
    # What two students both have from the published answer says nothing about the two.
    runs |= {key: runs[key] - model for (_, key), score in found.items() if score >= 1}
    owners: defaultdict[frozenset[int], list[str]] = defaultdict(list)
    for key, own in sorted(runs.items()):
        owners[own].append(key)
    versions = {keys[0]: own for own, keys in owners.items()}  # the first owner stands for all
    scores = {(a, b): evidence(versions[a], versions[b]) for a, b in _candidates(versions)}
    bar = max(least, TIMES_USUAL * _usual_likeness(scores, len(versions)))
    most = _most_owners([len(keys) for keys in owners.values() for _ in keys])
    for own, (first, *others) in owners.items():
        scores |= {
            (first, other): evidence(own, own) for other in others if len(others) + 1 <= most
        }
    return found | {pair: score / bar for pair, score in scores.items()}


def _candidates(versions: Mapping[str, frozenset[int]]) -> set[tuple[str, str]]:
    sharers = Counter(run for own in versions.values() for run in own)
    users: defaultdict[int, list[str]] = defaultdict(list)
    for key, own in versions.items():
        for run in own:
            if 1 < sharers[run] <= MAX_SHARERS:
                users[run].append(key)

    def partners(key: str) -> Iterator[str]:
        met = Counter(other for run in sorted(versions[key]) for other in users.get(run, ()))
        return (other for other, _ in met.most_common(CANDIDATES + 1) if other != key)

    return {(min(a, b), max(a, b)) for a in versions for b in partners(a)}


def _usual_likeness(scores: Mapping[tuple[str, str], float], versions: int) -> float:
    """How near a version is to the next, once the likest are set aside."""
    nearest: defaultdict[str, float] = defaultdict(float)
    for pair, score in scores.items():
        for key in pair:
            nearest[key] = max(nearest[key], score)
    ranked = sorted(nearest.values(), reverse=True)
    return next(iter(ranked[max(MAX_RING, versions // 4) :]), 0.0)


def _most_owners(owners_for_each: list[int]) -> float:
    """Where most students have the very same as others, only a clearly rarer version is a lead."""
    ranked = sorted(owners_for_each, reverse=True)
    usual = next(iter(ranked[max(MAX_RING, len(ranked) // 2) :]), 1)
    return math.inf if usual == 1 else usual - 1.8 * math.sqrt(usual)
