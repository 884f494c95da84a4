"""Arguments as bytes. Each call decodes its own copy, so changing one harms no other case."""

from typing import Any

import numpy as np
from msgspec import msgpack

_ARRAY, _SERIES, _FRAME, _EXPRESSION, _LABELLED = range(5)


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


def encode(arguments: object) -> bytes:
    return msgpack.encode(arguments, enc_hook=_extension)


def decode(data: bytes) -> Any:
    """The arguments as a function receives them."""
    return _FOR_CALLING.decode(data)


def decode_as_written(data: bytes) -> Any:
    """The arguments with each `Expression` and `Labelled` left as it was written."""
    return _AS_WRITTEN.decode(data)


def _extension(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray) and value.dtype.kind in "fiub":
        return msgpack.Ext(_ARRAY, encode([value.dtype.str, value.shape, value.tobytes()]))
    if isinstance(value, Expression):
        return msgpack.Ext(_EXPRESSION, encode([value.source]))
    if isinstance(value, Labelled):
        return msgpack.Ext(_LABELLED, encode([value.value, value.source]))
    import pandas as pd

    if isinstance(value, pd.Series):
        return msgpack.Ext(_SERIES, encode([value.index.tolist(), _column(value), value.name]))
    if isinstance(value, pd.DataFrame):
        columns = {name: _column(column) for name, column in value.items()}
        return msgpack.Ext(_FRAME, encode([value.index.tolist(), columns]))
    raise NotImplementedError(f"A check cannot pass a {type(value).__name__} as an argument.")


def _column(column: Any) -> Any:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiub":
        return column.to_numpy()
    return column.astype(object).where(column.notna(), np.nan).tolist()


def _as_written(code: int, data: memoryview) -> Any:
    parts = _AS_WRITTEN.decode(data)
    if code == _ARRAY:
        dtype, shape, buffer = parts
        return np.frombuffer(buffer, dtype).reshape(shape).copy()
    if code == _EXPRESSION:
        return Expression(*parts)
    if code == _LABELLED:
        return Labelled(*parts)
    import pandas as pd

    labels = parts[0]
    index = pd.RangeIndex(len(labels)) if labels == list(range(len(labels))) else labels
    if code == _SERIES:
        return pd.Series(parts[1], index=index, name=parts[2])
    return pd.DataFrame(parts[1], index=index)


def _for_calling(code: int, data: memoryview) -> Any:
    value = _as_written(code, data)
    if code == _EXPRESSION:
        return value.evaluate()
    return value.value if code == _LABELLED else value


_AS_WRITTEN = msgpack.Decoder(ext_hook=_as_written)
_FOR_CALLING = msgpack.Decoder(ext_hook=_for_calling)
