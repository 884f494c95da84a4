"""What a quiz's report shows: how each drill went, and each student's homework beside the quiz."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from logitlab.assignment.paths import course_order
from logitlab.classroom.grades.book import Book
from logitlab.classroom.grades.standings import Standing
from logitlab.classroom.marking.sheets import known_rubrics
from logitlab.classroom.students.accounts import Accounts
from logitlab.classroom.students.course import GradedClass, find_other_classes
from logitlab.course.people import KEY, Person
from logitlab.kit.kinds.quiz import Answered
from logitlab.sheets import MarkRecord
from logitlab.support.errors import UserError


@dataclass
class WrongAnswerGroup:
    """Students who lost points on a drill for one reason."""

    title: str
    sentence: str = ""  # what the first of them was told, in Markdown
    students: list[str] = field(default_factory=list)  # their keys

    @property
    def count(self) -> int:
        """The number of its students."""
        return len(self.students)


@dataclass
class DrillFindings:
    """How one drill went, over the students whose sheets had it."""

    example: Answered  # the first student's problem
    students: list[str] = field(default_factory=list)
    lost: float = 0
    possible: float = 0
    ways: dict[str, WrongAnswerGroup] = field(default_factory=dict)  # by title


@dataclass(frozen=True)
class QuizAndHomework:
    """One student's points, with what they are out of, on each homework and on its problems."""

    standing: Standing
    on_quiz: dict[str, tuple[float, float]]
    homework: dict[str, list[Standing]]  # several if it was graded in several folders


@dataclass(frozen=True)
class QuizFindings:
    """The parts of the report that only a quiz has."""

    drills: list[DrillFindings]  # the hardest first
    homework: list[str]  # the assignments that its problems are about
    beside: list[QuizAndHomework]
    unavailable: list[str]  # why some homework cannot be shown


def quiz_findings(
    graded_class: GradedClass, accounts: Accounts, everyone: Sequence[Standing]
) -> QuizFindings:
    """Work out the quiz's part of the report, over those who sat it and are not excused."""
    took_quiz = [s for s in everyone if s.result.problems and not s.is_excused and not s.is_group]
    topics = {answered.homework for s in took_quiz for answered in s.result.problems.values()}
    homework, unavailable = sorted(topics, key=course_order), []
    homework_by_person: defaultdict[Person | None, defaultdict[str, list[Standing]]]
    homework_by_person = defaultdict(lambda: defaultdict(list))
    others = find_other_classes(graded_class)
    for name in homework:
        classes = [other for other in others.get(name, []) if isinstance(other, GradedClass)]
        if not classes:
            unavailable.append(f"{name} has not been graded with this course.toml.")
        for other in classes:
            try:
                for person, standing in _standings_by_person(other, accounts):
                    homework_by_person[person][name].append(standing)
            except UserError as error:  # another class's trouble must not stop this one
                unavailable.append(f"{name} cannot be shown: {error}")
    beside = [
        QuizAndHomework(s, _points_by_homework(s), dict(homework_by_person[s.account.person]))
        for s in took_quiz
    ]
    return QuizFindings(_drill_findings(took_quiz), homework, beside, unavailable)


def _standings_by_person(
    other: GradedClass, accounts: Accounts
) -> Iterator[tuple[Person, Standing]]:
    """Yield the other class's standings, each with its student as the quiz's class knows them."""
    bank = other.folder.stored_bank().with_settings(*other.state.choices)
    marks = MarkRecord(other.folder.mark_record)
    marks.rubrics = known_rubrics(other.folder, bank, marks)
    for standing in Book(other, bank).standings(marks):
        if person := standing.account.person:
            ids = [id_ for id_ in person.ids if not id_.scope and id_.issuer != KEY]
            if same := accounts.people.roster.find(Person(person.name, ids)):
                yield same, standing


def _counted_problems(standing: Standing) -> Iterator[tuple[str, Answered]]:
    """Yield the name of each place that counts, with the student's problem there."""
    problems = standing.result.problems
    return ((name, problems[name]) for name in standing.grade.points if name in problems)


def _points_by_homework(standing: Standing) -> dict[str, tuple[float, float]]:
    """Return the student's earned and possible points on the problems about each homework."""
    sums: dict[str, tuple[float, float]] = {}
    for name, answered in _counted_problems(standing):
        earned, possible = sums.get(answered.homework, (0, 0))
        earned += standing.grade.points[name] or 0
        sums[answered.homework] = earned, possible + standing.grade.max_points[name]
    return sums


def _drill_findings(students: Sequence[Standing]) -> list[DrillFindings]:
    """Return the findings of each drill, the hardest first."""
    drills: dict[str, DrillFindings] = {}
    for standing in students:
        for name, answered in _counted_problems(standing):
            found = drills.setdefault(answered.problem.drill, DrillFindings(answered))
            found.students.append(standing.key)
            found.possible += standing.grade.max_points[name]
            found.lost += standing.lost_on(name)
            if standing.lost_on(name):
                way = _reason_for_loss(answered)
                found.ways.setdefault(way.title, way).students.append(standing.key)
    return sorted(drills.values(), key=lambda found: -found.lost / (found.possible or 1))


def _reason_for_loss(answered: Answered) -> WrongAnswerGroup:
    """Return an empty group, titled by the known mistake or else by the first box not right."""
    for typed in answered.boxes:
        if typed.mistake:
            return WrongAnswerGroup(typed.mistake.replace("_", " "), typed.sentence)
    for box, typed in zip(answered.problem.boxes, answered.boxes, strict=True):
        if typed.state == "wrong":
            return WrongAnswerGroup(
                "the wrong conclusion" if isinstance(box.key, str) else "another wrong number"
            )
        if typed.state != "right":
            return WrongAnswerGroup("left empty" if typed.state == "blank" else "could not be read")
    return WrongAnswerGroup("lowered by an override")
