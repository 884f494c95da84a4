"""Make stock `otter run` grade with the engine in the zip, and execute nothing of the student's."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import nbformat
from otter.plugins import AbstractOtterPlugin

from logitlab.assignment import paths
from logitlab.hosts import bundle
from logitlab.hosts.otter_results import grading_results


class Plugin(AbstractOtterPlugin):  # type: ignore[misc]
    """The hooks that otter calls. They put our results in place of its own."""

    def before_grading(self, config: Any) -> None:
        """Grade the submission with our engine, and then leave otter an empty notebook to run."""
        submission = Path(self.submission_path)
        folder, root = submission.parents[:2]
        shutil.rmtree(folder / bundle.ENGINE)  # otter's copy of ours
        if not (folder / "__init__.py").stat().st_size:  # otter's too
            (folder / "__init__.py").unlink()
        self.grading = grading_results(_run_engine(root))
        if self.grading.has_catastrophic_failure():
            raise self.grading.catastrophic_error  # or otter would write a score of 0
        # otter goes on to unpickle .OTTER_LOG, and to start a kernel that imports from this folder.
        for path in list(folder.iterdir()):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
        nbformat.write(_empty_notebook(), submission)

    def before_execution(self, submission: Any) -> Any:
        """Give otter an empty notebook, whatever it has read."""
        return _empty_notebook()

    def after_grading(self, results: Any) -> None:
        """Overwrite otter's results with those from `before_grading`."""
        vars(results).update(vars(self.grading))


def _run_engine(root: Path) -> dict[str, Any]:
    """Grade in a new process, and return the contents of its results.json.

    It runs the zip's engine, not the installed one, so that an upgrade cannot change a score.
    """
    source = root / "source"
    search_path = filter(None, [str(source / bundle.ENGINE), os.environ.get("PYTHONPATH")])
    subprocess.run(
        [sys.executable, "-P", source / "run_otter.py", root, *paths.answer_folders()],
        cwd=root,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(search_path)},
        check=True,
    )
    results: dict[str, Any] = json.loads((root / "results" / "results.json").read_bytes())
    return results


def _empty_notebook() -> Any:
    return nbformat.v4.new_notebook()
