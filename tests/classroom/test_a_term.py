"""A seeded term on Canvas and on Moodle: every view agrees, and no grade falls unasked.

The model knows only the facts: what was handed in and when, what markers typed, and what the
instructor put into course.toml. Set TERMS to play more, and longer, terms than CI has time for.
"""

import os
import random
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from html import unescape
from itertools import count

import pytest

from commands import files_in, grades, rows, type_marks
from lms_courses import REMOVED, Course, work
from lms_gradebooks import Enrolled
from logitlab.assignment.bank import default_bank

STUDENTS = range(101, 107)
SECTIONS = [STUDENTS[::2], STUDENTS[1::2]]
DUE = {"hw1": datetime(2027, 1, 15), "hw3": datetime(2027, 1, 22), "hw2": datetime(2027, 1, 29)}
TEAMS = {"Team One": (101, 104), "Team Two": (102, 103), "Team Six": (105, 106)}  # in hw2
SLIP_DAYS, PERCENT, RECOVER = 2, 10, 0.5
TERMS = int(os.environ.get("TERMS", 0))


@cache
def questions(name):
    return default_bank(name).questions


@dataclass
class Work:
    right: int
    answer: str
    serial: int
    days_late: int = 0


@dataclass
class Assignment:
    course: Course
    first: dict = field(default_factory=dict)  # by owner: a student's number, or a team's name
    revisions: dict = field(default_factory=lambda: defaultdict(list))
    numpy: str = "2.2"  # as of its last grading
    overrides: dict = field(default_factory=dict)  # by student: the question and the points
    excused: set = field(default_factory=set)
    extensions: dict = field(default_factory=dict)
    full_credit: list = field(default_factory=list)
    percent: int = PERCENT
    in_lms: dict = field(default_factory=dict)  # the grades that have gone out
    may_fall: set = field(default_factory=set)  # students whose grade has been asked to
    uploaded: bytes = b""  # grades.csv at the last upload


