"""A class with written answers, and a marker at their page."""

from itertools import count
from unittest import mock

from msgspec.structs import replace

from browsers import wait_for
from lms_courses import ALL, WRITTEN, Course, work
from lms_downloads import Handin, canvas
from lms_gradebooks import Enrolled
from logitlab.assignment.bank import default_bank
from logitlab.classroom.storage import snapshots
from logitlab.kit.kinds.written import Rubric

ITEMS = [
    text
    for question in default_bank("hw1").questions
    if question.name == WRITTEN
    for _, text in question.judged_by.criteria
]
_SHEET_NUMBERS = count(1)


def key_of(number):
    return f"n{1000 + number}student_{1000 + number}"


def hand_in(course, answers):
    """Student n has the id 1000 + n."""
    numbered = dict(enumerate(answers, start=1000))
    handins = [Handin(f"Student N{n}", n, {"a.ipynb": work(ALL, a)}) for n, a in numbered.items()]
    course.download(canvas(handins))
    course.export("Canvas", [Enrolled("Student", f"N{n}", str(n), f"s_{n}") for n in numbered])
    return course


def course_of(root, size, *markers):
    """Student n wrote "Answer n"."""
    course = hand_in(Course(root), numbered_answers(size))
    if markers:
        course.run("share", "graded", *markers)
    return course


def numbered_answers(size):
    return [f"Answer {n}" for n in range(size)]


def change_rubric(course, criteria):
    """Regrades as if the author had changed the written question's checks file."""
    bank = default_bank("hw1")
    questions = [
        replace(q, judged_by=Rubric(criteria)) if q.name == WRITTEN else q for q in bank.questions
    ]
    changed = replace(bank, questions=questions)
    with mock.patch.object(snapshots, "course_bank", return_value=changed):
        return course.grade("--new-cases")


def marks_of(course):
    """In the order of the students' numbers."""
    column = course.column(WRITTEN)
    return [float(column[key]) if column[key] else None for key in sorted(column)]


class Marker:
    """One tab. It has the methods of a tab in browsers.py too."""

    def __init__(self, profile, course, name="ta1", path=None):
        self.profile, self.course = profile, course
        self.path = path or course.out / "marking" / f"{name}.html"
        self.tab = profile.open(self.path)

    def __getattr__(self, name):
        return getattr(self.tab, name)

    def second_tab(self, path=None):
        return Marker(self.profile, self.course, path=path or self.path)

    def number(self):
        """Of the student whose answer is in view."""
        return int(self.text("#answer").split()[1])

    def notice(self):
        return self.text("#notice")

    def marked(self):
        return int(self.text("#count").split()[0])

    def mark_in_box(self):
        return self.js("document.querySelector('#points').value")

    def find(self, number):
        self.press("a", *f"Answer {number}", "Enter", "Escape")
        assert self.number() == number

    def write(self, text):
        self.press("c")
        self.type(text)
        self.press("Enter")

    def save(self, start=None):
        path = self.course.root / f"sheet-{next(_SHEET_NUMBERS)}.csv"
        self.download(start or (lambda: self.press("s")), path)
        assert not self.errors
        return path

    def send(self):
        """Saves the sheet, and has the instructor read it."""
        return self.course.run("marks", "graded", self.save())

    def load(self, sheet):
        self.choose_file("#sheet-file", sheet)
        return wait_for(lambda: sheet.name in (notice := self.notice()) and notice)
