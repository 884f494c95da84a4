"""Write the site for all bundled lessons, search it for answers, and open it as a phone would.

python scripts/site_trial.py                       # the whole trial; needs Chromium
python scripts/site_trial.py --site DIR            # the same on a site that is written already
python scripts/site_trial.py --picture docs/images/lesson.png    # only the README's picture
"""

import argparse
import csv
import io
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from PIL import Image
from playwright.sync_api import sync_playwright

sys.path.append(str(Path(__file__).parents[1] / "tests"))
sys.path.append(str(Path(__file__).parents[1] / "tests/handout"))

from test_leaks import bank_of, secrets, squeezed

from logitlab.assignment import paths
from logitlab.build.lesson import read_lesson, without_markers
from logitlab.kit.kinds.choice import Options
from logitlab.render.markdown import render_markdown

PHONE = {"width": 360, "height": 740}
TELLING_LINE = 25  # characters without spaces
TELLING_DIGITS = 4
EXPECTED_FILE = r"\.logitlab-site\.json|site\.css|(\w+/)?index\.html|\w+/picture-\d+\.(png|jpeg)"
# Whatever sticks out of the screen, and is not inside something that scrolls by itself.
OVERFLOWING = """() => [document.documentElement, ...document.querySelectorAll(".markdown")]
  .filter(part => part.scrollWidth > part.clientWidth + 1)
  .map(part => part.innerText.slice(0, 60))"""
PRINT_VALUES = """
import numpy, pandas
with numpy.printoptions(threshold=10**6), pandas.option_context("display.max_rows", None):
    for value in [{}]:
        print("VALUE:", value)
"""


def write_site(folder, *lessons):
    command = [sys.executable, "-m", "logitlab", "site", *lessons, "--out", folder]
    subprocess.run(command, cwd=folder.parent, check=True)


def words_of(html):
    return BeautifulSoup(html, "html.parser").get_text()


def secret_texts():
    """Each text that no file may hold, without spaces, with its kind."""
    found = dict(secrets())
    handouts = squeezed("".join(map(handout_source, paths.assignments())))
    for name, folder in paths.assignments().items():
        for cell in read_lesson(folder).code:
            for line in map(squeezed, without_markers(cell.source).splitlines()):
                if len(line) >= TELLING_LINE and line not in handouts:
                    found[line] = "model line"
        for question in bank_of(name).questions:  # as a page would have them, without Markdown
            prose = [] if question.is_automatic else [question.model_answer]
            prompt = squeezed(words_of(render_markdown(question.prompt)))
            for text in [*prose, *(note.text for note in question.judged_by.solution_notes())]:
                for sentence in re.split(r"(?<=[.?])\s", words_of(render_markdown(text))):
                    if len(sentence.split()) >= 12 and squeezed(sentence) not in prompt:
                        found[squeezed(sentence)] = "model prose"
        for table in folder.glob("checks/*.csv"):
            for row in list(csv.reader(table.read_text("utf-8").splitlines()))[1:]:
                forms = [",".join(row), "".join(row), "".join(row[1:])]
                found |= {squeezed(f): "private truth" for f in forms if len(f) >= 14}
    return found


def handout_source(name):
    notebook = nbformat.read(paths.HANDOUTS / name / f"{name}.ipynb", 4)
    return "\n".join(cell.source for cell in notebook.cells)


