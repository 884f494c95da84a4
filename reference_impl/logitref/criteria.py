"""The information criteria. Lower is better."""

import math

from logitref.arrays import finite, whole_number


def aic(llf: float, k: int) -> float:
    """Return −2·llf + 2k, where k counts every coefficient."""
    return -2 * float(finite(llf, "llf", ndim=0)) + 2 * whole_number(k, "k", minimum=0)


def bic(llf: float, k: int, n: int) -> float:
    """Return −2·llf + k·ln n, where k counts every coefficient and n the rows."""
    penalty = whole_number(k, "k", minimum=0) * math.log(whole_number(n, "n", minimum=1))
    return -2 * float(finite(llf, "llf", ndim=0)) + penalty
