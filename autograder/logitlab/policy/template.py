"""The short course.toml that an instructor starts from."""

import secrets
from pathlib import Path

from logitlab.policy.settings import FORMAT
from logitlab.support.errors import UserError
from logitlab.support.files import write_atomically

TEMPLATE = """\
# Settings for logitlab. Remove the # before a line to use it. docs/course-toml.md has every key.
format = {format}
seed = {seed}  # draws hidden test cases for your course alone: keep it from students
# timezone = "America/Chicago"

[late]
percent_per_day = 0  # of the points earned, for each started day
# grace_minutes = 15
# slip_days = 3  # late days that cost nothing, for the whole term

# Name a student by the `student` column of grades.csv, or by any id in your gradebook.
# [students."student-017"]
# extra_days = 2  # after every deadline

[assignments.hw1]
# due = 2027-01-15 23:59:59
# extensions."student-018" = 1.5  # days, or a new deadline
# handed_in."student-019" = 2027-01-16 09:30:00  # Canvas and Moodle downloads have no times
# overrides."student-020" = {{ sigmoid = 2, reason = "Right, but slow." }}
# excused = ["student-021"]
# full_credit = ["why_logs"]
# recover = 0.5  # the share of lost points that a revision wins back
"""


def write_template(path: Path) -> None:
    """Write a new course.toml, with a seed that nobody can guess. Never overwrites."""
    if path.exists():
        raise UserError(f"{path} already exists. Edit it, or move it away to get a fresh one.")
    seed = 10**8 + secrets.randbelow(9 * 10**8)  # nine digits
    text = TEMPLATE.format(format=FORMAT, seed=seed)
    write_atomically(path, text.encode("utf-8"))
