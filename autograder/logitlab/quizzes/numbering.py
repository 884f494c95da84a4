"""The numbers of a quiz's sheets: two digits for the quiz, a serial, and a check digit.

The check is the ISBN's. It catches any one wrong digit, and any two digits that are swapped.
"""

from collections.abc import Collection, Iterator
from itertools import count

PREFIXES = range(10, 100)  # none starts with a zero, which a spreadsheet would drop


def sheet_numbers(prefix: int) -> Iterator[int]:
    """Yield a quiz's sheet numbers in rising order, without end.

    A serial whose check digit would have to be ten is skipped.
    """
    for serial in count(1):
        candidates = (int(f"{prefix}{serial:03}{digit}") for digit in range(10))
        yield from filter(passes_check, candidates)


def passes_check(number: int) -> bool:
    """Say whether the number's last digit is the right check digit for the others."""
    digits = enumerate(reversed(str(number)), start=1)
    return sum(weight * int(digit) for weight, digit in digits) % 11 == 0


def prefix_of(number: int) -> int:
    """Return a sheet number's first two digits, which all sheets of its quiz share."""
    return int(str(number)[:2])


def free_prefix(seed: int, taken: Collection[int]) -> int:
    """Pick a prefix that is not `taken`, or any prefix if all are. `seed` decides which."""
    free = [prefix for prefix in PREFIXES if prefix not in taken] or PREFIXES
    return free[seed % len(free)]
