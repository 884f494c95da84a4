"""Read a number as people write it: 0,43 or .43 or 3/7 or 43% or 1e-3."""

import math
import re
import unicodedata

from .problem import NumberKind

MAX_LENGTH = 40  # characters

_DASHES = dict.fromkeys(map(ord, "\N{MINUS SIGN}\N{EN DASH}\N{HYPHEN}\N{NON-BREAKING HYPHEN}"), "-")
# Such as 12, 0.43, ,43 or 1e-3.
_PLAIN = re.compile(r"([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[+-]?[0-9]{1,3})?")
# With a `mark` between the thousands, such as 1,234.5 or 1.234,5 or 1 234.
_GROUPED = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<mark>[,. '])[0-9]{3}(?:(?P=mark)[0-9]{3})*)"
    r"(?:(?!(?P=mark))[.,](?P<decimals>[0-9]+))?"
)


class Unclear(ValueError):
    """The text cannot be judged. The message says how to write it."""


def possible_numbers(typed: str, kind: NumberKind) -> list[float]:
    """Return each number that the text may mean, the literal one first. Most texts mean one.

    1,234 may mean two, and so may 43 where a share is asked for. Raise `Unclear` if it means none.
    """
    # Any kind of space becomes a plain one. Unicode's own NFKC would also make 102 of 10².
    text = "".join(" " if unicodedata.category(c) == "Zs" else c for c in typed)
    text = text.translate(_DASHES).strip().lower()
    is_percent, text = text.endswith("%"), text.removesuffix("%").strip()
    sign = -1 if text.startswith("-") else 1
    text = text[1:].strip() if text.startswith(("+", "-")) else text
    magnitudes = _read_fraction(text, kind) if len(text) <= MAX_LENGTH else []
    if not magnitudes or not all(map(math.isfinite, magnitudes)):
        raise Unclear("That is not a number. Write one such as 0.43, -2 or 3/7.")
    if is_percent and kind != "share":
        raise Unclear("This box takes no percentage. Write a plain number.")
    if is_percent:
        magnitudes = [number / 100 for number in magnitudes]
    elif kind == "share" and "/" not in text:
        magnitudes += [number / 100 for number in magnitudes if 1 < number <= 100]
    return list(dict.fromkeys(sign * number for number in magnitudes))


def _read_fraction(text: str, kind: NumberKind) -> list[float]:
    """Return what a number or a fraction without a sign may mean."""
    numerator, slash, denominator = (part.strip() for part in text.partition("/"))
    if not slash:
        return _read_decimal(numerator, kind)
    tops, bottoms = _read_decimal(numerator, kind), _read_decimal(denominator, kind)
    return [top / bottom for top in tops for bottom in bottoms if bottom != 0]


def _read_decimal(text: str, kind: NumberKind) -> list[float]:
    """Return what digits may mean, with a comma or a point as the decimal or the thousands mark."""
    found = [float(text.replace(",", "."))] if _PLAIN.fullmatch(text) else []
    grouped = _GROUPED.fullmatch(text)
    # 1.234 is only a decimal, unless a whole number is asked for.
    is_only_a_decimal = found and "." in text and kind != "whole"
    if grouped and not is_only_a_decimal:
        whole = grouped["whole"].replace(grouped["mark"], "")
        found.append(float(f"{whole}.{grouped['decimals'] or 0}"))
    if kind == "whole":
        return [number for number in found if number.is_integer()] or found
    return found
