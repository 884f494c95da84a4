"""Run a lesson with other luck, to find answers that a right student could get differently.

The run draws other unseeded random numbers, and in the solution cells pandas breaks ties the other
way round. No student's code is ever run like this.
"""

import inspect
import re
from collections.abc import Sequence
from typing import Any

from logitlab.kit.source.statements import Code

_RANKING = ("sort_values", "nlargest", "nsmallest", "idxmax", "idxmin", "value_counts")
_MAY_REST_ON_CHANCE = re.compile("|".join([*_RANKING, "random", "sample", r"\brvs\b", "shuffle"]))


def may_rest_on_chance(cells: Sequence[Code]) -> bool:
    """Return whether the code may rank or draw anything, so that a second run is worth it."""
    return any(_MAY_REST_ON_CHANCE.search(cell.source) for cell in cells)


def with_other_luck(cells: Sequence[Code]) -> list[Code]:
    """Return the cells with code added that reseeds, and reverses ties in solution cells."""
    start = f"from typing import Any\n{inspect.getsource(_change_luck)}"
    changed = [Code("the start", f"{start}\n_reverses_ties = _change_luck({_RANKING})")]
    for cell in cells:
        is_solution = "SOLUTION" in cell.source
        changed += [Code(cell.place, f"_reverses_ties[0] = {is_solution}"), cell]
    return changed


def _change_luck(ranking: tuple[str, ...]) -> list[bool]:
    """Reseed the random numbers, and wrap the `ranking` methods of pandas.

    Return a switch: while its one item is True, those methods see their rows in reverse. This
    function's source is run in the child, so it imports for itself.
    """
    import random
    import sys

    random.seed(1)
    sys.modules["numpy"].random.seed(1)
    sys.modules["numpy"].random.default_rng()  # so that the next unseeded one is another
    is_on = [False]

    def on_reversed_rows(method: Any) -> Any:
        def ranked(rows: Any, *arguments: Any, **options: Any) -> Any:
            was_on, is_on[0] = is_on[0], False  # pandas calls these methods itself
            # Whoever asks for a stable sort has given the ties an order.
            is_reversed = was_on and not options.get("inplace") and "kind" not in options
            try:
                if is_reversed and method.__name__ == "value_counts" and options.get("sort", True):
                    # Reversing the rows would not swap the tie in b, c, c, b.
                    counts = method(rows, *arguments, **options).iloc[::-1]
                    is_ascending = options.get("ascending", False)
                    return counts.sort_values(ascending=is_ascending, kind="stable")
                return method(rows.iloc[::-1] if is_reversed else rows, *arguments, **options)
            finally:
                is_on[0] = was_on

        return ranked

    if pandas := sys.modules.get("pandas"):
        for kind in (pandas.DataFrame, pandas.Series):
            for name in ranking:
                setattr(kind, name, on_reversed_rows(getattr(kind, name)))
    return is_on
