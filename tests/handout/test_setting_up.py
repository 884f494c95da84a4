"""What a handout installs from. scripts/installing.py puts it to the registry, on every system."""

import json
import sys
import tomllib
from importlib import metadata

import pytest
from msgspec.structs import replace
from packaging.requirements import Requirement

from logitlab.assignment.bank import default_bank
from logitlab.assignment.paths import HANDOUTS
from logitlab.build.handout.pythons import HERE, TRIED, in_words, pythons_for
from logitlab.build.handout.setup import python_notices, set_up
from logitlab.kit.kernel.forecast import version_note

OTHERS = [python for python in TRIED if python != HERE]


def with_requirements(folder, text):
    (folder / "requirements.txt").write_text(text, "utf-8")
    return replace(default_bank("hw1"), location=str(folder))


def asked_on(python, setup):
    lines = setup.files["requirements.txt"].decode().splitlines()
    every = [Requirement(line) for line in lines if line[0].isalpha()]
    asked = [r for r in every if not r.marker or r.marker.evaluate({"python_version": python})]
    assert len(asked) == len({r.name for r in asked})
    return {r.name: r.url or str(r.specifier) for r in asked}


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Leaves what pip leaves of a library: its metadata."""
    monkeypatch.syspath_prepend(tmp_path)

    def install(name, *fields, tag="py3-none-any"):
        (folder := tmp_path / f"{name}-1.0.dist-info").mkdir()
        lines = [f"Name: {name}", "Version: 1.0", *fields]
        (folder / "METADATA").write_text("\n".join(lines), "utf-8")
        (folder / "WHEEL").write_text(f"Tag: {tag}\n", "utf-8")
        metadata.MetadataPathFinder().invalidate_caches()

    return install


def test_pins_hold_only_on_the_graders_python_and_uv_is_asked_for_that():
    setup = set_up(default_bank("hw1"), in_clone=False)
    pin = f"=={metadata.version('scipy')}"
    assert asked_on(HERE, setup)["scipy"] == pin
    for python in OTHERS:
        assert asked_on(python, setup)["scipy"] == ">=1.14"
        assert "==" not in "".join(asked_on(python, setup).values())
    project = tomllib.loads(setup.files["pyproject.toml"].decode())["project"]
    assert project["requires-python"] == f"=={HERE}.*"
    for_uv = {r.name: str(r.specifier) for r in map(Requirement, project["dependencies"])}
    assert for_uv == asked_on(HERE, setup)
    assert python_notices(default_bank("hw1")) == []


@pytest.mark.parametrize("line", ["NumPy>=2.0.1", f"numpy=={metadata.version('numpy')}", "numpy<9"])
def test_an_instructors_narrower_range_leaves_only_the_graders_python(tmp_path, line):
    if metadata.version("numpy") not in Requirement(line).specifier:
        pytest.skip("The lowest NumPy is installed, so a higher minimum cannot be released.")
    bank = with_requirements(tmp_path, f"pandas\n{line}\n")
    setup = set_up(bank, in_clone=False)
    assert f"Python {HERE}:" in setup.steps
    assert f"Python {HERE} and pip" in setup.files["README.md"].decode()
    [notice] = python_notices(bank)
    assert line in notice
    assert "pandas" not in notice


def test_another_library_allows_other_pythons_only_if_all_that_it_needs_does(install):
    install("plain", "Requires-Dist: numpy>=1.20", "Requires-Dist: compiled; extra == 'fast'")
    install("compiled", tag="cp311-cp311-manylinux_2_28_x86_64")
    install("wrapper", "Requires-Dist: compiled")
    install("recent", "Requires-Python: >=3.13", "Requires-Dist: circular")
    install("circular", "Requires-Dist: recent")
    install("lacking", f"Requires-Dist: backport; python_version != '{HERE}'")

    def allowed(line):
        return set(pythons_for([Requirement(line)]))

    assert allowed("plain==1.0") == {*TRIED, HERE}
    assert allowed("circular") == {"3.13", "3.14", "3.15", HERE}
    for line in ("compiled", "wrapper", "plain[fast]", "lacking"):
        assert allowed(line) == {HERE}, line
    assert in_words(["3.11", "3.13", "3.14"]) == "3.11 or 3.13 or 3.14"


def test_a_library_that_is_given_by_its_address_is_never_asked_for_by_name(install, tmp_path):
    install("plain")
    address = "https://example.org/plain-1.0-py3-none-any.whl"
    setup = set_up(with_requirements(tmp_path, f"plain @ {address}"), in_clone=False)
    assert {asked_on(python, setup)["plain"] for python in TRIED} == {address}
    assert address in setup.files["pyproject.toml"].decode()
    assert address in setup.on_colab


def test_the_first_cell_holds_colab_to_the_versions_that_it_has():
    opening = json.loads((HANDOUTS / "hw1/hw1.ipynb").read_bytes())["cells"][0]["source"]
    freeze, install = (line.split() for line in opening if line.startswith(("!pip", "%pip")))
    assert install[install.index("-c") + 1] == freeze[-1]
    assert {"msgspec", "statsmodels"} <= set(install)


def test_the_advice_on_other_versions_fits_the_place(monkeypatch):
    other_numpy = {"Python": HERE, "numpy": "9.0.0"}
    assert "pip install" in version_note(other_numpy)[0]
    [note] = version_note(other_numpy | {"Python": "3.9"})  # there, pip would get no pins
    assert "uv run" in note
    assert "pip install" not in note
    monkeypatch.setitem(sys.modules, "google.colab", sys)
    [note] = version_note(other_numpy)
    assert "leave them" in note
    assert "`" not in note
