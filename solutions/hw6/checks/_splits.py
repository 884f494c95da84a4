"""Tables to split, and what can be measured on a split. Each row is known by its `id`."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from logitlab.authoring import Expression, Labelled, measure
from logitlab.course.strategies import Inputs, generators

Split = tuple[pd.DataFrame, pd.DataFrame]


def seeded(seed: int) -> Expression:
    return Expression(f"np.random.default_rng({seed})")


def seeds() -> st.SearchStrategy[int]:
    return generators().map(lambda rng: int(rng.integers(10_000)))


def numbered(rows: int) -> Labelled:
    return Labelled(pd.DataFrame({"id": range(rows)}), f'pd.DataFrame({{"id": range({rows})}})')


@st.composite
def tables(draw: st.DrawFn, index: str = "plain") -> Inputs:
    """`index` is "plain", "gaps" (as after a filter) or "repeats" (as after a concat)."""
    rng = draw(generators())
    n = int(rng.integers(5, 13))
    data = pd.DataFrame({"id": np.arange(n), "sex": rng.choice(["F", "M"], n).tolist()})
    if index != "plain":
        data["age"] = rng.permutation([np.nan, *rng.integers(18, 90, n - 1)])
        labels = rng.permutation(3 * n)[:n] if index == "gaps" else np.arange(n) % 3
        data.index = pd.Index(labels)
    return {"data": data, "fraction": int(rng.integers(15, 86)) / 100, "seed": draw(seeds())}


def _ids(table: pd.DataFrame) -> list[Any]:
    return [row[0] for row in table.loc[:, table.columns.isin(["id"])].to_numpy() if len(row)]


@measure
def row_counts(split: Split) -> list[int]:
    """the numbers of rows in train and in test"""
    return [len(part) for part in split]


@measure
def rows_kept(split: Split, data: pd.DataFrame) -> int:
    """the number of rows of data that are, unchanged, in exactly one part"""

    def rows(table: pd.DataFrame) -> list[str]:
        return [
            repr(sorted(zip(table.columns, map(str, row), strict=True))) for row in table.values
        ]

    found, given = rows(split[0]) + rows(split[1]), rows(data)
    return sum(found.count(row) == given.count(row) for row in given)


@measure
def quarters(split: Split) -> list[int]:
    """the number of test rows from each quarter of the table"""
    chosen = set(_ids(split[1]))
    return [len(chosen & set(range(start, start + 200))) for start in range(0, 800, 200)]


@measure
def neighbours(split: Split) -> int:
    """the number of test rows whose next row in data is a test row too"""
    chosen = set(_ids(split[1]))
    return sum({row, row + 1} <= chosen for row in range(800))


@measure
def same_test_rows(first: Split, second: Split) -> bool:
    """whether {0} and {1} have the same test rows"""
    return set(_ids(first[1])) == set(_ids(second[1]))


@measure
def shared(first: Split, second: Split) -> int:
    """the number of test rows that {0} and {1} share"""
    return len(set(_ids(first[1])) & set(_ids(second[1])))


@measure
def ever_in(part: float, *splits: Split) -> int:
    """the number of different rows that ever land in the larger part"""
    return len({row for split in splits for row in _ids(split[int(part)])})
