"""The logitlab command, which also writes down each student's time to the file named first."""

import json
import sys
import time
from pathlib import Path

from logitlab.classroom.uploads.batch import ClassRun
from logitlab.cli import main
from logitlab.intake import Upload

times = {}
grade_one = ClassRun._grade_one


def timed(run: ClassRun, upload: Upload) -> str:
    grader = run.grader
    started, inside = time.perf_counter(), grader.seconds_in_student_code
    outcome = grade_one(run, upload)
    times[upload.student.key] = [
        time.perf_counter() - started,
        grader.seconds_in_student_code - inside,
    ]
    return outcome


if __name__ == "__main__":
    log = Path(sys.argv.pop(1))
    ClassRun._grade_one = timed
    try:
        main()
    finally:
        log.write_text(json.dumps(times), "utf-8")
