"""The kinds of question. Each file here is imported automatically, and is listed nowhere.

To add a kind, write one file with three classes. `choice.py` has all three, to copy or subclass:

1. An `Exercise` (`base.py`), which an author writes in a checks file. Give it `hints`, `worth`
   and `stored`. When the bank is built, `stored` checks it against the lesson and returns:
2. An `Automatic` (`base.py`), the plain data that the bank stores. Give it a `tag`, `public` (a
   copy without the answer, for the handout) and `judge`. For each student, `judge` returns:
3. A `Judge` (`judging/judge.py`, which lists its steps in order). If the answer is held in
   variables, subclass `VariableJudge` (`judging/variables.py`), which does most of those steps.

Check cells, the export, self-study and the grader then handle the new kind with no other change. To
let authors import the `Exercise` from `logitlab.authoring`, add it to that `__init__.py`, and
describe it in docs/authoring.md. A variable reaches a judge as a `Value` (`plain_data/values.py`):
a dict is a `Record`, say. For partial credit, give the result a `CheckResult` for each part. The
class report groups wrong answers by their `Failure`; only a choice has a table of its own there.
`tests/authoring/test_a_new_kind.py` has a small kind, and a test that releases and grades it.

A question that a person marks has a plain `Kind` and no judge, as in `written.py`. Handouts carry
these files, so they may import only from the kit. That is why the `Exercise` of a function and of a
value are in `logitlab.authoring`.
"""

import operator
import pkgutil
from collections.abc import Iterator
from functools import reduce
from importlib import import_module
from typing import TYPE_CHECKING

from .base import Automatic, Kind

__all__ = ["AnyAutomatic", "AnyKind", "Automatic", "Kind"]


def _tagged_subclasses(parent: type[Kind]) -> Iterator[type[Kind]]:
    """Yield each class below `parent` that has a tag, and so can be stored in a bank."""
    for kind in parent.__subclasses__():
        if kind.__struct_config__.tag:
            yield kind
        yield from _tagged_subclasses(kind)


# Importing a file defines its kind, which `_tagged_subclasses` can then find.
for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

# The types of stored fields that hold a kind. At run time each is the union of all such kinds,
# because msgspec decodes a union by picking the class with the stored tag.
if TYPE_CHECKING:
    AnyKind = Kind
    AnyAutomatic = Automatic
else:
    AnyKind = reduce(operator.or_, _tagged_subclasses(Kind))
    AnyAutomatic = reduce(operator.or_, _tagged_subclasses(Automatic))