def hidden_numbers(name):
    """The lesson's value answers, rounded in each way that keeps them telling."""
    kinds = bank_of(name).automatic().items()
    values = [
        (q, kind) for q, kind in kinds if not kind.function_suite and not isinstance(kind, Options)
    ]
    if not (names := [n for question, kind in values for n in kind.answer_names(question)]):
        return set()
    code = "\n".join(cell.source for cell in read_lesson(paths.SOLUTIONS / name).code)
    script = f"import matplotlib\nmatplotlib.use('agg')\n{code}"
    script += PRINT_VALUES.format(", ".join(names))
    printed = subprocess.run(
        [sys.executable, "-B", "-W", "ignore", "-c", script],
        cwd=paths.HANDOUTS / name,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    found = set()
    for value in printed.split("VALUE:")[1:]:
        numbers = [float(number) for number in re.findall(r"\d+\.\d{4,}", value)]
        digits = TELLING_DIGITS + len(str(len(numbers))) - 1  # many numbers match more by chance
        rounded = {f"{number:.{places}f}" for number in numbers for places in range(1, 9)}
        found |= {r for r in rounded if len(r.replace(".", "").strip("0")) >= digits}
    return found


def faults_in_files(site):
    texts = secret_texts()
    print(f"Searching for {len(texts)} secret texts.")
    for file in filter(Path.is_file, site.rglob("*")):
        name, raw = file.relative_to(site).as_posix(), file.read_text("utf-8", errors="replace")
        if not re.fullmatch(EXPECTED_FILE, name):
            yield f"{name}: a stray file"
        readable = squeezed(raw + (words_of(raw) if file.suffix == ".html" else ""))
        yield from (f"{name}: {kind}: {text}" for text, kind in texts.items() if text in readable)
        for folder in (paths.PACKAGE, sys.prefix, "logitlab-site-", "ipykernel_"):
            if str(folder) in raw:
                yield f"{name}: a path of this machine: {folder}"
    for name in paths.assignments():
        page = BeautifulSoup((site / name / "index.html").read_bytes(), "html.parser")
        outputs, hidden = page.select(".result"), hidden_numbers(name)
        shown = {n for output in outputs for n in re.findall(r"\d+\.\d+", output.get_text(" "))}
        yield from (f"{name}: a hidden value: {number}" for number in sorted(shown & hidden))
        for typed in page.select(".as-typed"):
            yield f"{name}: shown as typed: {typed.get_text()[:60]!r}"
        plots, notes = len(page.select("img")), len(page.select(".cell > .note"))
        print(
            f"{name}: {len(outputs)} outputs, {plots} of them plots; {notes} cells withheld; "
            f"{len(hidden)} roundings of hidden values sought"
        )


def chromium(playwright):
    flags = ["--disable-background-networking", "--disable-gpu"]
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


def faults_on_a_phone(site):
    with sync_playwright() as playwright:
        context = chromium(playwright).new_context(viewport=PHONE, offline=True)
        tab, requests, errors = context.new_page(), [], []
        tab.on("request", lambda request: requests.append(request.url))
        tab.on("console", lambda message: errors.append(message.text))  # such as a refused load
        for file in sorted(site.rglob("*.html")):
            name = file.relative_to(site)
            tab.goto(file.as_uri())
            tab.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
            tab.evaluate("[...document.images].forEach(image => image.loading = 'eager')")
            tab.wait_for_function("() => [...document.images].every(image => image.complete)")
            yield from (f"{name}: too wide: {text!r}" for text in tab.evaluate(OVERFLOWING))
            images = "[...document.images].map(i => [i.src, i.alt.trim(), i.naturalWidth])"
            for source, words, width in tab.evaluate(images):
                if not (words and width):
                    yield f"{name}: {source} has no alternative text, or does not load"
            for link in tab.evaluate("[...document.links].map(a => a.getAttribute('href'))"):
                path, _, anchor = link.partition("#")
                is_there = not anchor or tab.evaluate("id => !!document.getElementById(id)", anchor)
                if not (link.startswith("http") or (is_there and (file.parent / path).exists())):
                    yield f"{name}: the link {link} leads nowhere"
        inside = (f"{site.as_uri()}/", "data:")
        yield from (f"a request leaves: {url}" for url in requests if not url.startswith(inside))
        yield from (f"Chromium says: {error}" for error in errors)


def save_picture(site, path):
    """The part of hw1 that ends with the plot of the sigmoid."""
    with sync_playwright() as playwright:
        tab = chromium(playwright).new_page(viewport={"width": 1120, "height": 1180})
        tab.goto((site / "hw1/index.html").as_uri())
        tab.locator("#exercise-1-sigmoid").evaluate("heading => heading.scrollIntoView()")
        plot = tab.locator("img").nth(1)
        plot.evaluate("image => image.decode()")
        box = plot.bounding_box()
        tab.set_viewport_size({"width": 1120, "height": round(box["y"] + box["height"]) + 8})
        image = Image.open(io.BytesIO(tab.screenshot()))
    image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)
    print(f"Wrote {path}, {path.stat().st_size // 1000} kB.")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--site", type=Path, help="A site that is written already.")
    parser.add_argument("--picture", type=Path, help="Only save the README's picture there.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        site = (options.site or Path(scratch, "site")).resolve()
        if not options.site:
            write_site(site, *(["hw1"] if options.picture else []))
        if options.picture:
            return save_picture(site, options.picture)
        faults = [*faults_in_files(site), *faults_on_a_phone(site)]
    print(*faults, f"{len(faults)} faults.", sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
