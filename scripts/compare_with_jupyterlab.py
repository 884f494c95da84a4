"""Compare our rendering of Markdown cells with JupyterLab's own, in a real browser.

    python scripts/compare_with_jupyterlab.py                    # the cells of the lessons
    python scripts/compare_with_jupyterlab.py NOTEBOOK... --cells 300

It needs the `notebook` and `dev` extras, and Chromium. A cell's prose must have the same signs
and digits in both, in the same order, and each formula the same symbols, fractions, scripts and
rows. Otherwise, what differs must be in our page as it was typed. The rest is printed.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import SequenceMatcher
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from playwright.sync_api import Page, sync_playwright

from logitlab.assignment import paths
from logitlab.kit.written.finding import MARKER
from logitlab.kit.written.pictures import INLINE
from logitlab.render.markdown import render_answer

# Gives the HTML of a Markdown cell, with MathJax's own MathML in place of each drawn formula.
RENDER = """async source => {
  const app = window.jupyterapp, registry = app.shell.currentWidget.content.rendermime;
  const renderer = registry.createRenderer("text/markdown");
  await renderer.renderModel(registry.createModel({data: {"text/markdown": source}}));
  document.body.append(renderer.node);
  await registry.latexTypesetter.typeset(renderer.node);
  renderer.node.remove();
  renderer.node.querySelectorAll(".jp-InternalAnchorLink").forEach(link => link.remove());
  for (const drawn of renderer.node.querySelectorAll("mjx-container")) {
    const math = drawn.querySelector("math");
    if (!math) throw new Error("no MathML in " + drawn.outerHTML.slice(0, 1500));
    drawn.replaceWith(math);
  }
  return renderer.node.innerHTML;
}"""
SIGNS = {"−": "-", "∣": "|", "∥": "‖", "′": "'", "∗": "*", "⋅": "·", "∖": "\\", "∼": "~"}  # noqa: RUF001
SIGNS |= {"⋯": "···"}
SHAPES = {"mfrac": "frac", "msqrt": "root", "mroot": "root", "msub": "sub", "munder": "sub"}
SHAPES |= {"msup": "sup", "mover": "sup", "msubsup": "both", "munderover": "both"}


def markdown_cells(notebooks: list[Path]) -> list[str]:
    """Without repeats, the handout's comments, or pasted pictures."""
    cells = (cell for path in notebooks for cell in json.loads(path.read_bytes()).get("cells", []))
    sources = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    return list(dict.fromkeys(MARKER.sub("", INLINE.sub("pasted", text)) for text in sources))


