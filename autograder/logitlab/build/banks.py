"""Put an assignment's master and checks together into a case bank."""

from logitlab import paths
from logitlab.authoring.exercises import (
    Choice,
    Exercise,
    Function,
    Personal,
    Written,
    load_exercise,
)
from logitlab.authoring.sources import standalone_source
from logitlab.bank import (
    Bank,
    ChoiceKey,
    PersonalSuite,
    Question,
    Rubric,
    checks_digest,
    master_digest,
)
from logitlab.build.cases import draw_suite
from logitlab.build.master import given_statements, read_master
from logitlab.errors import UserError
from logitlab.kit.program import Program
from logitlab.kit.suite import Case, Check, Known, Suite
from logitlab.kit.values import plain

SAMPLE_ID = "student-017"


def draw_bank(assignment: str, seed: int = 0, earlier: Bank | None = None) -> Bank:
    """Where a checks file is unchanged, `earlier` supplies its cases, or under another seed its
    public cases."""
    master = read_master(assignment)
    if strays := set(paths.course_questions().get(assignment, [])) - set(master.prompts):
        raise UserError(f"The master of {assignment} has no question named {min(strays)}.")
    handout_code = given_statements(master)
    model = Program(master.code, handout_code)
    known = {(q.name, q.checks_digest): q.judged_by for q in (earlier.questions if earlier else [])}

    questions = []
    for name, prompt in master.prompts.items():
        exercise, digest = load_exercise(assignment, name), checks_digest(assignment, name)
        judged_by = known.get((name, digest))
        if not isinstance(exercise, Function):
            judged_by = _without_cases(name, exercise)
        elif not isinstance(judged_by, Suite):
            judged_by = draw_suite(name, exercise, seed)
        elif earlier and earlier.seed != seed:
            judged_by = draw_suite(name, exercise, seed, handout=judged_by)
        questions.append(
            Question(
                name,
                _points(exercise),
                judged_by,
                list(exercise.hints),
                prompt,
                master.answers[name],
                model.needs([name]).code if isinstance(exercise, Function) else [],
                digest,
            )
        )
    return Bank(assignment, master.title, seed, questions, handout_code, master_digest(assignment))


def _points(exercise: Exercise) -> float:
    if isinstance(exercise, Function | Personal):
        return round(sum(check.points for check in exercise.checks), 6)
    if isinstance(exercise, Choice):
        return exercise.points
    return sum(points for points, _ in exercise.rubric)


def _without_cases(
    name: str, exercise: Personal | Choice | Written
) -> ChoiceKey | PersonalSuite | Rubric:
    if isinstance(exercise, Choice):
        return ChoiceKey(
            sorted(exercise.key), isinstance(exercise.key, list), exercise.explanations
        )
    if isinstance(exercise, Personal):
        # A claim that is always true, so that in public only the answer's form is checked.
        zero = Known(plain(0))
        has_form = Case([exercise.answer_of(SAMPLE_ID).call], zero, "equal to", zero, [0], [0])
        checks = [Check("form", "has the form asked for", "", 0, [has_form], [])]
        checks += [Check(c.name, c.title, c.advice, c.points, [], []) for c in exercise.checks]
        form = standalone_source(exercise.form_fault, "form_fault") if exercise.form_fault else ""
        return PersonalSuite(Suite(name, [], checks, [], exercise.seconds), exercise.identity, form)
    return Rubric(exercise.rubric)
