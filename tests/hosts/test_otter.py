import json
import os
import pickle
import re
import subprocess
import sys
import zipfile
from importlib.resources import files

import dill
import otter.run
import pytest
from otter.grade.utils import merge_scores_to_df

from logitlab.assignment import paths
from logitlab.hosts.otter_results import pickled_for_otter
from logitlab.render.gradescope import not_graded
from logitlab.support.errors import UserError


class MakesAFolderWhenUnpickled:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def scores(results):
    return {t["name"]: (t["score"], t["max_score"]) for t in results["tests"] if "score" in t}


def otter_run(archive, upload):
    command = [sys.executable, "-m", "otter", "run", "-a", archive, "-o", upload.parent, upload]
    return subprocess.run(command, cwd=upload.parent, capture_output=True, encoding="utf-8")


def test_otter_run_gives_the_same_scores_and_runs_nothing_unconfined(
    container, course, notebook, spy, tmp_path
):
    archive, trace = course / "release" / "autograder.zip", tmp_path / "trace"
    leaves_a_trace = f"import os\nos.mkdir({str(trace)!r})"
    work = notebook(
        sigmoid=spy([archive, paths.SOLUTIONS / "hw1/lesson.py", "data/anes96.csv"]),
        logit=f"def logit(p):\n    return np.log(p / (1 - p))\n{leaves_a_trace}",
    )
    with zipfile.ZipFile(tmp_path / "upload.zip", "w") as upload:
        upload.writestr("hw1.ipynb", work)
        upload.writestr(".OTTER_LOG", pickle.dumps(MakesAFolderWhenUnpickled(trace)))
        upload.writestr("otter.py", leaves_a_trace)

    done = otter_run(archive, tmp_path / "upload.zip")
    assert done.returncode == 0, done.stderr
    results = json.loads((tmp_path / "results.json").read_bytes())
    container.hand_in(work)
    assert scores(results) == scores(container.run())
    assert scores(results)["sigmoid"] == (0, 7)
    assert not trace.exists()
    [public] = [test for test in results["tests"] if test["visibility"] == "visible"]
    assert "read ['anes96.csv']." in public["output"]
    assert "all checks" not in public["output"]


def test_otter_run_stops_without_a_score_when_the_grader_fails(
    course, notebook, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", os.environ["PATH"])  # otter changes it
    with (
        zipfile.ZipFile(course / "release" / "autograder.zip") as whole,
        zipfile.ZipFile(tmp_path / "damaged.zip", "w") as damaged,
    ):
        for name in whole.namelist():
            damaged.writestr(name, b"" if name.endswith(".bank") else whole.read(name))
    (tmp_path / "hw1.ipynb").write_text(notebook(), "utf-8")
    with pytest.raises(UserError, match="no fault of the student's"):
        otter.run.main(
            tmp_path / "hw1.ipynb", autograder=tmp_path / "damaged.zip", output_dir=tmp_path
        )
    assert not (tmp_path / "results.json").exists()


def test_the_image_of_otter_grade_gets_the_whole_zip(course):
    dockerfile = (files("otter.grade") / "Dockerfile").read_text("utf-8")
    added = {
        name for line in re.findall(r"(?m)^ADD (.*) \S+$", dockerfile) for name in line.split()
    }
    with zipfile.ZipFile(course / "release" / "autograder.zip") as archive:
        at_the_top = {name.partition("/")[0] for name in archive.namelist()}
    assert at_the_top == added - {"files*", "requirements.*"} | {"files", "requirements.txt"}


def test_otter_grade_can_tabulate_what_the_container_leaves(container, notebook):
    container.hand_in(notebook(logit="def logit(p):\n    return p"))
    (container.root / "submission_metadata.json").write_bytes(b"")
    expected = scores(container.run())
    graded = dill.loads((container.root / "results" / "results.pkl").read_bytes())
    failed = dill.loads(pickled_for_otter(not_graded("The disk is full.")))
    graded.file, failed.file = "graded.ipynb", "failed.ipynb"

    table = merge_scores_to_df([graded, failed]).set_index("file")
    for name, (score, possible) in expected.items():
        assert table[name][["graded.ipynb", "points-per-question"]].tolist() == [score, possible]
    total = sum(score for score, _ in expected.values())
    assert table["total_points_earned"]["graded.ipynb"] == pytest.approx(total)
    assert table["grading_status"]["failed.ipynb"].startswith("Not graded")
