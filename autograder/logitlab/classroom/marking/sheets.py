"""Read mark sheets into the class's record, and write its own sheets afresh."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from logitlab import sheets
from logitlab.assignment import paths
from logitlab.assignment.bank import Bank, read_bank
from logitlab.classroom.marking.written_answers import Attempt
from logitlab.classroom.storage.folder import ClassFolder
from logitlab.classroom.storage.opening import OpenClass
from logitlab.sheets.marks.reading import TAKE_BACK, WrittenAnswers, is_mark_header
from logitlab.sheets.marks.record import Mark, answer_digest, answer_key, marks_with_points
from logitlab.sheets.marks.ticks import Criteria
from logitlab.support.errors import UserError
from logitlab.support.files import quote_for_shell


def update_marks(
    classroom: OpenClass, attempts: Mapping[str, Attempt], more_sheets: Sequence[Path]
) -> sheets.MarkRecord:
    """Read the class's own sheets and `more_sheets` into its record, and return the record.

    Its own sheets are marks.csv and, once somebody has saved one, marks.xlsx. Both are then written
    afresh from the record.
    """
    folder, bank = classroom.folder, classroom.bank
    record = sheets.MarkRecord(folder.mark_record)
    answers = {key: attempt.answers for key, attempt in attempts.items()}
    own_sheets = [path for path in (folder.marks, folder.marks_workbook) if path.exists()]
    # Every sheet is checked before any of them counts.
    sheet_by_path = {
        path: sheets.read_marks(path, record, answers) for path in [*own_sheets, *more_sheets]
    }
    questions = written_questions(bank, classroom.rules.max_points(bank.points))
    for path in more_sheets:
        marked = {mark.question for mark in sheet_by_path[path].marks}
        if marked and marked.isdisjoint(bank.points):
            raise UserError(f"{path} marks {min(marked)!r}, no question of {bank.assignment}.")
    for path, sheet in sheet_by_path.items():
        if summary := _add_to_record(sheet, record, answers, is_asked_for=path in more_sheets):
            classroom.notes.append(f"{path}: {summary}")
    record.rubrics = known_rubrics(folder, bank, record)

    command = f"logitlab marks {quote_for_shell(folder.root)} SHEET"
    classroom.notes += [
        f"{path} was not read. To have it count, run: {command}"
        for path in _unread_sheets(folder.root, list(sheet_by_path), record, answers)
    ]

    style = sheet_by_path.get(folder.marks, sheets.MarkSheet())
    data = sheets.encode_csv(
        sheets.mark_sheet_rows(questions, answers, record, style), style.delimiter
    )
    has_changed = not folder.marks.exists() or folder.marks.read_bytes() != data
    if has_changed and (outdated := _count_of_other_rubric(record, answers)):
        classroom.notes.append(
            f"Marks that stay as given, since the rubric has other items than their marker saw: "
            f"{outdated}. They have a `note` in {folder.marks}."
        )
    workbook = folder.marks_workbook
    if workbook in own_sheets and (has_changed or not classroom.outputs.is_untouched(workbook)):
        rows = sheets.mark_sheet_rows(questions, answers, record, sheet_by_path[workbook])
        classroom.outputs.write(
            workbook, sheets.xlsx_with_rows_replaced(workbook, is_mark_header, rows)
        )
    classroom.outputs.write(folder.marks, data)
    return record


def known_rubrics(
    folder: ClassFolder, present: Bank, record: sheets.MarkRecord
) -> dict[str, list[Criteria]]:
    """Return each question's present rubric and, if needed, those of earlier snapshots.

    This is the value for `record.rubrics`, without which ticks are not added up again. The earlier
    rubrics tell whether a mark came from its ticks, where its sheet did not say.
    """
    banks = [present]
    if any(mark.met and mark.follows_ticks is None for mark in record.by_id.values()):
        others = (path for path in folder.snapshots.glob("*") if path.name != present.folder.name)
        banks += [read_bank(path / paths.BANK) for path in others if (path / paths.BANK).exists()]
    rubrics: dict[str, list[Criteria]] = {}
    for bank in banks:
        for name, rubric in bank.rubrics.items():
            rubrics.setdefault(name, []).append(rubric.criteria)
    return rubrics


def _count_of_other_rubric(record: sheets.MarkRecord, answers: WrittenAnswers) -> int:
    """Count the marks whose marker saw other rubric items than the present ones."""
    marks = (
        record.mark_that_counts(record.current(question, student, answer_digest(answer)))
        for student, own in answers.items()
        for question, answer in own.items()
    )
    return sum(record.is_of_other_rubric(mark) for mark in marks if mark)


def _unread_sheets(
    root: Path, read: list[Path], record: sheets.MarkRecord, answers: WrittenAnswers
) -> Iterator[Path]:
    """Yield other sheets in the class folder, such as "marks (1).csv", that may have new marks."""
    known = {path.resolve() for path in read}
    for path in sorted(root.iterdir()):
        is_sheet = "marks" in path.name.lower() and path.suffix.lower() in (".csv", ".xlsx")
        if is_sheet and path.resolve() not in known and not path.name.startswith((".", "~")):
            try:
                marks = sheets.read_marks(path, record, answers).marks
            except UserError:
                yield path
            else:
                if any(mark.id not in record.by_id for mark in marks):
                    yield path


def _add_to_record(
    sheet: sheets.MarkSheet, record: sheets.MarkRecord, answers: WrittenAnswers, is_asked_for: bool
) -> str:
    """Add the sheet's marks to the record, and return a summary of what became of them."""
    superseded = sum(map(record.is_replaced, marks_with_points(sheet.marks)))
    new = record.add(sheet.marks)
    words = [f"New marks and comments: {len(new)}."] if new or is_asked_for else []
    if new and (unused := _count_without_answer(new, answers)):
        words.append(f"Kept, but for answers that are not in the class now: {unused}.")
    words += _unfinished_mark_warnings(new, record)
    if superseded:
        words.append(f"Read before and changed since, so they do not count: {superseded}.")
    if sheet.outdated_rows:
        outdated = ", ".join(sheet.outdated_rows[:10])
        words.append(
            f"It shows an earlier mark for {outdated}, which does not count. "
            "To change a mark back, open marks.csv afresh and type it there."
        )
    if sheet.emptied:
        words.append(
            f"Marks that were deleted, and still count: {sheet.emptied}. "
            f"To take a mark back, type {TAKE_BACK} in its place."
        )
    return " ".join(words)


