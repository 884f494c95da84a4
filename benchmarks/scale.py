"""Time and memory of `logitlab grade` as the class grows.

python benchmarks/scale.py [SIZE ...] [--of hw1 ...] [--jobs 2]
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import product
from pathlib import Path

import psutil
from classes import write_class
from playwright.sync_api import sync_playwright

BIN = Path(sys.executable).parent


def bytes_in_use(process: psutil.Process) -> int:
    """Return 0 for a process that has just ended, so that the others are still counted."""
    try:
        return process.memory_full_info().pss
    except psutil.Error:
        return 0


def seconds_and_peak_mb(command: list[object]) -> tuple[float, float]:
    """Memory is the sum over all its processes, with shared pages counted once."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    while True:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(map(bytes_in_use, family)))
        with suppress(psutil.TimeoutExpired):
            assert process.wait(0.5) == 0
            return time.perf_counter() - started, peak / 2**20


def seconds_to_open(report: Path) -> float:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(offline=True)
        started = time.perf_counter()
        page.goto(report.as_uri())
        page.evaluate("document.body.offsetHeight")  # waits for the layout
        return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[200, 2000])
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--of", nargs="+", default=["hw1"], metavar="HW")
    options = parser.parse_args()
    print("| | Students | Time | Peak memory | Report opens in |\n|---|---|---|---|---|")
    for name, size in product(options.of, options.sizes):
        with tempfile.TemporaryDirectory() as scratch:
            source, out = Path(scratch, "class"), Path(scratch, "out")
            write_class(source, name, size, kind="filled")
            grade = [BIN / "logitlab", "grade", name, source, "--out", out, "--jobs", options.jobs]
            seconds, peak = seconds_and_peak_mb(grade)
            opens = seconds_to_open(out / "report.html")
            print(
                f"| {name} | {size} | {seconds:.0f} s | {peak:.0f} MB | {opens:.2f} s |", flush=True
            )


if __name__ == "__main__":
    main()