@contextmanager
def jupyterlab(python: str) -> Iterator[Page]:
    """A page with an empty notebook open. It reaches nothing but its own server."""
    with tempfile.TemporaryDirectory() as home:
        empty = {"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        Path(home, "empty.ipynb").write_text(json.dumps(empty))
        command = [python, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
        command += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
        command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
        command += ["--LabApp.news_url=None"]
        environment = {"HOME": home, "PATH": os.defpath, "JUPYTER_RUNTIME_DIR": home}
        with subprocess.Popen(command, cwd=home, env=environment, stderr=subprocess.DEVNULL) as lab:
            try:
                while not list(Path(home).glob("jpserver-*-open.html")):
                    assert lab.poll() is None, "JupyterLab did not start"
                    time.sleep(0.2)
                info = json.loads(next(Path(home).glob("jpserver-*.json")).read_bytes())
                with sync_playwright() as playwright:
                    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                    page = browser.new_page()
                    page.route(lambda url: not url.startswith(info["url"]), lambda r: r.abort())
                    page.goto(f"{info['url']}lab/tree/empty.ipynb?token={info['token']}")
                    page.wait_for_selector(".jp-Notebook", timeout=120_000)
                    yield page
            finally:
                lab.terminate()


def symbols(text: str) -> str:
    """Without spaces and invisible signs, and with one spelling for those that look alike."""
    text = unicodedata.normalize("NFKD", "".join(SIGNS.get(c, c) for c in text))
    seen = (c for c in text if not c.isspace() and unicodedata.category(c) != "Cf")
    return "".join(c for c in seen if not "\ufe00" <= c <= "\ufe0f")


def formula_text(element: Tag) -> str:
    """As in "frac(1,n)", with "row(...)" for each row of a table of several."""
    children = element.find_all(True, recursive=False)
    texts = [formula_text(child) for child in children]
    if element.name == "mspace" and element.get("linebreak") == "newline":
        return "\n"
    if element.name in ("mover", "munder") and re.fullmatch(r"[\W_ˆˇ]*", texts[1]):
        return f"accent({texts[0]})"
    if element.name in ("msup", "msubsup") and set(texts[-1]) == {"'"}:
        return (f"sub({texts[0]},{texts[1]})" if len(texts) == 3 else texts[0]) + texts[-1]
    if element.name == "mtable":
        return "\n".join(filter(None, texts))
    if element.name == "mlabeledtr":
        return "".join([*texts[1:], texts[0]])
    if element.name == "msqrt":
        return f"root({''.join(texts)})"
    if element.name in SHAPES:
        # Converters differ on whether a script belongs to a bracket or to all that it closes.
        base = "" if element.name in ("mfrac", "mroot") else texts.pop(0)
        return f"{base}{SHAPES[element.name]}({','.join(texts)})"
    return "".join(texts) if children else symbols(element.get_text())


def tokens(html: str) -> list[str]:
    """Each formula, the ends of each item, cell or row, and each character of the prose."""
    page, formulas = BeautifulSoup(html, "html.parser"), []
    for math in page.select("math"):
        formulas.append(f"${formula_text(math).strip()}$")
        math.replace_with("\ue000")
    for row in page.select("tr"):
        row.append("\ue001")
    for cell in page.select("td, th, li"):
        cell.insert(0, "\ue002")
        cell.append("\ue002")
    waiting = iter(formulas)
    return [next(waiting) if c == "\ue000" else c for c in symbols(page.get_text())]


def verdict(source: str, theirs: list[str], html: str) -> tuple[str, list[str]]:
    """How the two compare, and the differences that are not the source as it was typed."""
    ours, typed, faults = tokens(html), symbols(source), []
    if ours == theirs:
        return "the same", []
    if "".join(ours) == typed:
        return "all as typed", []
    for change, a, b, c, d in SequenceMatcher(None, theirs, ours, autojunk=False).get_opcodes():
        there, here = "".join(theirs[a:b]), "".join(ours[c:d])
        # We may add what JupyterLab hides, or give a formula's source, but may leave nothing out.
        is_source = all(len(token) > 1 for token in theirs[a:b]) and re.search(r"[$\\]", here)
        if change != "equal" and not (here in typed and (change == "insert" or is_source)):
            faults.append(f"  JupyterLab: {there!r}\n  ours:       {here!r}")
    return "different" if faults else "in part as typed", faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("notebooks", nargs="*", type=Path)
    parser.add_argument("--cells", type=int, help="a seeded sample, half of it with formulas")
    parser.add_argument("--python", default=sys.executable, help="one that has JupyterLab")
    options = parser.parse_args()
    cells = markdown_cells(options.notebooks or sorted(paths.HANDOUTS.glob("*/*.ipynb")))
    if options.cells:
        random.Random(0).shuffle(cells)
        half = options.cells // 2
        cells = [c for c in cells if "$" in c][:half] + [c for c in cells if "$" not in c][:half]
    counts, formulas = Counter[str](), Counter[str]()
    with jupyterlab(options.python) as page:
        for source in cells:
            theirs, html = tokens(page.evaluate(RENDER, source)), str(render_answer(source))
            name, faults = verdict(source, theirs, html)
            counts[name] += 1
            formulas["in JupyterLab"] += sum(len(token) > 1 for token in theirs)
            formulas["in ours"] += html.count("<math")
            if faults:
                print(f"{source[:150]!r}", *faults, sep="\n")
    print(f"{len(cells)} cells: {dict(counts)}. Formulas: {dict(formulas)}.")
    return 1 if counts["different"] else 0


if __name__ == "__main__":
    sys.exit(main())