class Term:
    def __init__(self, root, system, seed):
        self.root, self.system, self.rng = root, system, random.Random(seed)
        self.all = {name: Assignment(Course(root, name, f"graded/{name}")) for name in DUE}
        self.names = {n: ("Same", "Name") if n < 103 else ("Student", f"N{n}") for n in STUDENTS}
        self.serial, self.numpy = count(1), "2.2"
        self.marks, self.extra_days, self.spellings = {}, {}, {}
        self.save_groups(TEAMS)
        for name in DUE:
            for owner in self.owners(name)[:-1]:
                self.all[name].first[owner] = self.new_work(owner)
            self.save_settings()
            self.download(name)
            self.mark(name)

    # The facts, and the totals that follow from them

    def owners(self, name):
        return list(TEAMS) if name == "hw2" else list(STUDENTS)

    def members(self, owner):
        return TEAMS.get(owner, (owner,))

    def owner(self, name, student):
        return next(owner for owner in self.owners(name) if student in self.members(owner))

    def new_work(self, owner, answer=None):
        serial = next(self.serial)
        answer = (
            answer or f"work-of-{self.members(owner)[0]} {serial} {self.rng.choice(['', REMOVED])}"
        )
        return Work(self.rng.randint(1, 4), answer, serial, self.rng.choice([0, 0, 1, 3]))

    def days_late(self, name, student):
        one = self.all[name]
        done = one.first.get(self.owner(name, student))
        is_settled = student in one.excused or one.overrides.get(student, [""])[0] == "total"
        if done is None or is_settled:
            return 0
        allowed = one.extensions.get(student, 0) + self.extra_days.get(student, 0)
        return max(done.days_late - int(allowed), 0)  # late work comes an hour before a day ends

    def slip_days(self, student):
        """Those spent on each assignment."""
        spent = {}
        for name in DUE:
            spent[name] = min(self.days_late(name, student), SLIP_DAYS - sum(spent.values()))
        return spent

    def scores(self, name, owner, done):
        right = done.right - (REMOVED in done.answer and self.all[name].numpy != "2.2")
        automatic = [q.name for q in questions(name) if q.is_automatic]
        mark = self.marks.get((name, owner, done.answer.strip()))
        return {
            q.name: float(automatic.index(q.name) < right) if q.is_automatic else mark
            for q in questions(name)
        }

    def total(self, name, student):
        """None if the facts give no total."""
        one, owner = self.all[name], self.owner(name, student)
        question, points = one.overrides.get(student, ("", 0))
        if student in one.excused or question == "total":
            return "EX" if student in one.excused else points
        if owner not in one.first:
            return None
        uploader = self.members(owner)[0] if self.system == "Canvas" else None
        set_ = dict(one.overrides[who] for who in (uploader, student) if who in one.overrides)
        tries = [
            self.scores(name, owner, done) for done in [one.first[owner], *one.revisions[owner]]
        ]
        raw = 0
        for q in questions(name):
            scores = [one_try[q.name] for one_try in tries]
            if q.name in one.full_credit or q.name in set_:
                raw += q.points if q.name in one.full_credit else set_[q.name]
            elif scores[0] is None or (None in scores and 1 not in scores):
                return None
            else:
                best = max(score for score in scores if score is not None)
                raw += round((scores[0] + RECOVER * (best - scores[0])) * q.points, 2)
        days = self.days_late(name, student) - self.slip_days(student)[name]
        return round(raw - round(raw * days * one.percent / 100, 2), 2)

    # The files that the LMS and the instructor write

    def number(self, name, student):
        """Moodle numbers each assignment afresh."""
        return student if self.system == "Canvas" else (student + int(name[2]) * 2) % 6 + 1

    def spelt(self, *entry):
        """Each entry names its student by one of their ids."""
        student = entry[-1]
        ids = (
            [f"s_{student}@example.edu"]
            if self.system == "Moodle"
            else [f"S_{student}", f"0{student}"]
        )
        return self.spellings.setdefault(entry, self.rng.choice(ids))

    def save_groups(self, teams):
        lines = [f"s_{n},{team}" for team, members in teams.items() for n in members]
        (self.root / "groups.csv").write_text("\n".join(["student,group", *lines]), "utf-8")

    def save_settings(self):
        lines = [
            'timezone = "UTC"',
            f"late = {{ percent_per_day = {PERCENT}, slip_days = {SLIP_DAYS} }}",
        ]
        lines += [
            f'students."{self.spelt("extra", n)}".extra_days = {d}'
            for n, d in self.extra_days.items()
        ]
        for name, one in self.all.items():
            lines += [f"[assignments.{name}]", f"due = {DUE[name]}", f"recover = {RECOVER}"]
            lines += [f"late.percent_per_day = {one.percent}", f"full_credit = {one.full_credit}"]
            lines.append(f"excused = {[self.spelt('excused', n) for n in sorted(one.excused)]}")
            if name == "hw2" and self.system == "Canvas":
                lines.append('groups = "groups.csv"')
            for owner, done in one.first.items():
                if done.days_late:
                    time = DUE[name] + timedelta(days=done.days_late, hours=-1, seconds=done.serial)
                    who = owner if owner in TEAMS else self.spelt("time", owner)
                    lines.append(f'handed_in."{who}" = {time}')
            for n, days in one.extensions.items():
                lines.append(f'extensions."{self.spelt("extension", n)}" = {days}')
            for n, (question, points) in one.overrides.items():
                entry = f'{{ {question} = {points}, reason = "reason-for-{n}" }}'
                lines.append(f'overrides."{self.spelt("override", n)}" = {entry}')
        (self.root / "course.toml").write_text("\n".join(lines), "utf-8")

    def grade(self, name, *more):
        one = self.all[name]
        one.numpy = one.course.numpy = self.numpy
        return one.course.grade(*more)

    def download(self, name, *more):
        one = self.all[name]
        with zipfile.ZipFile(self.root / "download.zip", "w") as archive:
            for at, (owner, first) in enumerate(one.first.items()):
                done, student = [first, *one.revisions[owner]][-1], self.members(owner)[0]
                given, family = (owner, "") if owner in TEAMS else self.names[student]
                if self.system == "Canvas":
                    late = "_LATE" if done is not first or first.days_late else ""
                    start = re.sub(r"\W", "", family + given).lower() + late
                    path = f"{start}_{student}_{900 + done.serial}_a.ipynb"
                else:
                    number = 1 + at if owner in TEAMS else self.number(name, student)
                    path = f"{f'{given} {family}'.strip()}_{number}_assignsubmission_file/a.ipynb"
                saved = (DUE[name] + timedelta(minutes=done.serial)).timetuple()[:6]
                data = work(done.right, done.answer, name) + b"\n" * done.serial
                archive.writestr(zipfile.ZipInfo(path, saved), data)
        self.grade(name, "download.zip", *more)

    def upload(self, name, section):
        one, people = self.all[name], []
        for n in section:
            owner = self.owner(name, n)
            done = [one.first.get(owner), *one.revisions[owner]][-1]
            is_late = done and (done.days_late or one.revisions[owner])
            status = f"Submitted {'again ' * done.serial}" if done else "No submission"
            grade = one.in_lms.get(n, "")
            people.append(
                Enrolled(
                    *self.names[n],
                    str(self.number(name, n)),
                    f"s_{n}",
                    "" if grade == "EX" else str(grade),
                    owner if owner in TEAMS else "",
                    status + (" - 1 day late" if is_late else ""),
                )
            )
        one.course.export(self.system, people)
        uploaded = one.course.upload()
        return {n: uploaded.get(str(self.number(name, n))) for n in section}

    def asks(self, name, *students):
        """What is meant for a student in one assignment may spend slip days of the later ones."""
        for other in list(DUE)[list(DUE).index(name) :]:
            self.all[other].may_fall |= set(students)

    # The steps

    def hand_in(self, name):
        one, owner = self.all[name], self.rng.choice(self.owners(name))
        if not one.revisions[owner]:
            is_by_number = self.system == "Canvas" or owner not in TEAMS
            key = self.number(name, self.members(owner)[0]) if is_by_number else owner
            in_full = ["--student", key] if owner in one.first else []
            one.first[owner] = self.new_work(owner)
            self.save_settings()
            self.download(name, *in_full)
            self.asks(name, *self.members(owner))

    def revise(self, name):
        one = self.all[name]
        owner = self.rng.choice(list(one.first))
        one.revisions[owner].append(
            self.new_work(owner, self.rng.choice([None, one.first[owner].answer]))
        )
        self.download(name, "--revision")

    def mark(self, name):
        """Marks all new answers, and gives one that has a mark another."""
        owners = {f"work-of-{self.members(owner)[0]}": owner for owner in self.owners(name)}
        course, typed, new, corrected = self.all[name].course, {}, {}, {}
        again = self.rng.choice(rows(course.sheet))["answer"]
        for row in rows(course.sheet):
            whose = row["answer"].split()[0]
            if not row["mark"] or row["answer"] == again:
                answer = name, owners[whose], row["answer"]
                self.marks[answer] = typed.setdefault(answer, self.rng.choice([0, 0.5, 1]))
                points = f"{typed[answer] * float(row['out_of']):g}"
                comment = f"On {whose}, {next(self.serial)}."
                (corrected if row["mark"] else new)[row["student"]] = points, comment
        type_marks(course.sheet, new)
        if corrected:  # in a run of its own: with new marks, it can look like a sorted column
            course.run("marks", course.folder)
            type_marks(course.sheet, corrected)
        self.all[name].may_fall |= set(self.members(owners[again.split()[0]]))

    def change_name(self, name):
        student = self.rng.choice(STUDENTS)
        self.names[student] = self.names[student][0], f"New{next(self.serial)}"
        self.download(name)

    def enter(self, name):
        one, student = self.all[name], self.rng.choice(STUDENTS)
        kind = self.rng.choice(["question", "total", "excused", "extension", "extra", "credit"])
        if kind in ("question", "total") and student not in one.excused | one.overrides.keys():
            one.overrides[student] = (
                (questions(name)[0].name, 0.5) if kind == "question" else (kind, 2)
            )
            one.may_fall |= set(self.members(self.owner(name, student)))
        elif kind == "excused" and student not in one.overrides:
            one.excused.add(student)
        elif kind == "extension" and name != "hw2":
            one.extensions[student] = one.extensions.get(student, 0) + self.rng.choice([0.5, 1])
        elif kind == "extra":
            self.extra_days[student] = 1
        elif kind == "credit":
            one.full_credit = [questions(name)[1].name]
        self.save_settings()

    def change_for_everyone(self, name):
        """None of these is meant for one student."""
        one = self.all[name]
        kind = self.rng.choice(["penalty", "credit", "extensions"])
        one.percent += 5 * (kind == "penalty")
        one.full_credit = [] if kind == "credit" else one.full_credit
        one.extensions = {} if kind == "extensions" else one.extensions
        self.save_settings()

    def upgrade(self, name):
        self.numpy = "2.4"
        self.grade(name)

    def lose_a_file(self, name):
        """It is away for one command, as in a synced folder."""
        course = self.all[name].course
        students = sorted(path.parent for path in course.out.glob("students/*/record.json"))
        away = self.rng.choice([self.rng.choice(students), course.out / "state/class.json"])
        away.rename(self.root / "away")
        assert "missing" in course.run("marks", course.folder)
        (self.root / "away").replace(away)

    def sync_an_older_state(self, name):
        path = self.all[name].course.out / "state/class.json"
        older = path.read_bytes()
        self.hand_in(name)
        path.write_bytes(older)

    def regroup(self, _):
        """The list is changed for another assignment, and then put back."""
        self.save_groups({"Team One": (101, 103), "Team Two": (102, 104), "Team Six": (105, 106)})
        self.check()
        self.save_groups(TEAMS)

    def settle(self, _):
        """The instructor does all that they are asked to, and then no grade is left waiting."""
        for name, one in self.all.items():
            self.mark(name)
            self.check()
            self.grade(
                name, *(word for key in grades(one.course.out) for word in ("--confirm", key))
            )
            self.grade(name, "--confirm", "lowered")
            one.may_fall |= set(STUDENTS)
        self.check()
        for name, one in self.all.items():
            expected = {n: self.total(name, n) for n in STUDENTS if self.total(name, n) is not None}
            assert self.final_totals(name) == expected, one.course.said

    # What must hold after every step

    def rows(self, name):
        """The rows of grades.csv by student, as the report's roster tells whose each is."""
        out = self.all[name].course.out
        roster = re.findall(
            r'<tr data-names="(.*?)">(.*?)</tr>', (out / "report.html").read_text("utf-8"), re.S
        )
        found = {}
        for (names, line), row in zip(roster, grades(out).values(), strict=True):
            *_, status, _, total = re.split(r"<td[^>]*>", line)
            assert total == row["total"]
            assert (status in ("graded", "excused") or "verridden: total" in row["remarks"]) or row[
                "complete"
            ] == "no"
            assert status != "incomplete" or row["complete"] == "no"
            if login := re.search(r"\bs_(\d+)", unescape(names)):
                assert int(login[1]) not in found
                found[int(login[1])] = row
        return found

    def final_totals(self, name):
        return {
            n: "EX" if row["status"] == "excused" else float(row["total"])
            for n, row in self.rows(name).items()
            if row["complete"] == "yes"
        }

    def check(self):
        for name, one in self.all.items():
            if not one.uploaded:
                self.send_out(name)
        table = self.term_table()
        stale = [
            n
            for n, one in self.all.items()
            if (one.course.out / "grades.csv").read_bytes() != one.uploaded
        ]
        for name in stale:
            self.send_out(name)
        table = self.term_table() if stale else table
        for name, one in self.all.items():
            final, listed = self.final_totals(name), self.rows(name)
            for n in STUDENTS:
                assert final.get(n) in (None, self.total(name, n)), (name, n)
                shown = {None: "", "EX": "excused"}.get(final.get(n)) or listed.get(n, {}).get(
                    "total"
                )
                assert table[n][name] == (shown if n in final else "")
                if n in listed:
                    pages = files_in(one.course.out / "students" / listed[n]["student"])
                    self.check_page(name, [n], pages["feedback.html"].decode(), final.get(n))
                    self.check_privacy(name, [n], pages["results.json"].decode())
        for n in STUDENTS:
            totals = {name: self.final_totals(name).get(n, 0) for name in DUE}
            counted = [name for name in DUE if totals[name] != "EX"]
            assert float(table[n]["total"]) == pytest.approx(sum(totals[name] for name in counted))
            assert float(table[n]["out_of"]) == sum(
                q.points for name in counted for q in questions(name)
            )
            assert table[n]["slip_days_used"] in ("", str(sum(self.slip_days(n).values())))

    def term_table(self):
        table = self.all["hw1"].course.term(*(one.course.folder for one in self.all.values()))
        keys = {row["student"]: n for name in DUE for n, row in self.rows(name).items()}
        found = {keys[key]: row for key, row in table.items() if key in keys}
        [*absent] = (row for key, row in table.items() if key not in keys)
        assert len(table) == len(STUDENTS)
        return found | dict(zip(sorted({*STUDENTS} - found.keys()), absent, strict=True))

    def send_out(self, name):
        """Uploads each section's grades, and packs the feedback."""
        one, uploaded = self.all[name], {}
        for section in SECTIONS:
            uploaded |= self.upload(name, section)
        final = self.final_totals(name)
        for n, total in uploaded.items():
            assert total == (
                None if (final.get(n), self.system) == ("EX", "Moodle") else final.get(n)
            )
            before = one.in_lms.get(n)
            if total is not None:
                has_fallen = "EX" not in (total, before) and total < (before or 0)
                assert not has_fallen or n in one.may_fall, (name, n, before, total)
                one.in_lms[n] = total
                one.may_fall.discard(n)
        self.check_feedback_zip(name, final)
        one.uploaded = (one.course.out / "grades.csv").read_bytes()

    def check_feedback_zip(self, name, final):
        course, path = self.all[name].course, self.root / "back.zip"
        path.unlink(missing_ok=True)
        course.run("feedback", course.folder, "--out", path, refused=None)
        with zipfile.ZipFile(path) if path.exists() else zipfile.ZipFile(path, "w") as archive:
            for file in archive.namelist():
                number = int(re.search(r"_(\d+)_", file)[1])
                [student] = (n for n in STUDENTS if self.number(name, n) == number)
                is_shared = self.system == "Canvas"  # which posts a file to the whole group
                readers = self.members(self.owner(name, student)) if is_shared else [student]
                [total] = {final[n] for n in readers}
                self.check_page(name, readers, archive.read(file).decode(), total)

    def check_page(self, name, readers, page, total):
        headline = re.search(r"(?:<strong>|\*\*)(Excused|[\d.]+ / \d+( so far)?)", page)[1]
        out_of = sum(q.points for q in questions(name))
        if total is None:
            assert headline.endswith("so far")
        else:
            assert headline == ("Excused" if total == "EX" else f"{total:g} / {out_of:g}")
        self.check_privacy(name, readers, page)

    def check_privacy(self, name, readers, text):
        text = text.replace("\\", "")
        for student in readers:
            assert set(re.findall(r"reason-for-(\d+)", text)) <= {str(student)}
            uploader = self.members(self.owner(name, student))[0]
            assert set(re.findall(r"work-of-(\d+)", text)) <= {str(uploader)}
        assert len(readers) == 1 or "slip day" not in text.lower()


STEPS = [Term.hand_in, Term.revise, Term.mark, Term.change_name, Term.enter, Term.enter, Term.enter]
STEPS += [
    Term.change_for_everyone,
    Term.upgrade,
    Term.lose_a_file,
    Term.sync_an_older_state,
    Term.regroup,
]


@pytest.mark.parametrize("seed", range(TERMS or 1))
@pytest.mark.parametrize("system", ["Canvas", "Moodle"])
def test_a_term(tmp_path, system, seed):
    term = Term(tmp_path, system, f"{system} {seed}")
    term.check()
    steps = [*STEPS, *STEPS, *STEPS, Term.settle] if TERMS else list(STEPS)
    term.rng.shuffle(steps)
    for step in [*steps, Term.settle]:
        name = term.rng.choice(list(DUE))
        print(step.__name__, name)  # shown if the test fails
        step(term, name)
        term.check()
