"""List the names that only some versions of Python and its libraries have.

    python scripts/other_versions.py PYTHON [PYTHON ...]

Each PYTHON is an interpreter with NumPy, pandas and SciPy, from the oldest that students may have
to the newest. This rewrites kit/environment/version_names.py.
"""

import inspect
import json
import subprocess
import sys
import textwrap
import warnings
from contextlib import suppress
from importlib import import_module
from pathlib import Path

TARGET = Path(__file__).parents[1] / "autograder/logitlab/kit/environment/version_names.py"
MODULES = """numpy numpy.linalg numpy.random pandas scipy.special scipy.stats scipy.linalg
scipy.optimize scipy.integrate math itertools functools statistics random collections operator"""
CLASSES = """numpy:ndarray numpy.random:Generator pandas:DataFrame pandas:Series pandas:Index
pandas.core.groupby:DataFrameGroupBy pandas.core.groupby:SeriesGroupBy builtins:int builtins:float
builtins:str"""
HEADER = '''"""Names that only some versions have. scripts/other_versions.py wrote this file, from:

{versions}
"""

# By module or class, its attributes. A keyword of one of its functions is `function:keyword`.
NAMES = {{
'''


def describe_this_python() -> dict[str, object]:
    """Its versions, and the public names of each module and class."""
    warnings.simplefilter("ignore")
    owners = {name: import_module(name) for name in MODULES.split()}
    for module, _, name in (path.partition(":") for path in CLASSES.split()):
        owners[name] = getattr(import_module(module), name)
    versions = [f"{n} {import_module(n).__version__}" for n in ("numpy", "pandas", "scipy")]
    return {
        "versions": ", ".join(["Python {}.{}".format(*sys.version_info), *versions]),
        "names": {name: _members(owner) for name, owner in owners.items()},
    }


def _members(owner: object) -> dict[str, list[str] | None]:
    """Each with its keywords, or with None if they cannot be told."""
    found: dict[str, list[str] | None] = {}
    aliases = getattr(owner, "__deprecated_attrs__", ())  # `dir` hides such as `np.float`
    for name in (name for name in [*dir(owner), *aliases] if not name.startswith("_")):
        with suppress(AttributeError, TypeError, ValueError):
            member = getattr(owner, name)
            found[name] = None
            parameters = inspect.signature(member).parameters.values()
            found[name] = [
                p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
            ]
    return found


def _not_in_all(versions: list[dict[str, list[str] | None]]) -> list[str]:
    found = []
    for name in sorted(set().union(*versions)):
        if not all(name in version for version in versions):
            found.append(name)
        elif known := [set(words) for v in versions if (words := v[name]) is not None]:
            changed = set.union(*known) - set.intersection(*known) - {"self"}
            found += [f"{name}:{word}" for word in sorted(changed)]
    return found


def main(pythons: list[str]) -> None:
    """Ask each interpreter for its names, and write those that some of them lack."""
    seen = [json.loads(subprocess.check_output([p, __file__, "--describe"])) for p in pythons]
    text = HEADER.format(versions="\n".join(one["versions"] for one in seen))
    for owner in seen[0]["names"]:
        if names := _not_in_all([one["names"][owner] for one in seen]):
            lines = textwrap.indent(textwrap.fill(" ".join(names), 92), " " * 8)
            text += f'    "{owner}": """\n{lines}\n    """,\n'
    TARGET.write_text(text + "}\n", "utf-8")


if __name__ == "__main__":
    if sys.argv[1:] == ["--describe"]:
        print(json.dumps(describe_this_python()))
    else:
        main(sys.argv[1:] or sys.exit(__doc__))
