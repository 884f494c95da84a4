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
from logitlab.build.cases import with_model_calls
from logitlab.build.editions import checks_digest, edition, lesson_checks_digest
from logitlab.build.inferring import infer_exercise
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
    """Return a new bank for the assignment in `folder`, with the cases of each function drawn.

    A question whose checks have not changed keeps its cases from `earlier`. If `earlier` has
    another seed, it keeps only the public ones.
    """
    lesson, sources = read_lesson(folder), digests.sources_digests(folder)
    _refuse_stray_names(folder, lesson)
    handout_code, libraries = lesson.given_statements(), _allowed_libraries(folder, earlier)
    reusable, earlier_seed = _reusable_cases(earlier), earlier.seed if earlier else 0
    exercises = {name: _exercise_of(folder, lesson, name) for name in lesson.prompts}

    questions = []
    with (
        open_sandbox(must_confine=False, memory_mb=LESSON_MEMORY_MB) as sandbox,
        closing(SolvedLesson(sandbox, folder, libraries)) as solved,
        open_sandbox(must_confine=False, memory_mb=LESSON_MEMORY_MB) as second_sandbox,
        closing(SolvedLesson(second_sandbox, folder, libraries)) as second_run,
    ):
        for name, exercise in exercises.items():
            _refuse_unmarked_answer(folder, lesson, name, exercise)
            has_checks = name in paths.names_with_checks(folder)
            if has_checks and not exercise.takes_answer_from_lesson:
                checks = checks_digest(folder, name, uses_data=exercise.rests_on_data)
            else:
                checks = lesson_checks_digest(folder, lesson, name)
            cases = reusable.get((name, checks))
            asked = LessonQuestion(name, lesson, solved, second_run, seed, cases, earlier_seed)
            authors_file = checks_file(folder, name) if has_checks else folder / paths.LESSON
            with errors_located_in(authors_file):
                kind = exercise.stored(asked)
            model_code = exercise.model_code(asked, lesson.code, handout_code)
            if isinstance(kind, Suite):
                kind = with_model_calls(kind, [code.source for code in model_code], exercises)
            answer = lesson.answer(name) if isinstance(kind, Automatic) else lesson.response(name)
            model_function = model_code if kind.function_suite else []
            questions.append(
                Question(
                    name=name,
                    points=float(exercise.worth),
                    judged_by=kind,
                    hints=list(exercise.hints),
                    prompt=lesson.prompts[name],
                    model_answer=answer,
                    model_code=model_code,
                    checks_digest=checks,
                    edition=edition(folder, lesson, name, checks, model_function),
                    sources_digest=sources[name],
                )
            )
    return Bank(
        assignment=folder.name.lower(),
        title=lesson.title,
        seed=seed,
        questions=questions,
        handout_code=handout_code,
        libraries=libraries,
        judge_digest=digests.CASES_VERSION,
        sources_digest=sources[""],
        location=str(folder),
    )


def _reusable_cases(earlier: Bank | None) -> dict[tuple[str, str], Suite | None]:
    """Return the cases of a bank that this engine drew, by question and digest of its checks."""
    if earlier is None or earlier.judge_digest != digests.CASES_VERSION:
        return {}
    return {(q.name, q.checks_digest): q.judged_by.function_suite for q in earlier.questions}


def _exercise_of(folder: Path, lesson: Lesson, name: str) -> Exercise:
    """Return a question's exercise, from its checks file or else from the lesson."""
    if name in paths.names_with_checks(folder):
        return load_exercise(folder, name)
    with errors_located_in(folder / paths.LESSON):
        return infer_exercise(lesson, name)


def _refuse_stray_names(folder: Path, lesson: Lesson) -> None:
    """Stop the build if a checks file has no question, or `outline` finds other questions."""
    if strays := set(paths.names_with_checks(folder)) - set(lesson.prompts):
        raise UserError(
            f"{folder / paths.LESSON} has no question named {min(strays)}. Delete "
            f"checks/{min(strays)}.py, or if it holds helpers, start its name with _."
        )
    if disputed := set(paths.questions_in(folder)) ^ set(lesson.prompts):
        raise UserError(
            f"{folder / paths.LESSON}: start the question {min(disputed)} with `# %% [raw]`, "
            f"`# # BEGIN QUESTION` and `# name: {min(disputed)}`, each on a line of its own."
        )


def _refuse_unmarked_answer(folder: Path, lesson: Lesson, name: str, exercise: Exercise) -> None:
    """Stop the build if otter would leave any of the model answer in the handout."""
    if lesson.shows_answer(name, is_written=isinstance(exercise, Written)):
        raise UserError(
            f"{folder / paths.LESSON}: the handout would show the model answer to {name}, or a "
            "part of it. Put it between `# BEGIN SOLUTION` and `# END SOLUTION`, or end every one "
            "of its lines with `# SOLUTION`, in capitals. A helper for students goes above the "
            "question."
        )


def requirements_of(folder: Path) -> list[Requirement]:
    """Return the libraries in an assignment's requirements.txt, or [] if it has none."""
    file = folder / paths.REQUIREMENTS
    lines = file.read_text("utf-8-sig", errors="replace").splitlines() if file.exists() else []
    try:
        return [Requirement(text) for line in lines if (text := line.partition("#")[0].strip())]
    except InvalidRequirement as error:
        raise UserError(f"{file} takes one library a line, such as `sympy`: {error}") from error


def _allowed_libraries(folder: Path, earlier: Bank | None) -> Libraries:
    """Return the libraries in requirements.txt, with the modules that students may import.

    Those are their own modules, and those of the libraries that they require directly. While the
    list is unchanged, the modules are kept from `earlier`.
    """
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
    public = (m for m in modules if m.isidentifier() and not m.startswith("_"))
    return Libraries(names, tuple(sorted(public)))


def _is_always_needed(requirement: Requirement) -> bool:
    return not requirement.marker or requirement.marker.evaluate({"extra": ""})
