"""Arguments as bytes. Each call decodes its own copy, so changing one harms no other case."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from msgspec import msgpack

# The codes of msgpack's extension types. Banks store them, so their order must stay.
_ARRAY, _SERIES, _FRAME, _EXPRESSION, _LABELLED, _SCALAR, _BUILT_IN, _SPECIAL, _TYPED = range(9)
_STORED_AS_IS = (bool, float, str, bytes, msgpack.Ext)
# msgpack has no form of its own for these, so each is stored as the arguments that rebuild it.
_REBUILT = {kind.__name__: kind for kind in (tuple, set, frozenset, range, complex, int, dict)}


class Expression:
    """An argument written as Python over `np`: a function, a generator or a long array."""

    def __init__(self, source: str) -> None:  # msgspec would turn a dataclass into a dict
        self.source = source

    def evaluate(self) -> Any:
        """Return a fresh value of the expression."""
        return eval(self.source, {"np": np})


class Labelled:
    """A large argument, and the short code that feedback prints in its place."""

    def __init__(self, value: Any, source: str) -> None:
        self.value, self.source = value, source


class SpecialCall:
    """A call with keywords, or one that asks for something else than the result as it is."""

    def __init__(
        self,
        arguments: Sequence[Any],
        wanted: Sequence[str] = (),
        keywords: Mapping[str, Any] | None = None,
        view: Literal["", "labels", "by label", "code"] = "",
        watched: Mapping[str, int | str] | None = None,
    ) -> None:
        """Describe a call, and what it asks to know in place of the result.

        With `wanted` types, it asks for the result's type. With `watched` parameters, each with its
        position or keyword, it asks which of them the call changes. A `view` asks for a table's row
        labels, for its entries by label, or for the result written as code.
        """
        self.arguments, self.wanted = list(arguments), list(wanted)
        self.keywords, self.view = dict(keywords or {}), view
        self.watched = dict(watched or {})

    def argument(self, place: int | str) -> Any:
        """Return the argument at that position, or with that keyword."""
        return self.arguments[place] if isinstance(place, int) else self.keywords[place]


def encode(arguments: object) -> bytes:
    """Return arguments as bytes. Raise `TypeError` for a type that cannot be stored."""
    return msgpack.encode(_storable(arguments))


def decode(data: bytes) -> Any:
    """Return a fresh copy of the arguments, as a function receives them."""
    return _FOR_CALLING.decode(data)


def argument_values(data: bytes) -> list[Any]:
    """Return the values of a call's arguments, with those of any keywords last."""
    call = decode(data)
    return [*call.arguments, *call.keywords.values()] if is_special(data) else list(call)


def is_special(data: bytes) -> bool:
    """Return whether the bytes hold a `SpecialCall`, and not a plain list of arguments."""
    return bool(data) and isinstance(msgpack.decode(data), msgpack.Ext)


def was_changed(before: object, after: object) -> bool:
    """Return whether an argument differs from its fresh copy. A function never does.

    Nor does a generator, or anything else that cannot be encoded.
    """
    try:
        original = encode(before)
    except TypeError:
        return False
    try:
        return encode(after) != original
    except (TypeError, RecursionError):
        return True


def decode_as_written(data: bytes) -> Any:
    """Return the arguments with each `Expression` and `Labelled` left as it was written."""
    return _AS_WRITTEN.decode(data)


def _storable(value: Any) -> Any:
    """Return the value in a form that msgpack can store and give back as the same type.

    Exact types only: a named tuple would arrive as something else, so it is refused.
    """
    kind = type(value)
    if value is None or kind in _STORED_AS_IS or (kind is int and abs(value) < 2**63):
        return value
    if kind is list:
        return [_storable(item) for item in value]
    if kind is dict and all(type(key) is str for key in value):
        return {key: _storable(item) for key, item in value.items()}
    code, parts = _extension_parts(value)
    return msgpack.Ext(code, encode(parts))


