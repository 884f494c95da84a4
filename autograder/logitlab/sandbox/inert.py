"""Harmless stand-ins for what a notebook has and a grader lacks: a screen, a keyboard, a disk."""

import builtins
import io
import os
import random
import sys
import warnings
from collections.abc import Iterable, Iterator
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import PureWindowsPath
from typing import Any, NoReturn

import numpy as np

from logitlab.kit.bans import NotAllowed
from logitlab.kit.calling import Discard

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

    __call__ = __getitem__ = __enter__ = __neg__ = _itself
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = _itself
    __setitem__ = __exit__ = _nothing

    def __iter__(self) -> Iterator[Any]:
        return iter([self])


class _ProgressBar(Inert):
    def __init__(self, iterable: Iterable[Any] = ()) -> None:
        self.iterable = iterable

    def __call__(self, iterable: Any = (), *_: object, **__: object) -> "_ProgressBar":
        return _ProgressBar(iterable)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.iterable)


class _PyLab(Inert):
    __all__ = (*np.__all__, "np", "plt", "figure", "plot", "show")

    def __getattr__(self, name: str) -> Any:
        return np if name == "np" else vars(np).get(name) or super().__getattr__(name)


def _subplots(nrows: int = 1, ncols: int = 1, **_: object) -> tuple[Inert, Any]:
    axes = np.full((nrows, ncols), None)
    axes.fill(Inert())
    return Inert(), axes.item() if axes.size == 1 else axes.squeeze()


_WORKING_PARTS = {
    "subplots": _subplots,
    "hist": lambda *_, **__: (Inert(),) * 3,
    **dict.fromkeys(["xlim", "ylim", "get_xlim", "get_ylim"], lambda *_, **__: (0.0, 1.0)),
    **dict.fromkeys(["tqdm", "tqdm_notebook"], _ProgressBar()),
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
        if spec.name == "pylab":
            return _PyLab()
        is_inert = spec.name.partition(".")[0] in INERT_PACKAGES
        return Inert() if is_inert else _Unavailable(spec.name)

    def exec_module(self, module: object) -> None:
        pass


def install() -> None:
    """Call once in the process that children are made from, after its own imports."""
    sys.meta_path.insert(0, _StandIns())
    _replace_screen_and_keyboard()
    _replace_disk()
    _fix_randomness()


def _replace_screen_and_keyboard() -> None:
    real_print = builtins.print

    def quiet_print(*values: object, file: Any = None, **kwargs: Any) -> None:
        # Formatting arrays that nobody will see would use up the student's time.
        if file not in (None, sys.stdout, sys.stderr):
            real_print(*values, file=file, **kwargs)

    sys.stdout = sys.stderr = Discard()
    sys.stdin = io.StringIO()
    warnings.simplefilter("ignore")
    vars(builtins).update(print=quiet_print, exit=sys.exit, quit=sys.exit)
    vars(builtins).update(
        dict.fromkeys(["breakpoint", "display", "get_ipython", "grader"], Inert())
    )
    if pandas := sys.modules.get("pandas"):
        for kind in (pandas.DataFrame, pandas.Series):
            kind.plot = kind.hist = kind.boxplot = Inert()


def _replace_disk() -> None:
    real_open = builtins.open

    def open_for_reading(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        if not isinstance(file, int) and set(mode) & set("wax"):
            return io.BytesIO() if "b" in mode else io.StringIO()
        try:
            return real_open(file, mode, *args, **kwargs)
        except OSError:
            # A path on Colab or a laptop, to a file that came with the handout.
            handed_out = os.path.join("data", PureWindowsPath(str(file)).name)
            if not os.path.isfile(handed_out):
                raise
            return real_open(handed_out, mode, *args, **kwargs)

    vars(builtins)["open"] = vars(io)["open"] = open_for_reading
    vars(os)["mkdir"] = vars(np)["savetxt"] = lambda *_, **__: None


def _fix_randomness() -> None:
    """Unseeded generators repeat too, so that a regrade gives the same score and message."""
    seeds, real_seed = random.Random(0), random.Random.seed

    def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
        real_seed(generator, seeds.getrandbits(64) if a is None else a, version)

    type.__setattr__(random.Random, "seed", seed)
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = seeds.getrandbits
