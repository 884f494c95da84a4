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


def choose_quiz(classroom: OpenClass) -> Quiz:
    """Return the quiz to grade by: the course's, or else the class's own copy.

    Once sheets are entered, the course's is used only if it has at most gained make-up sheets.
    """
    name, copy_path = classroom.state.assignment, classroom.folder.quiz
    course_quiz = stored_quiz(classroom.config, name)
    class_copy = read_quiz(copy_path) if copy_path.is_file() else None
    entered = {h.typed.sheet_number for h in classroom.state.handins.values() if h.typed}
    source = paths.quiz_folder(classroom.config, name) / paths.QUIZ
    if (
        class_copy
        and course_quiz
        and entered
        and course_quiz.sittings[: len(class_copy.sittings)] != class_copy.sittings
    ):
        classroom.notes.append(
            f"{source} does not have the sheets that this class has, so the class keeps its own "
            "copy. Grade a quiz that was drawn afresh into another --out."
        )
        course_quiz = None
    quiz = course_quiz or class_copy
    if quiz is None or not entered <= quiz.sheets.keys():
        raise UserError(
            f"{copy_path} is missing. Restore it, or the quiz that was printed as {source}."
        )
    classroom.check_quiz_settings(quiz.bank())
    return quiz


def keep_quiz(classroom: OpenClass, quiz: Quiz) -> None:
    """Store a copy of the quiz in the class, which can then be graded without the quiz's folder."""
    write_atomically(classroom.folder.quiz, encode_quiz(quiz))
    write_atomically(classroom.folder.bank, encode_bank(quiz.bank()))
    classroom.forget_bank()


def score_sheets(classroom: OpenClass, quiz: Quiz) -> set[str]:
    """Store each hand-in's result, and return the keys of those that are new or have changed."""
    changed = set()
    for key, handin in classroom.state.handins.items():
        assert handin.typed
        record = StoredResult(
            score(quiz, handin.typed, classroom.bank.points), "", handin.counting_digest
        )
        if record != classroom.folder.record(key):
            classroom.folder.save_record(key, record)
            changed.add(key)
    return changed