def _extension_parts(value: Any) -> tuple[int, list[Any]]:
    """Return the extension code for a value that msgpack lacks, and the parts that rebuild it."""
    if type(value) in _REBUILT.values():
        return _BUILT_IN, [type(value).__name__, *_to_rebuild(value)]
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "fiubcU":
        code = _ARRAY if isinstance(value, np.ndarray) else _SCALAR
        return code, [value.dtype.str, list(value.shape), value.tobytes()]
    if isinstance(value, Expression):
        return _EXPRESSION, [value.source]
    if isinstance(value, Labelled):
        return _LABELLED, [value.value, value.source]
    if isinstance(value, SpecialCall):
        parts = [value.arguments, value.wanted, value.keywords, value.view]
        return _SPECIAL, [*parts, value.watched] if value.watched else parts
    import pandas as pd

    if isinstance(value, pd.Series):
        return _SERIES, [value.index.tolist(), _storable_column(value), value.name]
    if isinstance(value, pd.DataFrame):
        return _FRAME, [
            value.index.tolist(),
            {name: _storable_column(c) for name, c in value.items()},
        ]
    raise TypeError(
        f"A check cannot pass a {type(value).__name__} as an argument. Write it as an Expression."
    )


def _to_rebuild(value: Any) -> list[Any]:
    """Return the arguments from which the value's own type makes it again."""
    match value:
        case range():
            return [value.start, value.stop, value.step]
        case complex():
            return [value.real, value.imag]
        case int():
            return [hex(value), 16]
        case dict():
            return [[list(pair) for pair in value.items()]]
    return [list(value) if isinstance(value, tuple) else sorted(value, key=repr)]


def _storable_column(column: Any) -> Any:
    """Return a pandas column's cells in a form to store, with its type if that must be kept.

    Text gets whichever type the installed pandas gives it when it reads a file.
    """
    import pandas as pd

    dtype = column.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in "fiub":
        return column.to_numpy()
    cells = column.astype(object).where(column.notna(), np.nan).tolist()
    if isinstance(dtype, pd.CategoricalDtype):
        levels = [dtype.categories.tolist(), bool(dtype.ordered)]
    elif str(dtype) in ("object", "str"):
        return cells
    else:
        levels = []
    return msgpack.Ext(_TYPED, encode([cells, str(dtype), levels]))


def _as_written(code: int, data: memoryview) -> Any:
    """Rebuild one extension value, and leave an `Expression` or a `Labelled` as it is."""
    parts = _AS_WRITTEN.decode(data)
    if code in (_ARRAY, _SCALAR):
        return _array(*parts) if code == _ARRAY else _array(*parts)[()]
    if code in _CLASSES:
        return _CLASSES[code](*parts)
    if code == _BUILT_IN:
        return _REBUILT[parts[0]](*parts[1:])
    import pandas as pd

    if code == _TYPED:
        cells, dtype, levels = parts
        return pd.array(cells, dtype=pd.CategoricalDtype(*levels) if levels else dtype)
    labels = parts[0]
    index = pd.RangeIndex(len(labels)) if labels == list(range(len(labels))) else labels
    if code == _SERIES:
        return pd.Series(parts[1], index=index, name=parts[2])
    return pd.DataFrame(parts[1], index=index)


def _array(dtype: str, shape: list[int], buffer: bytes) -> Any:
    return np.ndarray(shape, dtype, buffer).copy()


def _for_calling(code: int, data: memoryview) -> Any:
    """Rebuild one extension value, with an `Expression` evaluated and a `Labelled` unwrapped."""
    if code == _ARRAY:  # by far the commonest
        return _array(*_AS_WRITTEN.decode(data))
    if code in (_BUILT_IN, _SPECIAL):  # these may hold an `Expression`
        first, *rest = _FOR_CALLING.decode(data)
        return SpecialCall(first, *rest) if code == _SPECIAL else _REBUILT[first](*rest)
    value = _as_written(code, data)
    if code == _EXPRESSION:
        return value.evaluate()
    return value.value if code == _LABELLED else value


_CLASSES: dict[int, Any] = {_EXPRESSION: Expression, _LABELLED: Labelled, _SPECIAL: SpecialCall}
_AS_WRITTEN = msgpack.Decoder(ext_hook=_as_written)
_FOR_CALLING = msgpack.Decoder(ext_hook=_for_calling)
