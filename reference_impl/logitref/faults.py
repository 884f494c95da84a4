"""Which levels of a categorical term keep a model from being fitted."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, product
from typing import TYPE_CHECKING

import numpy as np

from logitref.arrays import Floats
from logitref.design import Design, stored_as_text

if TYPE_CHECKING:
    import pandas as pd

_NUMBER = re.compile(r"\s*[-+]?[\d.,]+\s*")


def levels_at_fault(design: Design, rows: pd.DataFrame, y: Floats) -> list[str]:
    """Return phrases on the first level that cannot be fitted, and on numbers taken as levels."""
    phrases = list(islice(_unfit_levels(design, rows, y), 1))
    for name, levels in design.levels.items():
        numerals = sum(isinstance(text, str) and bool(_NUMBER.fullmatch(text)) for text in levels)
        if numerals > len(levels) / 2:  # not all: a stray "unknown" is often the cause
            phrases.append(stored_as_text(name))
    return phrases


def _unfit_levels(design: Design, rows: pd.DataFrame, y: Floats) -> Iterator[str]:
    """Yield a phrase for each level, or combination in an interaction, that lacks a 0 or a 1."""
    for factors in design.factors.values():
        for levels in product(*(design.levels.get(name, ()) for name in factors)):
            cell = list(zip(factors, levels, strict=True))
            inside = np.all([rows[name].to_numpy(object) == level for name, level in cell], axis=0)
            where = " and ".join(f"{name} = {level!r}" for name, level in cell)
            if not inside.any():
                yield f"no row has {where}"
            elif np.ptp(y[inside]) == 0:
                yield f"the response is {y[inside][0]:g} wherever {where}"
