"""Shorten patsy's search for missing values, which takes a quarter of a small fit.

patsy searches through pandas. Here NumPy looks first, and data with a gap goes patsy's own way.
"""

from typing import Any

import numpy as np
import pandas as pd
from patsy import NAAction

_find_gaps, _handle_gaps = NAAction.is_numerical_NA, NAAction.handle_NA


def shorten() -> None:
    NAAction.is_numerical_NA, NAAction.handle_NA = _find_quickly, _handle_quickly


def _find_quickly(action: Any, arr: Any) -> Any:
    if isinstance(arr, pd.DataFrame) and "NaN" in action.NA_types:
        values = arr.values
        if values.dtype.kind in "fiu" and not np.isnan(values).any():
            return pd.Series(np.zeros(len(arr), dtype=bool), arr.index)
    return _find_gaps(action, arr)


def _handle_quickly(action: Any, values: Any, is_NAs: Any, origins: Any) -> Any:
    arrays = [np.asarray(mask) for mask in is_NAs]
    has_gap = any(array.any() for array in arrays)
    return _handle_gaps(action, values, is_NAs if has_gap else arrays, origins)
