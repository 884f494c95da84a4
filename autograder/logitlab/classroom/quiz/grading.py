"""Give a class its copy of a quiz, and work out the result of every sheet that is entered."""

from logitlab.assignment import paths
from logitlab.assignment.bank import encode_bank
from logitlab.classroom.storage.folder import StoredResult
from logitlab.classroom.storage.opening import OpenClass
from logitlab.quizzes.folder import stored_quiz
from logitlab.quizzes.scoring import score
from logitlab.quizzes.stored import Quiz, encode_quiz, read_quiz
from logitlab.support.errors import UserError
from logitlab.support.files import write_atomically


def quiz_of(room: OpenClass) -> Quiz:
    """The course's quiz if it has only gained make-up sheets, and else the class's own copy."""
    name, own = room.state.assignment, room.folder.quiz
    course, kept = stored_quiz(room.config, name), read_quiz(own) if own.is_file() else None
    entered = {h.typed.sheet_number for h in room.state.handins.values() if h.typed}
    source = paths.quiz_folder(room.config, name) / paths.QUIZ
    if kept and course and entered and course.sittings[: len(kept.sittings)] != kept.sittings:
        room.notes.append(
            f"{source} does not have the sheets that this class has, so the class keeps its own "
            "copy. Grade a quiz that was drawn afresh into another --out."
        )
        course = None
    quiz = course or kept
    if quiz is None or not entered <= quiz.sheets.keys():
        raise UserError(f"{own} is missing. Restore it, or the quiz that was printed as {source}.")
    room.refuse_stray_places(quiz.bank())
    return quiz


def keep_quiz(room: OpenClass, quiz: Quiz) -> None:
    """The class can then be graded again without the quiz's folder."""
    write_atomically(room.folder.quiz, encode_quiz(quiz))
    write_atomically(room.folder.bank, encode_bank(quiz.bank()))
    room.forget_bank()


def score_sheets(room: OpenClass, quiz: Quiz) -> set[str]:
    """Store each hand-in's result. Returns the keys of those that are new or have changed."""
    changed = set()
    for key, handin in room.state.handins.items():
        assert handin.typed
        record = StoredResult(score(quiz, handin.typed, room.bank.points), "", handin.current)
        if record != room.folder.record(key):
            room.folder.save_record(key, record)
            changed.add(key)
    return changed
