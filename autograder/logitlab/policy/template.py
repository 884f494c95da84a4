"""The commented course.toml that an instructor starts from."""

from collections.abc import Mapping
from pathlib import Path

from logitlab.errors import UserError
from logitlab.files import write_atomically
from logitlab.policy.settings import FORMAT, Limits

COURSE = f"""\
# Settings for logitlab. Every one is optional. Remove the # before a line to use it.
format = {FORMAT}

# Another seed draws other hidden test cases.
seed = 0

# The zone of every time that has no offset, here and in downloads.
# timezone = "America/Chicago"

[limits]
time_factor = {Limits().time_factor}  # multiplies each exercise's own CPU limit
memory_mb = {Limits().memory_mb}

[late]
percent_per_day = 0  # of the points earned, for each started day; 0 means no penalty
grace_minutes = 0
max_percent = 100  # the most that lateness can cost

# Below, name a student in quotes, by the `student` column of grades.csv or by an id that
# the download or your gradebook's export holds.
"""

ASSIGNMENT = """
[assignments.{name}]
# due = 2027-01-15 23:59:59
# leave_out = ["{exercise}"]  # neither handed out nor graded
# adjustments = "{name}-adjustments.csv"  # more entries for the tables below, from a sheet
# groups = "groups.csv"  # with the columns student and group

[assignments.{name}.points]
{points}

[assignments.{name}.extensions]
# "student-017" = 2027-01-18 23:59:59  # a new deadline
# "student-018" = 2  # extra days

[assignments.{name}.handed_in]
# "student-019" = 2027-01-16 09:30:00  # replaces the download's time

[assignments.{name}.days_late]
# "student-020" = 1  # replaces all times and extensions

[assignments.{name}.overrides]
# "student-021" = {{ {exercise} = 0 }}  # points, before any late penalty
# "student-022" = {{ total = 0, reason = "Not handed in." }}  # final: no penalty comes off it
"""


def write_template(path: Path, exercises: Mapping[str, Mapping[str, float]]) -> None:
    """`exercises` maps each assignment to its exercises' default points. Never overwrites."""
    if path.exists():
        raise UserError(f"{path} already exists. Edit it, or move it away to get a fresh one.")
    sections = [
        ASSIGNMENT.format(
            name=name,
            points="\n".join(f"# {exercise} = {worth:g}" for exercise, worth in points.items()),
            exercise=next(iter(points), "total"),
        )
        for name, points in exercises.items()
    ]
    write_atomically(path, "".join([COURSE, *sections]).encode("utf-8"))
