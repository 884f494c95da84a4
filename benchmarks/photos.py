"""Time a marking page whose every answer is a phone's photo: python benchmarks/photos.py [ANSWERS]

The photos are simulated: 12 megapixels of grainy, unevenly lit paper, with thirty lines of text.
"""

import base64
import io
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from logitlab.demo.notebooks import filled_handout

STEPS = 30
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def paper() -> Image.Image:
    light = np.linspace(170, 235, 4000)[:, None, None]
    grain = np.random.default_rng(0).normal(0, 6, (4000, 3000, 3))
    return Image.fromarray((light + grain).clip(0, 255).astype("uint8"))


def notebook(blank: Image.Image, number: int) -> bytes:
    sheet, photo = blank.copy(), io.BytesIO()
    for line in range(30):
        words = f"{number}.{line}: log L(p) = 4 log p + 3 log(1 - p), which peaks at p = 4/7"
        ImageDraw.Draw(sheet).text((150, 120 + 125 * line), words, "#223", font_size=85)
    sheet.save(photo, "JPEG", quality=92)
    answer = "![scan.jpg](attachment:scan.jpg)"
    filled = json.loads(filled_handout("hw1", {"likelihood_in_words": answer}))
    [cell] = [cell for cell in filled["cells"] if cell["source"] == answer]
    cell["attachments"] = {"scan.jpg": {"image/jpeg": base64.b64encode(photo.getvalue()).decode()}}
    return json.dumps(filled).encode()


def timed(root: Path, *arguments: str) -> None:
    start = time.perf_counter()
    command = [sys.executable, "-m", "logitlab", *arguments]
    subprocess.run(command, cwd=root, check=True, capture_output=True)
    print(f"{arguments[0]}: {time.perf_counter() - start:.1f} s")


def main(answers: int, root: Path) -> None:
    blank = paper()
    (root / "class").mkdir()
    for number in range(answers):
        size = (root / f"class/student-{number:03}.ipynb").write_bytes(notebook(blank, number))
    print(f"{answers} notebooks of {size / 1e6:.1f} MB")
    timed(root, "grade", "hw1", "class", "--out", "graded")
    timed(root, "share", "graded", "ta1")
    path = root / "graded/marking/ta1.html"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        moments = [time.perf_counter()]
        page.goto(path.as_uri())
        for _ in range(STEPS):
            page.locator("img:visible").evaluate("picture => picture.decode()")
            page.evaluate(NEXT_FRAME)
            moments.append(time.perf_counter())
            page.keyboard.press("ArrowRight")
    opening, *steps = np.diff(moments)
    print(f"The page has {path.stat().st_size / 1e6:.0f} MB, and opens in {opening:.1f} s.")
    print(f"A step takes {np.median(steps):.2f} s (median), and at most {max(steps):.2f} s.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(int(sys.argv[1]) if sys.argv[1:] else 100, Path(folder))
