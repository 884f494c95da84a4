"""Time `logitlab check --watch` from a save of hw1 to the last line of its feedback.

Run: python benchmarks/watch.py [--no-fork]. Exits with 1 if a median is over half a second.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from logitlab.assignment.bank import default_bank
from logitlab.study.reports import WATCHING

TARGET_SECONDS = 0.5
ROUNDS = 10
WITHOUT_FORK = "import os; del os.fork; from logitlab.cli import main; main()"

MODEL = {q.name: q.model_answer for q in default_bank("hw1").questions if q.is_automatic}
WRONG_SIGN = "def sigmoid(z):\n    return 1 / (1 + np.exp(z))"
MEAN_FOR_SUM = """def log_likelihood(beta, X, y):
    p = sigmoid(X @ beta)
    return np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))"""

# The answers that are saved, and what the feedback must then say.
SAVES = {
    "first exercise wrong": ({"sigmoid": WRONG_SIGN}, "Next: mend sigmoid"),
    "all right": (MODEL, "Next: write your answer"),
    "two wrong, with follow-through": (
        MODEL | {"sigmoid": WRONG_SIGN, "log_likelihood": MEAN_FOR_SUM},
        "Next: mend sigmoid",
    ),
}


def answered(lesson: str, suffix: str, answers: dict[str, str], remark: str) -> str:
    """The remark makes every save new, so that no remembered result is used."""
    code = "\n\n".join([*answers.values(), f"# {remark}"])
    if suffix == ".py":
        return f"{lesson}\n# %%\n{code}\n"
    notebook = json.loads(lesson)
    notebook["cells"].append({"cell_type": "code", "metadata": {}, "outputs": [], "source": code})
    return json.dumps(notebook)


def next_screen(watcher: "subprocess.Popen[str]") -> str:
    assert watcher.stdout
    screen = ""
    for line in watcher.stdout:
        screen += line
        if WATCHING in line:
            return screen
    raise RuntimeError(f"The watcher has ended:\n{screen}")


def measure(logitlab: list[str], suffix: str) -> dict[str, list[float]]:
    seconds: dict[str, list[float]] = {name: [] for name in SAVES}
    with tempfile.TemporaryDirectory() as root:
        form = "--scripts" if suffix == ".py" else "--notebooks"
        subprocess.run([*logitlab, "start", root, form], check=True, stdout=subprocess.DEVNULL)
        file = Path(root, "hw1", f"hw1{suffix}")
        lesson = file.read_text("utf-8")
        command = [*logitlab, "check", "--watch"]
        with subprocess.Popen(
            command, cwd=root, stdout=subprocess.PIPE, encoding="utf-8"
        ) as watcher:
            try:
                next_screen(watcher)
                for number in range(ROUNDS):
                    for name, (answers, expected) in SAVES.items():
                        text = answered(lesson, suffix, answers, f"save {number}")
                        time.sleep(0.2)
                        started = time.perf_counter()
                        file.write_text(text, encoding="utf-8")
                        screen = next_screen(watcher)
                        seconds[name].append(time.perf_counter() - started)
                        assert expected in screen, screen
            finally:
                watcher.terminate()  # a background job ignores Ctrl-C
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-fork", action="store_true", help="as on macOS and Windows")
    launcher = ["-c", WITHOUT_FORK] if parser.parse_args().no_fork else ["-m", "logitlab"]
    medians = []
    print(f"{'seconds, over ' + str(ROUNDS) + ' saves':44} median  slowest")
    for suffix in (".ipynb", ".py"):
        for name, seconds in measure([sys.executable, *launcher], suffix).items():
            medians.append(statistics.median(seconds))
            print(f"{'hw1' + suffix:11} {name:32} {medians[-1]:6.2f} {max(seconds):8.2f}")
    sys.exit(max(medians) > TARGET_SECONDS)


if __name__ == "__main__":
    main()
