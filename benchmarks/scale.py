"""Time and memory of `logitlab grade` on hw1 as the class grows, and the cost of `--help`.

python benchmarks/scale.py [SIZE ...] [--jobs 2]
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from classes import write_class
from playwright.sync_api import sync_playwright

BIN = Path(sys.executable).parent


def seconds_and_peak_mb(command: list[object]) -> tuple[float, float]:
    """Memory is the sum over all its processes, with shared pages counted once."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    while True:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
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


def seconds_for_help(program: str) -> float:
    runs = []
    for _ in range(7):
        started = time.perf_counter()
        subprocess.run([BIN / program, "--help"], check=True, capture_output=True)
        runs.append(time.perf_counter() - started)
    return statistics.median(runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[200, 2000])
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    for program in ("logitlab", "otter"):
        print(f"{program} --help: {seconds_for_help(program):.2f} s")
    print("| Students | Workers | Time | Peak memory | Report opens in |\n|---|---|---|---|---|")
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            source, out = Path(scratch, "class"), Path(scratch, "out")
            write_class(source, "hw1", size, kind="filled")
            grade = [BIN / "logitlab", "grade", "hw1", source, "--out", out, "--jobs", options.jobs]
            seconds, peak = seconds_and_peak_mb(grade)
            opens = seconds_to_open(out / "report.html")
            print(f"| {size} | {options.jobs} | {seconds:.1f} s | {peak:.0f} MB | {opens:.2f} s |")


if __name__ == "__main__":
    main()
