"""How long a marking page takes to open and to step, when every answer has a 12-megapixel photo.

python benchmarks/marking_page.py [--answers 100]
"""

import argparse
import io
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright
from sklearn.datasets import load_sample_image

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import browsers
from answer_notebooks import answered, prose
from commands import logitlab

PHONE = 4032, 3024

# From Enter until the next answer's photo is decoded and a frame has been drawn.
STEP = """(async () => {
  const started = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
  const photo = document.querySelector("#answer img");
  if (!photo.complete) await new Promise(loaded => photo.addEventListener("load", loaded));
  await photo.decode();
  await new Promise(requestAnimationFrame);
  return performance.now() - started;
})()"""


def photos(count: int):
    """One real photo, enlarged and given a sensor's noise, and shifted so that no two are equal."""
    enlarged = np.asarray(Image.fromarray(load_sample_image("china.jpg")).resize(PHONE))
    noise = np.random.default_rng(0).integers(-9, 10, enlarged.shape, dtype=np.int16)
    pixels = np.clip(enlarged + noise, 0, 255).astype(np.uint8)
    for number in range(count):
        saved = io.BytesIO()
        Image.fromarray(np.roll(pixels, 40 * number, axis=1)).save(saved, "JPEG", quality=92)
        yield saved.getvalue()


def without_code(cells: list, _: int) -> None:
    cells[:] = [cell for cell in cells if cell["cell_type"] != "code"] + cells[-1:]


def write_page(folder: Path, count: int) -> Path:
    (folder / "class").mkdir()
    for number, photo in enumerate(photos(count)):
        answer = prose(f"Answer {number}. ![my page](attachment:page.png)", page=photo)
        (folder / f"class/student-{number:03}.ipynb").write_bytes(
            answered(answer, change=without_code)
        )
    logitlab("grade", "hw1", "class", "--out", "graded", cwd=folder)
    logitlab("share", "graded", "ta1", cwd=folder)
    page = folder / "graded/marking/ta1.html"
    photo_size, page_size = len(photo) / 1e6, page.stat().st_size / 1e6
    print(f"Each photo has {photo_size:.1f} MB, and the page {page_size:.0f} MB.")
    return page


def measure(name: str, profile, page: Path, count: int) -> None:
    started = time.perf_counter()
    tab = profile.open(page)
    opening = time.perf_counter() - started
    steps = [tab.js(STEP) for _ in range(count)]
    assert tab.text("#count") == f"{count} of {count} marked"
    print(
        f"{name}: opens in {opening:.1f} s; a step takes {statistics.median(steps):.0f} ms "
        f"(median), and at most {max(steps):.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=100)
    count = parser.parse_args().answers
    with tempfile.TemporaryDirectory() as name:
        page = write_page(folder := Path(name), count)
        with sync_playwright() as playwright:
            chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            measure("Chromium", browsers.ChromiumProfile(chromium), page, count)
        (folder / "firefox").mkdir()
        with browsers.firefox("firefox-esr", folder / "firefox") as firefox:
            measure("Firefox", browsers.FirefoxProfile(firefox), page, count)


if __name__ == "__main__":
    main()
