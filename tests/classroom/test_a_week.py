"""An instructor's week, in any order: no mark is lost, and no upload is wrong.

The model below knows only the facts: what each student handed in, what the instructor supplied and
what markers typed. Set WEEKS to play more than the few weeks that CI has time for.
"""

import os
import shutil
import tempfile
from collections import defaultdict
from contextlib import suppress
from itertools import count
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from commands import rows
from lms_courses import LATE_POLICY, WRITTEN, Course, Interrupted, interrupted_at, points, work
from lms_downloads import Handin, canvas, save_zip
from lms_gradebooks import Enrolled, save, save_workbook
from logitlab.sheets import MarkRecord
from logitlab.sheets.marks.record import answer_digest
from logitlab.support.errors import UserError

NUMBERS = [101, 102, 103]
KEYS = {f"{n}student_{n}": n for n in NUMBERS}
STUDENTS = st.sampled_from(NUMBERS)
WORKS = st.tuples(st.integers(1, 4), st.sampled_from(["Likely.", "Unlikely."]))
MARKS = st.lists(st.sampled_from([0, 1.5, 3, None]), min_size=3, max_size=3)
STOPS = st.none() | st.integers(1, 12)  # the write at which a command is interrupted


class Week(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch, self.serial = tempfile.TemporaryDirectory(), count()
        self.course = self.new_course()
        self.own = {}  # by student: the attempt's number, the work, and whether it is late
        self.supplied = {}
        self.entries = {}  # by table and student: the value, and the upload that it is for
        self.standing = defaultdict(set)  # by student and answer: marks, each with those it saw
        self.ever = set()
        self.handed_out = []  # copies of marks.csv, each with what it showed

    def teardown(self):
        self.scratch.cleanup()

    def new_course(self):
        course = Course(Path(self.scratch.name, str(next(self.serial))))
        course.export("Canvas", [Enrolled("Student", str(n), str(n), f"s_{n}") for n in NUMBERS])
        course.settings(LATE_POLICY)
        return course

    def counting(self, student):
        return self.supplied.get(student, self.own[student])

    def save_download(self, course, assignment="hw1"):
        handins = [
            Handin(f"Student {n}", n, {f"a-{attempt}.ipynb": work(*done, assignment)}, late=late)
            for n, (attempt, done, late) in self.own.items()
        ]
        return save_zip(course.root / f"{assignment}.zip", canvas(handins))

    def run(self, stop, *arguments):
        """A command. If it is interrupted, the instructor runs it again."""
        if stop:
            with suppress(Interrupted), interrupted_at(stop):
                self.course.run(*arguments)
            if arguments[0] == "grade":
                try:
                    self.check_upload()
                except UserError as error:
                    assert "did not finish" in str(error)  # noqa: PT017 (it may also succeed)
        self.course.run(*arguments)

    def grade(self, stop, *more):
        self.run(stop, "grade", "hw1", *more, "--out", "graded", "--jobs", 1)

    @initialize(works=st.lists(WORKS, min_size=2, max_size=3), marks=MARKS)
    def first_download(self, works, marks):
        self.own = {n: (0, done, False) for n, done in zip(NUMBERS, works, strict=False)}
        self.grade(None, self.save_download(self.course))
        self.a_marker_returns_a_sheet(0, marks, [0, 1, 2, 3], False, "marks.csv", None)

    @rule(student=STUDENTS, done=WORKS, late=st.booleans(), stop=STOPS)
    def a_student_hands_in(self, student, done, late, stop):
        self.own[student] = next(self.serial), done, late
        self.supplied.pop(student, None)
        self.grade(stop, self.save_download(self.course))

    @rule(student=STUDENTS, done=WORKS, alone=st.booleans(), stop=STOPS)
    def a_file_comes_by_email(self, student, done, alone, stop):
        if student in self.own:
            self.supplied[student] = (serial := next(self.serial)), done, None
            data = work(*done) + b"\n" * serial
            file = self.course.save(f"mail/{student}student_{student}.ipynb", data)
            self.grade(stop, file if alone else "mail")

    @precondition(lambda self: self.supplied)
    @rule(stop=STOPS)
    def a_replacement_is_withdrawn(self, stop):
        self.grade(stop, "hw1.zip", "--student", self.supplied.popitem()[0])

    @rule(source=st.sampled_from(["hw1.zip", "mail", "hw2.zip"]), stop=STOPS)
    def something_is_graded_again(self, source, stop):
        if source == "hw2.zip":
            self.course.grade(self.save_download(self.course, "hw2"))
        self.grade(stop, "mail" if source == "mail" and self.supplied else "hw1.zip")

    @rule(student=STUDENTS, table=st.sampled_from(["days_late", "overrides"]), n=st.integers(0, 2))
    def course_toml_is_edited(self, student, table, n):
        if student in self.own and self.entries.get((table, student), [None])[0] != n:
            self.entries[table, student] = n, self.occasion(table, student)
            self.save_settings(self.course)

    def occasion(self, table, student):
        return self.counting(student) if table == "overrides" else self.own[student]

    def save_settings(self, course):
        lines = [
            f"{table}.{student}{'.sigmoid' * (table == 'overrides')} = {value}\n"
            for (table, student), (value, _) in self.entries.items()
        ]
        course.settings(LATE_POLICY + "".join(lines))

    @rule(move=st.booleans())
    def the_course_is_copied(self, move):
        old, self.course = self.course, self.new_course()
        shutil.copytree(old.root, self.course.root, dirs_exist_ok=True)
        if move:
            shutil.rmtree(old.root)
        else:
            old.settings("assignments.hw1.points.sigmoid = 0")

    @rule()
    def a_sheet_is_handed_out(self):
        shown = {answer: frozenset(marks) for answer, marks in self.standing.items()}
        self.handed_out.append((rows(self.course.sheet), shown))

    @rule(
        age=st.integers(0, 3),
        marks=MARKS,
        order=st.permutations(range(4)),
        cut=st.booleans(),
        name=st.sampled_from(["marks.csv", "marks.xlsx", "../ta.csv", "../ta.xlsx"]),
        stop=STOPS,
    )
    def a_marker_returns_a_sheet(self, age, marks, order, cut, name, stop):
        """The sheet may be old, cut down, and sorted together with its header."""
        self.a_sheet_is_handed_out()
        sheet, shown = self.handed_out[max(-1 - age, -len(self.handed_out))]
        lines, typed = [list(sheet[0])], []
        for row, mark in zip(sheet, marks, strict=False):
            if mark is not None and row["mark"] != f"{mark:g}":
                typed.append((KEYS[row["student"]], row["answer"], mark, row["mark"]))
                lines.append(list((row | {"mark": f"{mark:g}"}).values()))
            elif not cut:
                lines.append(list(row.values()))
        path = self.course.out / name
        (save if path.suffix == ".csv" else save_workbook)(
            path, [lines[at] for at in order if at < len(lines)]
        )
        if typed and sorted(f"{t[2]:g}" for t in typed) == sorted(t[3] for t in typed):
            assert "changed places" in self.course.run("marks", "graded", path, refused=True)
            path.unlink()
            self.course.run("marks", "graded")
            return
        self.run(stop, "marks", "graded", *([path] if name.startswith("..") else []))
        for student, answer, mark, _ in typed:
            self.note(student, answer, mark, shown.get((student, answer), frozenset()))

    def note(self, student, answer, mark, seen):
        if (student, answer, mark, seen) not in self.ever:
            self.ever.add((student, answer, mark, seen))
            self.standing[student, answer] = self.standing[student, answer] - seen | {(mark, seen)}

    @rule()
    def only_some_columns_are_sorted(self):
        sheet = rows(self.course.sheet)
        if sheet[0]["answer"] != sheet[1]["answer"]:
            sheet[0]["mark"] = "1"
            for name in "answer", "mark", "comment":
                sheet[0][name], sheet[1][name] = sheet[1][name], sheet[0][name]
            save(self.course.sheet, [list(sheet[0]), *(row.values() for row in sheet)])
            assert "sorted" in self.course.run("gradebook", "graded", "export.csv", refused=True)
            self.course.sheet.unlink()

    def mark_of(self, student):
        marks = {mark for mark, _ in self.standing[student, self.counting(student)[1][1]]}
        return marks.pop() if len(marks) == 1 else None

    def outdated(self):
        return {
            student
            for (table, student), (_, occasion) in self.entries.items()
            if occasion != self.occasion(table, student)
        }

    def expected(self):
        """The totals on the facts, whatever their order, or None where a fact is missing."""
        totals = {}
        for student, (_, _, late) in self.own.items():
            right, mark = self.counting(student)[1][0], self.mark_of(student)
            days = self.entries.get(("days_late", student), [None if late else 0])[0]
            if mark is not None and days is not None:
                raw = points(right) - 2 + self.entries.get(("overrides", student), [2])[0] + mark
                totals[str(student)] = round(raw * (1 - days / 10), 2)
        return totals

    def check_upload(self):
        held = set(map(str, self.outdated()))
        assert self.course.upload() == {n: t for n, t in self.expected().items() if n not in held}
        assert ("was set before" in self.course.said) == bool(held)
        for student in self.own.keys() - map(int, self.expected()):
            assert f"student_{student}: " in self.course.said.partition("Held back:")[2]

    @precondition(lambda self: self.own)
    @invariant()
    def the_upload_is_right_and_no_mark_is_lost(self):
        self.check_upload()
        record = MarkRecord(self.course.out / "state/marks.jsonl").by_id.values()
        stored = {(KEYS[mark.student], mark.digest, mark.points) for mark in record}
        assert stored == {(n, answer_digest(answer), mark) for n, answer, mark, _ in self.ever}

    @rule()
    def a_clean_run_on_the_same_facts_gives_the_same_upload(self):
        for student in self.outdated():
            self.grade(None, "--confirm", student)
        self.entries = {entry: (n, self.occasion(*entry)) for entry, (n, _) in self.entries.items()}
        clean = self.new_course()
        clean.grade(self.save_download(clean))
        for student, (_, done, _) in self.supplied.items():
            clean.grade(clean.save(f"{student}.ipynb", work(*done)))
        self.save_settings(clean)
        sheet = [row | {"mark": self.mark_of(KEYS[row["student"]])} for row in rows(clean.sheet)]
        assert {row["question"] for row in sheet} == {WRITTEN}
        save(clean.sheet, [list(sheet[0]), *(row.values() for row in sheet)])
        assert clean.upload() == self.course.upload()


TestWeek = Week.TestCase
TestWeek.settings = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("WEEKS", 6)),
    stateful_step_count=20,
    phases=[Phase.generate],  # shrinking a failed week would take many minutes
    suppress_health_check=list(HealthCheck),
)
