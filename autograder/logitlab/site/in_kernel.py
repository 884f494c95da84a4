"""Set up the kernel that runs a lesson. This file is run there, apart from the lesson's names."""

import warnings
from typing import Any

from IPython.core.getipython import get_ipython
from matplotlib.figure import Figure
from matplotlib_inline.config import InlineBackend


def _labels(figure: Any, **_: object) -> dict[str, str]:
    """Return the figure's titles and axis labels as one more output, to describe it by."""
    words = [figure.get_suptitle()]
    for axes in figure.axes:
        across = axes.get_xlabel() or figure.get_supxlabel()
        up = axes.get_ylabel() or figure.get_supylabel()
        words += [axes.get_title(side) for side in ("left", "center", "right")]
        words.append(f"{up} against {across}" if up and across else up or across)
    return {"text/x-labels": ". ".join(dict.fromkeys(filter(None, words)))}


def _do_nothing(_: str) -> None:
    """Ignore a line that starts with `!` or that installs something, as the grader does."""


def _plain_warning(message: object, category: type, *_: object, **__: object) -> str:
    return f"{category.__name__}: {message}\n"


shell: Any = get_ipython()
shell.system = _do_nothing
for installer in ("pip", "conda", "mamba", "micromamba", "uv"):
    shell.register_magic_function(_do_nothing, magic_name=installer)
vars(warnings)["formatwarning"] = _plain_warning  # without a path or a line of code
setattr(Figure, "_repr_mimebundle_", _labels)  # noqa: B010
InlineBackend.instance(parent=shell).figure_formats = {"retina"}
