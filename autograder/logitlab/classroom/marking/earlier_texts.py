"""Keep the marks that were given before outputs, pictures and files counted as a part of an answer.

A mark is tied to an answer's text. Releases up to 0.2.0 knew only what was typed between the
comments, and those up to 0.5.0 left out files such as a PDF. Where such a release has graded an
answer, its text goes on standing for that answer until any part of the answer changes.
"""

from pathlib import Path

from msgspec import Struct, field, json
from msgspec.structs import replace

from logitlab.assignment.bank import Bank
from logitlab.classroom.marking.written_answers import answers_to_mark, text_to_mark
from logitlab.classroom.storage.folder import ClassFolder, StoredResult
from logitlab.classroom.storage.kept_uploads import fingerprint, read_kept_upload
from logitlab.grading.results import Result
from logitlab.grading.written import MAX_TEXT, WrittenReader
from logitlab.intake import Upload, read_upload
from logitlab.intake.attempts import QuestionNames
from logitlab.intake.submission import Document, Unreadable
from logitlab.kit.written.finding import between_comments, text_of
from logitlab.sheets.marks.record import answer_digest
from logitlab.support.files import write_atomically
from logitlab.support.versioned_json import read_stored

FORMAT = 1


class _EarlierTexts(Struct):
    """The content of one student's file in state/earlier-texts/."""

    format: int = FORMAT
    # The text that was marked, by the `_lookup_key` of the answer in full.
    texts: dict[str, str] = field(default_factory=dict)


def with_earlier_texts(
    folder: ClassFolder,
    bank: Bank,
    upload: Upload,
    result: Result,
    document: Document | Unreadable,
    names: QuestionNames,
) -> Result:
    """Return the result with `marked_as` set on each answer that an earlier release read less of.

    Call it before the upload's record is replaced, since that record has the earlier texts.
    """
    path = _path(folder, upload.student.key)
    stored = _EarlierTexts()
    if path.is_file():
        stored = read_stored(path, _EarlierTexts, FORMAT, "Restore it from a backup.")
    record = folder.record(upload.student.key)
    if record and (texts := _texts_to_keep(folder, bank, upload, record, document, names)):
        stored.texts |= texts
        write_atomically(path, json.encode(stored))
    answers = {
        name: replace(result.answers[name], marked_as=stored.texts.get(_lookup_key(name, text), ""))
        for name, text in answers_to_mark(result).items()
        if name in result.answers
    }
    return replace(result, answers=answers)


def _texts_to_keep(
    folder: ClassFolder,
    bank: Bank,
    upload: Upload,
    record: StoredResult,
    document: Document | Unreadable,
    names: QuestionNames,
) -> dict[str, str]:
    """Return the texts that an earlier release stored in the record, by `_lookup_key`."""
    answers = record.result.answers
    has_only_typed_text = bool(answers_to_mark(record.result)) and not answers
    may_lack_files = any(one.other_files and not one.file_digests for one in answers.values())
    if not (has_only_typed_text or may_lack_files):
        return {}
    old_upload = read_kept_upload(folder, upload.student, record.upload)
    graded = read_upload(old_upload, bank.assignment, names) if old_upload else document
    if not isinstance(graded, Document):
        return {}
    if has_only_typed_text:
        return _texts_as_typed(bank, record, graded, is_kept=old_upload is not None)
    if old_upload or fingerprint(upload)[0] == record.upload:
        return _texts_without_files(bank, record.result, graded)
    return {}


def _texts_as_typed(
    bank: Bank, record: StoredResult, document: Document, *, is_kept: bool
) -> dict[str, str]:
    """Return the record's text of each answer that now reads differently, by `_lookup_key`.

    If the graded upload was not kept, `document` is the new one. It is then taken for the same
    answer only if the same was typed in it.
    """
    typed, answers = WrittenReader(bank).read(document)
    now = {
        name: text_to_mark(typed[name], answer)
        for name, answer in answers.items()
        if answer.text or answer.file_digests
    }
    texts = {}
    for name, earlier in answers_to_mark(record.result).items():
        between = text_of(between_comments(document.cells, name) or ())
        is_typed_alike = _comparable_start(between) == _comparable_start(
            record.result.written[name] or ""
        )
        has_changed = name in now and answer_digest(now[name]) != answer_digest(earlier)
        if has_changed and (is_kept or is_typed_alike):
            texts[_lookup_key(name, now[name])] = earlier
    return texts


def _texts_without_files(bank: Bank, result: Result, document: Document) -> dict[str, str]:
    """Return the result's text of each answer whose files it left out, by `_lookup_key`.

    `document` is the one that the result is of.
    """
    _, answers = WrittenReader(bank).read(document)
    texts = {}
    for name, earlier in answers_to_mark(result).items():
        old, new = result.answers[name], answers.get(name)
        if new and new.file_digests and not old.file_digests:
            with_files = replace(old, file_digests=new.file_digests)
            texts[_lookup_key(name, text_to_mark(result.written[name], with_files))] = earlier
    return texts


def _comparable_start(text: str) -> str:
    """Return a text's start without spaces, to compare texts that may have been cut short."""
    return "".join(text.split())[: MAX_TEXT // 2]


def _lookup_key(question: str, text: str) -> str:
    return f"{question} {answer_digest(text)}"


def _path(folder: ClassFolder, key: str) -> Path:
    return folder.root / "state" / "earlier-texts" / f"{key}.json"