def _count_without_answer(marks: Sequence[Mark], answers: WrittenAnswers) -> int:
    """Count the marks that are for an answer which the class does not have now."""
    present = {
        (*answer_key(question, student), answer_digest(answer))
        for student, own in answers.items()
        for question, answer in own.items()
    }
    return sum((*answer_key(m.question, m.student), m.digest) not in present for m in marks)


def _unfinished_mark_warnings(new: Sequence[Mark], record: sheets.MarkRecord) -> Iterator[str]:
    """Yield warnings about ticks and comments that came without a mark. No student sees those."""
    answers = {(mark.question, mark.student, mark.digest) for mark in new}
    waiting, unseen = 0, 0
    for marks in (record.current(*answer) for answer in answers):
        unfinished = [mark for mark in marks if mark.points is None]
        if marks_with_points(marks):
            unseen += any(mark.comment for mark in unfinished)
        else:
            waiting += any(mark.comment or mark.met for mark in unfinished)
    if waiting:
        yield f"Answers with ticks or a comment, but still no mark: {waiting}."
    if unseen:
        yield (
            f"Answers with a comment that came apart from the mark, and that the student will not "
            f"see: {unseen}. Look under `note` in marks.csv."
        )


def written_questions(bank: Bank, worth: Mapping[str, float]) -> list[sheets.WrittenQuestion]:
    """Return the bank's written questions, on the scale that course.toml gives them."""
    questions = []
    for name, rubric in bank.rubrics.items():
        out_of = worth[name] or bank.points[name] or 1
        lines = "\n".join(rubric.lines(out_of))
        questions.append(sheets.WrittenQuestion(name, out_of, worth[name], lines))
    return questions
