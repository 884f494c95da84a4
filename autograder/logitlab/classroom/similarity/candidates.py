"""Pick the pairs that are worth comparing, since a large class has too many to try them all.

A version is one distinct answer, under the key of the first student who has it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations, pairwise

from logitlab.classroom.similarity.runs import Runs

Pair = tuple[str, str]  # of students' keys, in order

MAX_SHARERS = 12  # a run that more versions have is not rare, which keeps the work linear
PARTNERS = 8  # the most pairs for each version
ORDERS = 4  # how many different sortings `neighbours_in_order` tries


def pairs_with_rare_runs(versions: Mapping[str, Runs]) -> Iterator[Pair]:
    """Yield a pair for each version and each of the few that share most of its rare runs."""
    sharers = Counter(run for own in versions.values() for run in own)
    users: defaultdict[int, list[str]] = defaultdict(list)
    for key, own in versions.items():
        for run in own:
            if 1 < sharers[run] <= MAX_SHARERS:
                users[run].append(key)
    for key, own in versions.items():
        shared_counts = Counter(other for run in sorted(own) for other in users.get(run, ()))
        partners = (other for other, _ in shared_counts.most_common(PARTNERS + 1) if other != key)
        yield from (_in_order(key, other) for other in partners)


def neighbours_in_order(versions: Mapping[str, Runs]) -> Iterator[Pair]:
    """Yield the pairs of versions that are next to each other when sorted by their runs.

    This finds a large ring of copies, whose runs are not rare. Each sorting uses another share of
    the runs, so that one changed run does not part two copies in all of them.
    """
    for part in range(ORDERS):
        parts = (
            (sorted(run for run in own if run % ORDERS == part), key)
            for key, own in versions.items()
        )
        for (runs, key), (next_runs, next_key) in pairwise(sorted(parts)):
            if runs and runs[0] == next_runs[0]:
                yield _in_order(key, next_key)


def pairs_among(owners: list[str]) -> Iterator[Pair]:
    """Return every pair of the students who share the same version of an answer.

    If they are many, return only enough pairs to link them all.
    """
    if len(owners) <= MAX_SHARERS:
        return combinations(owners, 2)
    return ((owners[0], other) for other in owners[1:])


def _in_order(one: str, other: str) -> Pair:
    return min(one, other), max(one, other)
