"""Each student's grade, from their raw result, the marks for written answers and the policy."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from logitlab.bank import Bank
from logitlab.classroom.batch import conditions
from logitlab.classroom.folder import ClassFolder, Handin, StoredResult
from logitlab.classroom.handins import HOLDING
from logitlab.classroom.members import Member
from logitlab.classroom.occasions import outdated_entries
from logitlab.classroom.setup import OpenClass
from logitlab.classroom.written_answers import answers_to_mark
from logitlab.grading.results import ExerciseResult, Result
from logitlab.policy import Grade, Rules
from logitlab.policy.settings import fold_name, names_of
from logitlab.sheets import Marking, MarkRecord
from logitlab.submission import Submitter

NOT_SUBMITTED = "not submitted"


@dataclass(frozen=True)
class Standing:
    member: Member
    result: Result
    markings: dict[str, Marking]  # by written question
    grade: Grade
    concerns: list[str]  # what a human should look at

    @property
    def student(self) -> Submitter:
        return self.member.student

    @property
    def key(self) -> str:
        return self.student.key

    @property
    def name(self) -> str:
        return self.student.name

    @property
    def work(self) -> str:
        """The key of the upload that `result` is for, or "" if there is none."""
        return self.member.work

    @property
    def is_group(self) -> bool:
        return self.member.is_group

    @property
    def group(self) -> str:
        return min(self.member.sharing.group, default="")

    @property
    def uses_own_id(self) -> bool:
        """Whether the id that picked their data is one of theirs."""
        row = self.member.row
        names = names_of(self.student) | set(map(fold_name, row.ids if row else ()))
        logins = {name.partition("@")[0] for name in names}
        return fold_name(self.result.identity) in names | logins

    @property
    def is_final(self) -> bool:
        return not self.withheld_because

    @property
    def headline(self) -> str:
        """The total, as the student reads it."""
        total = f"{self.grade.total:g} / {self.grade.max_total:g}"
        return total if self.is_final else f"{total} so far"

    @property
    def about_total(self) -> list[str]:
        """What the student is told below the headline, in plain text."""
        grade, lines = self.grade, self.about_question("total")
        if grade.penalty:
            days = "1 day" if grade.days_late == 1 else f"{grade.days_late} days"
            lines.append(f"You earned {grade.raw_total:g}, less {grade.penalty:g} for {days} late.")
        elif grade.days_late is None and grade.remarks and "total" not in grade.overridden:
            lines.append(
                "This work may be late. Your instructor has yet to settle that, so a penalty may "
                "still come off this total."
            )
        elif not self.is_final:
            lines.append("This total is not final. Part of it waits for your instructor.")
        return lines

    def about_question(self, name: str) -> list[str]:
        """Why a score is not the one that the checks or the marker gave. Empty if it is."""
        if name not in self.grade.overridden:
            return []
        return [f"Your instructor set this score. {self.grade.reasons.get(name, '')}".strip()]

    @property
    def status(self) -> str:
        has_fault = any(exercise.state == "grader fault" for exercise in self.result.exercises)
        return "grader fault" if has_fault else self.result.status

    @property
    def withheld_because(self) -> str:
        """Why the total may not go into a gradebook yet, or "" if it may."""
        if self.result.status != "graded" and "total" not in self.grade.overridden:
            if self.result.status == NOT_SUBMITTED:
                return self.member.concern or "Nothing was handed in. Override the total."
            return f"The upload is {self.result.status}. Replace it, or override the total."
        if self.disputed:
            names = ", ".join(exercise.name for exercise in self.disputed)
            return f"{names} passed in the notebook but not here. Settle it with an override."
        return self.grade.why_incomplete

    @property
    def unmarked(self) -> list[str]:
        """The written answers that its total waits for."""
        is_settled = "total" in self.grade.overridden
        return [
            name for name in self.markings if self.grade.points[name] is None and not is_settled
        ]

    def exercise(self, name: str) -> ExerciseResult | None:
        return next((result for result in self.result.exercises if result.name == name), None)

    def lost_on(self, name: str) -> float:
        """0 while the question has no score."""
        points = self.grade.points.get(name)
        return 0 if points is None else max(round(self.grade.max_points[name] - points, 2), 0)

    @property
    def disputed(self) -> list[ExerciseResult]:
        """The exercises that passed in the notebook, fail here, and have no override yet."""
        return [e for e in _unsettled(self.result, self.grade) if e.dispute]


def _unsettled(result: Result, grade: Grade) -> list[ExerciseResult]:
    """The exercises that are worth points, and whose score the instructor has not set."""
    return [
        exercise
        for exercise in result.exercises
        if grade.max_points.get(exercise.name)
        and not {exercise.name, "total"} & {*grade.overridden}
    ]


def record_of(folder: ClassFolder, bank: Bank, handin: Handin) -> StoredResult:
    """The result of the upload that counts. The result of any other upload is never used."""
    record = folder.record(handin.student.key)
    if record and record.upload == handin.current:
        return record
    reason = "There is no result for this upload, and no copy of it. Give it to `grade` again."
    return StoredResult(Result(bank.assignment, "missing", reason), "", handin.current)


def _standing(
    member: Member, result: Result, bank: Bank, marks: MarkRecord, rules: Rules, holds: list[str]
) -> Standing:
    """`holds` are reasons, from outside the result and the policy, why the grade must wait."""
    written = [q.name for q in bank.questions if not q.is_automatic]
    markings = {
        name: marks.marking(name, member.work, answer)
        for name, answer in answers_to_mark(result).items()
        if name in written
    }
    scores = {exercise.name: exercise.fraction for exercise in result.exercises}
    scores |= {name: marking.fraction for name, marking in markings.items()}
    student = replace(member.student, flagged_late=member.student.flagged_late or member.is_late)
    grade = rules.grade(student, scores, bank.points, member.sharing)
    conflicts = [
        f"The marks for {name} disagree: {marking.conflict}. Enter one in marks.csv."
        for name, marking in markings.items()
        if marking.conflict and grade.points[name] is None and "total" not in grade.overridden
    ]
    if holds or conflicts:
        grade = replace(grade, complete=False, remarks=(*grade.remarks, *conflicts, *holds))
    concerns = [*_concerns(result, grade, markings), *grade.remarks]
    concerns += [member.concern] * ("total" not in grade.overridden)
    return Standing(member, result, markings, grade, list(filter(None, concerns)))


def standings(
    room: OpenClass,
    members: Mapping[str, Member],
    records: Mapping[str, StoredResult],
    marks: MarkRecord,
    confirmed: Collection[str],
) -> list[Standing]:
    """`records` are by the key of the upload."""
    holds = outdated_entries(room.state, room.rules, members, confirmed)
    bank, now = room.bank, conditions(room)
    users_of: defaultdict[str, list[str]] = defaultdict(list)
    for key, record in records.items():
        users_of[record.result.identity].append(key)
    nothing = Result(bank.assignment, NOT_SUBMITTED, "Nothing was handed in.")
    found = []
    for key, member in members.items():
        result = records[member.work].result if member.work else nothing
        standing = _standing(member, result, bank, marks, room.rules, holds.get(key, []))
        found.append(_with_doubt(standing, room.state.handins.get(member.work)))
        if key not in records:
            continue
        handin, concerns = room.state.handins[key], found[-1].concerns
        is_settled = handin.confirmed == handin.current or "total" in standing.grade.overridden
        if result.identity and len(sharers := users_of[result.identity]) > 1 and not is_settled:
            others = ", ".join(other for other in sharers[:6] if other != key)
            concerns.append(
                f"The id {result.identity!r} was also used by {others}. {_confirming(key)}"
            )
        if records[key].conditions not in ("", now):
            which = "this upload" if handin.replacement is None else "the file that you supplied"
            concerns.append(f"Graded on earlier cases or limits. Give {which} to `grade` again.")
    return found


def _with_doubt(standing: Standing, handin: Handin | None) -> Standing:
    """Holds the grade where points may have been lost to the wrong file or to the grader itself."""
    result, grade = standing.result, standing.grade
    if handin is None or "total" in grade.overridden:
        return standing
    is_confirmed = handin.confirmed == handin.current
    remarks = [] if is_confirmed else result.remarks
    of_exercises = [] if is_confirmed else [*_doubted_exercises(result, grade)]
    if not (doubts := [*of_exercises, *remarks, *filter(None, [handin.concern])]):
        return standing
    key = handin.student.key
    settling = f"Override the score, or let it stand by grading with --confirm {key!r}."
    doubt = " ".join([*doubts, settling if of_exercises else _confirming(key)])
    has_lost = any(exercise.earned < exercise.possible for exercise in result.exercises) or any(
        map(standing.lost_on, standing.markings)
    )
    if handin.concern in HOLDING or of_exercises or (remarks and has_lost):
        grade = replace(grade, complete=False, remarks=(*grade.remarks, doubt))
    return Standing(standing.member, result, standing.markings, grade, [*standing.concerns, doubt])


def _doubted_exercises(result: Result, grade: Grade) -> Iterator[str]:
    """For each that lost points and met a limit or a refusal, or was never run: what happened."""
    for exercise in _unsettled(result, grade):
        has_score = exercise.fraction is not None and not exercise.dispute
        if has_score and exercise.earned < exercise.possible:
            if exercise.concern:
                yield exercise.concern
            elif exercise.hit_time_limit:  # a record of format 1 has no `concern` for it
                yield f"{exercise.name} reached the time limit. Is it endless, or only slow?"


def _confirming(key: str) -> str:
    return f"If all is well, grade with --confirm {key!r}."


def _concerns(result: Result, grade: Grade, markings: dict[str, Marking]) -> Iterator[str]:
    if result.status == NOT_SUBMITTED or "total" in grade.overridden:
        return
    if result.status != "graded":
        yield f"{result.status.capitalize()}: {result.reason}"
    elif not grade.overridden and all(e.state == "not started" for e in result.exercises):
        yield "Nothing is started. Was the notebook saved before it was handed in?"
    if others := [e.name for e in _unsettled(result, grade) if e.state == "other edition"]:
        yield (
            f"The handout was another edition, which lacked or changed {', '.join(others)}. If "
            "the whole class had it, grade with its --release. If not, do that into another --out "
            "and give overrides. If it is the same question, use `any_edition`."
        )
    for exercise in _unsettled(result, grade):
        if exercise.fault:
            yield f"The grader failed on {exercise.name}: {exercise.fault.splitlines()[-1]}"
        elif exercise.dispute:
            yield exercise.concern
    for name, marking in markings.items():
        if name in grade.overridden:
            continue
        if marking.changed:
            yield f"The answer to {name} has changed since it was marked."
        elif marking.fraction is None and result.written[name] is None:
            yield f"The place for the answer to {name} was deleted. Look for it in the submission."
