"""The rubric items that a marker ticked, and what they are worth under a rubric.

A sheet's `met` cell has a line for each item, in the words that the marker saw. The marking page
does the same sums in render/templates/marking_work.js.
"""

import re
from collections.abc import Sequence

MET, MISSED = "[x] ", "[ ] "

Criteria = Sequence[tuple[float, str]]  # a rubric: each item's points, and its text


def ticks_in(met: str) -> list[tuple[str, bool]]:
    """Return the rubric items in a `met` cell, each with whether it was ticked."""
    lines = [line for line in met.splitlines() if line.startswith((MET, MISSED))]
    return [(line[len(MET) :], line.startswith(MET)) for line in lines]


def item_text(criterion: str) -> str:
    """Return a rubric item's text on one line, as a `met` cell has it."""
    return " ".join(criterion.split())


def share_earned(met: str, criteria: Criteria) -> float | None:
    """Return the share of the rubric's points, from 0 to 1, that the ticks in a `met` cell earn.

    Return None if the rubric has an item that the marker did not see.
    """
    ticked = ticks_for_items(ticks_in(met), [item_text(text) for _, text in criteria])
    if ticked is None:
        return None
    weights = [points for points, _ in criteria]
    earned = sum(points for points, is_met in zip(weights, ticked, strict=True) if is_met)
    return min(max(earned / sum(weights), 0), 1)


def ticks_for_items(ticks: list[tuple[str, bool]], items: list[str]) -> list[bool] | None:
    """Return whether each of a rubric's present `items` was ticked, or None if one was not seen.

    An item is recognised by its text. Up to half may have been reworded since the marker saw them,
    provided that each kept most of its words, and that none was added, removed or moved.
    """
    seen = [text for text, _ in ticks]
    if len(seen) == len(items):
        reworded = [(old, new) for old, new in zip(seen, items, strict=True) if old != new]
        has_moved = any(old in items or new in seen for old, new in reworded)
        are_rewordings = all(_is_rewording(old, new) for old, new in reworded)
        if are_rewordings and not has_moved and len(reworded) <= len(items) / 2:
            return [is_met for _, is_met in ticks]
    if set(items) <= set(seen):
        return [ticks[seen.index(text)][1] for text in items]
    return None


def _is_rewording(old: str, new: str) -> bool:
    """Say whether over half of each item's words are in the other too."""
    old_words, new_words = (set(re.findall(r"[^\W_]+", text.lower())) for text in (old, new))
    return 2 * len(old_words & new_words) > max(len(old_words), len(new_words))
