"""Put an assignment's lesson and checks together into a case bank."""

from contextlib import closing
from importlib import metadata
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from logitlab.assignment import digests, paths
from logitlab.assignment.bank import Bank, Question
from logitlab.authoring import Written
from logitlab.authoring.loading import checks_file, errors_located_in, load_exercise
from logitlab.build.asked import LessonQuestion
from logitlab.build.cases import with_uses
from logitlab.build.editions import checks_digest, edition, lesson_checks_digest
from logitlab.build.inferring import exercise_in
from logitlab.build.lesson import Lesson, read_lesson
from logitlab.grading.grader import open_sandbox
from logitlab.grading.solved import SolvedLesson
from logitlab.kit.environment.libraries import Libraries
from logitlab.kit.kinds import Automatic
from logitlab.kit.kinds.base import Exercise
from logitlab.kit.suites.suite import Suite
from logitlab.support.errors import UserError

LESSON_MEMORY_MB = 2_000  # for the solved lesson. `release` tries it under the class's own limit


def draw_bank(folder: Path, seed: int = 0, earlier: Bank | None = None) -> Bank:
    """Reads the lesson and its checks, and draws the cases of each function.

    A question whose checks have not changed keeps its cases from `earlier`. If `earlier` has
    another seed, it keeps only the public ones.
    """
    lesson, sources = read_lesson(folder), digests.sources_digests(folder)
    _refuse_stray_names(folder, lesson)
    handout_code, libraries = lesson.given_statements(), _libraries(folder, earlier)
    is_same_judge = earlier and earlier.judge_digest == digests.CASES_VERSION
    drawn = earlier.questions if earlier and is_same_judge else []
    kept = {(q.name, q.checks_digest): q.judged_by.called for q in drawn}
    kept_seed = earlier.seed if earlier else 0
    exercises = {name: _exercise(folder, lesson, name) for name in lesson.prompts}

    questions = []
    with (
        open_sandbox(must_confine=False, memory_mb=LESSON_MEMORY_MB) as sandbox,
        closing(SolvedLesson(sandbox, folder, libraries)) as solved,
        open_sandbox(must_confine=False, memory_mb=LESSON_MEMORY_MB) as second_sandbox,
        closing(SolvedLesson(second_sandbox, folder, libraries)) as with_other_luck,
    ):
        for name, exercise in exercises.items():
            _refuse_unmarked_answer(folder, lesson, name, exercise)
            has_checks = name in paths.checked_in(folder)
            if has_checks and not exercise.takes_answer_from_lesson:
                checks = checks_digest(folder, name, uses_data=exercise.rests_on_data)
            else:
                checks = lesson_checks_digest(folder, lesson, name)
            cases = kept.get((name, checks))
            asked = LessonQuestion(name, lesson, solved, with_other_luck, seed, cases, kept_seed)
            with errors_located_in(
                checks_file(folder, name) if has_checks else folder / paths.LESSON
            ):
                kind = exercise.stored(asked)
            model_code = exercise.model_code(asked, lesson.code, handout_code)
            if isinstance(kind, Suite):
                kind = with_uses(kind, [code.source for code in model_code], exercises)
            questions.append(
                Question(
                    name,
                    float(exercise.worth),
                    kind,
                    list(exercise.hints),
                    lesson.prompts[name],
                    lesson.answer(name) if isinstance(kind, Automatic) else lesson.response(name),
                    model_code,
                    checks,
                    edition(folder, lesson, name, checks, model_code if kind.called else []),
                    sources[name],
                )
            )
    return Bank(
        folder.name.lower(),
        lesson.title,
        seed,
        questions,
        handout_code,
        libraries,
        digests.CASES_VERSION,
        sources[""],
        location=str(folder),
    )


def _exercise(folder: Path, lesson: Lesson, name: str) -> Exercise:
    if name in paths.checked_in(folder):
        return load_exercise(folder, name)
    with errors_located_in(folder / paths.LESSON):
        return exercise_in(lesson, name)


def _refuse_stray_names(folder: Path, lesson: Lesson) -> None:
    if strays := set(paths.checked_in(folder)) - set(lesson.prompts):
        raise UserError(
            f"{folder / paths.LESSON} has no question named {min(strays)}. Delete "
            f"checks/{min(strays)}.py, or if it holds helpers, start its name with _."
        )
    if unseen := set(paths.questions_in(folder)) ^ set(lesson.prompts):
        raise UserError(
            f"{folder / paths.LESSON}: start the question {min(unseen)} with `# %% [raw]`, "
            f"`# # BEGIN QUESTION` and `# name: {min(unseen)}`, each on a line of its own."
        )


def _refuse_unmarked_answer(folder: Path, lesson: Lesson, name: str, exercise: Exercise) -> None:
    """Stops the build if otter would leave any of the model answer in the handout."""
    if lesson.shows_answer(name, is_written=isinstance(exercise, Written)):
        raise UserError(
            f"{folder / paths.LESSON}: the handout would show the model answer to {name}, or a "
            "part of it. Put it between `# BEGIN SOLUTION` and `# END SOLUTION`, or end every one "
            "of its lines with `# SOLUTION`, in capitals. A helper for students goes above the "
            "question."
        )


def requirements_of(folder: Path) -> list[Requirement]:
    file = folder / paths.REQUIREMENTS
    lines = file.read_text("utf-8-sig", errors="replace").splitlines() if file.exists() else []
    try:
        return [Requirement(text) for line in lines if (text := line.partition("#")[0].strip())]
    except InvalidRequirement as error:
        raise UserError(f"{file} takes one library a line, such as `sympy`: {error}") from error


def _libraries(folder: Path, earlier: Bank | None) -> Libraries:
    """The libraries in requirements.txt, with their modules and those of what they require."""
    names = tuple(str(canonicalize_name(library.name)) for library in requirements_of(folder))
    if earlier and earlier.libraries.names == names:
        return earlier.libraries
    try:
        needed = [Requirement(text) for name in names for text in metadata.requires(name) or []]
    except metadata.PackageNotFoundError as error:
        raise UserError(
            f"{folder / paths.REQUIREMENTS} lists {error.name}, which is not installed. Install "
            "it, and write its name as pip knows it."
        ) from error
    wanted = {*names, *(canonicalize_name(r.name) for r in needed if _is_always_needed(r))}
    owners = metadata.packages_distributions() if names else {}
    modules = (m for m in owners if wanted.intersection(map(canonicalize_name, owners[m])))
    return Libraries(names, tuple(sorted(m for m in modules if m.isidentifier() and m[0] != "_")))


def _is_always_needed(requirement: Requirement) -> bool:
    return not requirement.marker or requirement.marker.evaluate({"extra": ""})
