"""Harmless stand-ins for what a notebook has and a grader lacks: a screen, a keyboard, a disk."""

import builtins
import io
import random
import sys
import warnings
from collections.abc import Iterable, Iterator
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from typing import Any, NoReturn

import numpy as np

from logitlab.kit.calling import Discard, NotAllowed

INERT_PACKAGES = {
    *("IPython", "google", "ipywidgets", "labkit", "matplotlib", "mpl_toolkits"),
    *("otter", "plotly", "pylab", "seaborn", "tqdm"),
}
# Refused whether installed or not, so that a grade never depends on the grader's machine.
UNAVAILABLE_PACKAGES = {"sklearn"}
COURSE_PACKAGES = {"logitlab", "logitref"}


class Inert:
    """Accepts any use and does nothing."""

    __all__: tuple[str, ...] = ()
    __path__: tuple[str, ...] = ()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return _WORKING_PARTS.get(name, self)

    def _itself(self, *_: object, **__: object) -> "Inert":
        return self

    def _nothing(self, *_: object) -> None:
        return None

    __call__ = __getitem__ = __enter__ = _itself
    __setitem__ = __exit__ = _nothing

    def __iter__(self) -> Iterator[Any]:
        return iter([self])


class _ProgressBar(Inert):
    def __init__(self, iterable: Iterable[Any] = (), *_: object, **__: object) -> None:
        self.iterable = iterable

    def __iter__(self) -> Iterator[Any]:
        return iter(self.iterable)


def _subplots(nrows: int = 1, ncols: int = 1, **_: object) -> tuple[Inert, Any]:
    axes = np.full((nrows, ncols), None)
    axes.fill(Inert())
    return Inert(), axes.item() if axes.size == 1 else axes.squeeze()


_WORKING_PARTS = {
    "subplots": _subplots,
    "tqdm": _ProgressBar,
    "trange": lambda *limits, **_: _ProgressBar(range(*limits)),
}


class _Unavailable(Inert):
    def __init__(self, name: str) -> None:
        self.dotted_name = name

    def __getattr__(self, name: str) -> Any:
        super().__getattr__(name)
        return _Unavailable(f"{self.dotted_name}.{name}")

    def __call__(self, *_: object, **__: object) -> NoReturn:
        raise NotAllowed(f"{self.dotted_name} is not available in this course.")


class _StandIns(MetaPathFinder, Loader):
    def find_spec(self, fullname: str, *_: object, **__: object) -> ModuleSpec | None:
        package = fullname.partition(".")[0]
        if package in COURSE_PACKAGES:
            raise ModuleNotFoundError(f"{package} cannot be imported by an answer", name=fullname)
        if package in INERT_PACKAGES | UNAVAILABLE_PACKAGES:
            return ModuleSpec(fullname, self, is_package=True)
        return None

    def create_module(self, spec: ModuleSpec) -> Any:
        is_inert = spec.name.partition(".")[0] in INERT_PACKAGES
        return Inert() if is_inert else _Unavailable(spec.name)

    def exec_module(self, module: object) -> None:
        pass


def install() -> None:
    """Call once in the process that children are made from, after its own imports."""
    real_open, real_print = builtins.open, builtins.print

    def open_for_reading(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        if set(mode) & set("wax"):
            return io.BytesIO() if "b" in mode else io.StringIO()
        return real_open(file, mode, *args, **kwargs)

    def quiet_print(*values: object, file: Any = None, **kwargs: Any) -> None:
        # Formatting arrays that nobody will see would use up the student's time.
        if file not in (None, sys.stdout, sys.stderr):
            real_print(*values, file=file, **kwargs)

    sys.meta_path.insert(0, _StandIns())
    sys.stdout = sys.stderr = Discard()
    sys.stdin = io.StringIO()
    warnings.simplefilter("ignore")
    vars(builtins).update(open=open_for_reading, print=quiet_print, exit=sys.exit, quit=sys.exit)
    vars(builtins).update(
        dict.fromkeys(["breakpoint", "display", "get_ipython", "grader"], Inert())
    )
    # Unseeded generators repeat too, so that a regrade gives the same score and message.
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
