"""Arguments as bytes. Each call decodes its own copy, so changing one harms no other case."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from msgspec import msgpack

_ARRAY, _SERIES, _FRAME, _EXPRESSION, _LABELLED, _SCALAR, _BUILT_IN, _SPECIAL, _TYPED = range(9)
_STORED_AS_IS = (bool, float, str, bytes, msgpack.Ext)
# msgpack has no form of its own for these, so each is stored as the arguments that rebuild it.
_REBUILT = {kind.__name__: kind for kind in (tuple, set, frozenset, range, complex, int, dict)}


class Expression:
    """An argument written as Python over `np`: a function, a generator or a long array."""

    def __init__(self, source: str) -> None:  # msgspec would turn a dataclass into a dict
        self.source = source

    def evaluate(self) -> Any:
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
        """With `wanted` types, it asks for the result's type.

        With `watched` parameters, each with its position or keyword, it asks which of them the
        call changes.
        """
        self.arguments, self.wanted = list(arguments), list(wanted)
        self.keywords, self.view = dict(keywords or {}), view
        self.watched = dict(watched or {})

    def argument(self, place: int | str) -> Any:
        """The argument at that position, or with that keyword."""
        return self.arguments[place] if isinstance(place, int) else self.keywords[place]


def encode(arguments: object) -> bytes:
    return msgpack.encode(_storable(arguments))


def decode(data: bytes) -> Any:
    """The arguments as a function receives them."""
    return _FOR_CALLING.decode(data)


def values_in(data: bytes) -> list[Any]:
    """The arguments of a call, also of a special one."""
    call = decode(data)
    return [*call.arguments, *call.keywords.values()] if is_special(data) else list(call)


def is_special(data: bytes) -> bool:
    return isinstance(msgpack.decode(data or b"\x90"), msgpack.Ext)  # and not a list of arguments


def was_changed(before: object, after: object) -> bool:
    """Whether an argument differs from its fresh copy. A function or a generator never does."""
    try:
        original = encode(before)
    except TypeError:
        return False
    try:
        return encode(after) != original
    except (TypeError, RecursionError):
        return True


def decode_as_written(data: bytes) -> Any:
    """The arguments with each `Expression` and `Labelled` left as it was written."""
    return _AS_WRITTEN.decode(data)


def _storable(value: Any) -> Any:
    """Exact types only: a named tuple would arrive as something else, so it is refused."""
    kind = type(value)
    if value is None or kind in _STORED_AS_IS or (kind is int and abs(value) < 2**63):
        return value
    if kind is list:
        return [_storable(item) for item in value]
    if kind is dict and all(type(key) is str for key in value):
        return {key: _storable(item) for key, item in value.items()}
    code, parts = _parts(value)
    return msgpack.Ext(code, encode(parts))


def _parts(value: Any) -> tuple[int, list[Any]]:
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
        return _SERIES, [value.index.tolist(), _column(value), value.name]
    if isinstance(value, pd.DataFrame):
        return _FRAME, [value.index.tolist(), {name: _column(c) for name, c in value.items()}]
    raise TypeError(
        f"A check cannot pass a {type(value).__name__} as an argument. Write it as an Expression."
    )


def _to_rebuild(value: Any) -> list[Any]:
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


def _column(column: Any) -> Any:
    """Text gets whichever type the installed pandas gives it when it reads a file."""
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
