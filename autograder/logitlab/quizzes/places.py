"""Decide which drills each place of a sheet draws from, so that all sheets are equally hard.

A place is one question on a sheet. A pool has drills that take equally long, and every sheet gets
the same number of problems from each pool.
"""

import random
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import product

from msgspec import Struct

TARGET_MINUTES = 10  # for a whole sheet
MAX_PLACES = 5  # what one page has room for
MIN_POOL = 3  # the fewest drills in a pool, so that neighbours get different problems


class Source(Struct, frozen=True):
    """The facts about a drill that decide which other drills it can stand in for."""

    homework: str
    drill: str  # its name
    title: str
    minutes: int  # its author's estimate for one problem
    boxes: int  # how many answers a problem takes


class Pool(Struct, frozen=True):
    """Drills of like difficulty, and how many places of each sheet they fill."""

    sources: list[Source]
    places: int

    @property
    def minutes(self) -> int:
        """Return the minutes that each of its problems takes, which are also its points."""
        return self.sources[0].minutes


def pools_for(sources: Sequence[Source]) -> list[Pool]:
    """Divide the drills into pools, in the homework's order. Empty if no three take equally long.

    Drills are grouped by their minutes into levels. Where there are enough, a level is divided by
    homework, and then by the number of boxes.
    """
    by_minutes = _group_by(sources, lambda source: source.minutes)
    levels = [level for level in by_minutes if len(level) >= MIN_POOL]
    pools = []
    for level, places in zip(levels, _places_per_level(levels), strict=True):
        for by_homework in _split_pool(Pool(level, places), lambda source: source.homework):
            pools += _split_pool(by_homework, lambda source: source.boxes)
    return sorted(pools, key=lambda pool: sources.index(pool.sources[0]))


def drills_for_sheets(pool: Pool, rng: random.Random) -> Iterator[list[Source]]:
    """Yield, for one sheet after another, a different drill for each of the pool's places.

    In each run of as many sheets as the pool has drills, every place gets every drill once.
    """
    size = len(pool.sources)
    while True:
        order = rng.sample(pool.sources, size)
        starts = rng.sample(range(size), pool.places)  # each place has its own offset in `order`
        for step in rng.sample(range(size), size):
            yield [order[(start + step) % size] for start in starts]


def _places_per_level(levels: Sequence[Sequence[Source]]) -> tuple[int, ...]:
    """Return how many places of a sheet each level of drills fills.

    The sheet comes as close as it can to `TARGET_MINUTES`. Of the ways to do that, the best gives
    each level about the share of the places that it has of the drills.
    """
    drills = sum(map(len, levels))

    def misfit(counts: tuple[int, ...]) -> tuple[int, float]:
        pairs = list(zip(levels, counts, strict=True))
        minutes = sum(count * level[0].minutes for level, count in pairs)
        uneven = sum(abs(count / sum(counts) - len(level) / drills) for level, count in pairs)
        return abs(minutes - TARGET_MINUTES), uneven

    possible_counts = [range(min(len(level), MAX_PLACES) + 1) for level in levels]
    choices = (counts for counts in product(*possible_counts) if 0 < sum(counts) <= MAX_PLACES)
    return min(choices, key=misfit, default=())


def _split_pool(pool: Pool, feature: Callable[[Source], Hashable]) -> list[Pool]:
    """Split a pool by a feature of its drills, and share its places among the new pools.

    Groups are joined again until each can have `MIN_POOL` drills and a place.
    """
    if not pool.places:
        return []
    groups = _group_by(pool.sources, feature)
    while len(groups) > 1 and (len(groups) > pool.places or min(map(len, groups)) < MIN_POOL):
        _join_smallest(groups)
    # Each group gets one place. The rest go in proportion to size, by Sainte-Laguë's method.
    places = [1] * len(groups)
    while sum(places) < pool.places:
        with_room = [at for at, group in enumerate(groups) if places[at] < len(group)]
        places[max(with_room, key=lambda at: len(groups[at]) / (places[at] + 0.5))] += 1
    return [Pool(group, places[at]) for at, group in enumerate(groups)]


def _join_smallest(groups: list[list[Source]]) -> None:
    """Join the smallest group with the smaller of its neighbours."""
    smallest = min(range(len(groups)), key=lambda at: len(groups[at]))
    neighbours = [at for at in (smallest - 1, smallest + 1) if 0 <= at < len(groups)]
    first = min(smallest, min(neighbours, key=lambda at: len(groups[at])))
    groups[first : first + 2] = [groups[first] + groups[first + 1]]


def _group_by(sources: Sequence[Source], by: Callable[[Source], Hashable]) -> list[list[Source]]:
    groups: dict[Hashable, list[Source]] = {}
    for source in sources:
        groups.setdefault(by(source), []).append(source)
    return list(groups.values())
