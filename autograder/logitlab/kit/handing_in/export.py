"""Zip a student's notebook for handing in, and judge the saved file as the grader will."""

import sys
import time
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import chain, groupby
from pathlib import Path

from ..environment.machine_fault import MachineFault
from ..kernel.display import Feedback
from ..kernel.forecast import version_note
from ..kernel.saved_verdicts import SavedVerdict, verdicts_in
from ..public import PublicCases
from ..running.public_run import PublicRun, job_for, run_in_public
from ..running.run import Trouble
from ..running.spawned import Spawner
from ..source.program import Program
from ..written.finding import IN_PROSE, defines_in_prose, text_of
from .companions import EARLIER_EXPORTS, companions_of
from .saved_notebook import IS_IN_JUPYTER, SavedNotebook, latest_saved_notebook, save_this_notebook
from .written_export import written_states

RECENT_SECONDS = 60  # outside Jupyter, a save that is newer than this is taken to be up to date
MAX_TROUBLES = 3  # errors that are shown for one answer
MAX_SYNTAX_ERRORS = 5  # that are shown for the notebook
_DELETED = "Was its cell deleted, or not saved? Only what is in the saved file is graded."
_UNCHECKED = "That is no fault of your answers. Run this cell again, or hand in this zip as it is."
_ON_COLAB = (
    "Choose Runtime > Restart session and run all, and look at every check. Then choose "
    "File > Download > Download .ipynb, and hand in that file."
)


def export(
    cases: PublicCases,
    handout: Path,
    folder: Path,
    name: str | None,
    in_kernel: Sequence[SavedVerdict],
) -> Feedback:
    """Zip the notebook in `folder`, run its public checks from the top, and return the report.

    `handout` is the folder that holds the data. `name` is the notebook's file, if the student gave
    one. `in_kernel` has verdicts on the variables as they are now, which stand in for check cells
    that were never run.
    """
    if "google.colab" in sys.modules:  # its notebooks are not files that the kernel can rely on
        return Feedback("form only", cases.assignment, "on Colab", paragraphs=[_ON_COLAB])
    just_saved = save_this_notebook(folder)
    if name:
        saved = SavedNotebook.read(folder / name)
    else:
        saved = just_saved or latest_saved_notebook(cases, folder)
    if saved is None:
        advice = (
            f"No saved notebook {name or f'of {cases.assignment}'} can be read in {folder}. "
            "Save this one there, and run this cell again."
        )
        return Feedback("failed", cases.assignment, "not exported", paragraphs=[advice])
    # The seconds since it was saved. 0 means that it has just been saved for this export.
    age = 0.0 if saved == just_saved else time.time() - saved.path.stat().st_mtime

    files = companions_of(saved.path, "\n".join(cell.source for cell in saved.code))
    files = {name: data for name, data in files.items() if name not in cases.data_files}
    written, pictures = written_states(saved, cases.written)
    files |= pictures
    try:
        archive = _write_zip(cases.assignment, {saved.path.name: saved.data, **files}, folder)
    except OSError as error:
        advice = f"Hand in {saved.path.name} itself, for it cannot be zipped: {error}"
        return Feedback("failed", cases.assignment, "not exported", paragraphs=[advice])

    data = {n: (handout / n).read_bytes() for n in cases.data_files if (handout / n).is_file()}
    program = Program(saved.code, frozenset(cases.handout_code))
    job = job_for(
        Spawner(), program, data | files, cases.questions, cases.libraries, cases.time_factor
    )
    shown = list(verdicts_in(saved.data))
    checked = {verdict.question for verdict in shown if verdict.passed}
    shown += [v for v in in_kernel if v.question not in checked and v.matches_code_in(program)]
    try:
        public = run_in_public(job, cases.questions, handout, shown)
    except MachineFault as fault:
        headline, why = "is zipped, but could not be checked", [str(fault), _UNCHECKED]
        return Feedback("warning", saved.path.name, headline, (), why, download=archive)
    public.run.close()
    troubles = {name: _troubles_to_show(name, public) for name in cases.questions}
    states = [_question_state(name, public, saved, shown, troubles[name]) for name in troubles]
    states += written

    notes = [
        *_grouped_notes(states),
        *_other_syntax_errors(program, chain.from_iterable(troubles.values())),
        *version_note(cases.versions),
    ]
    if files:
        notes.append(f"The zip also holds {', '.join(f'`{name}`' for name in files)}.")
    return _report(saved.path.name, archive, states, notes, age)


def _report(
    notebook: str, archive: str, states: list[Feedback], notes: list[str], age: float
) -> Feedback:
    """Return what the export shows: a pass only if no answer has a fault and the file is fresh.

    `states` has a line for each question, and `age` is the seconds since the file was saved.
    """
    if age:
        stale = (
            f"The notebook was last saved {_duration_in_words(age)} ago, and text typed since then "
            "is not in it. If in doubt, save and run this cell again."
        )
        notes = [*notes, stale]
    all_pass = all(state.state in ("passed", "form only") for state in states)
    # Jupyter saves when asked, so there any older save is a sign that something went wrong.
    is_up_to_date = not age or (age < RECENT_SECONDS and not IS_IN_JUPYTER)
    if all_pass and is_up_to_date:
        notes = [*notes, "Hand in this zip. If you change anything, run this cell again."]
        return Feedback("passed", notebook, "is zipped", (), notes, download=archive, listed=states)
    headline = "is zipped, but see below. Run from the top, the saved file gives:"
    return Feedback("warning", notebook, headline, (), notes, download=archive, listed=states)


def _question_state(
    name: str,
    public: PublicRun,
    saved: SavedNotebook,
    shown: Sequence[SavedVerdict],
    troubles: Sequence[Trouble],
) -> Feedback:
    """Return the export's line for one question, from the run of the saved file."""
    notes = [f"In {trouble.message}" for trouble in troubles]
    kind, judge, bindings = public.questions[name], public.judges[name], public.bindings(name)
    if _lacks_id(name, public):
        how_to_set = _advice_on_id(kind.identity_variable, public.program)
        return Feedback("failed", name, "needs your id", (), [how_to_set, *notes])
    if not judge.is_started:
        if bindings:
            return Feedback("failed", name, "is not set when the cells run in order", (), notes)
        text, code = text_of(saved.cells), [cell.source for cell in saved.code]
        if any(defines_in_prose(answer, text, code) for answer in judge.names):
            return Feedback("failed", name, "is not in a code cell", (), [IN_PROSE])
        if any(verdict.question == name and verdict.passed for verdict in shown):
            return Feedback("failed", name, "was checked, but no cell sets it", (), [_DELETED])
        return Feedback("not started", name, "not started")
    if failure := judge.public_failure:
        places = list(dict.fromkeys(s.code.place for s in bindings if s.is_definition))
        if len(places) > 1:
            where = " and again in ".join(places)
            notes.append(f"It is defined in {where}. The later one counts.")
        advice = [failure.advice] if failure.advice else []
        why = notes or [*failure.example[-2:], *advice]  # those lines show yours and expected
        return Feedback("failed", name, kind.headline(failure, public.identity), (), why)
    return judge.export_summary(shown)


def _lacks_id(name: str, public: PublicRun) -> bool:
    """Return whether the question is attempted and needs the student's id, which is not set."""
    if public.identity or not public.questions[name].identity_variable:
        return False
    return public.judges[name].is_started or bool(public.bindings(name))


def _troubles_to_show(name: str, public: PublicRun) -> list[Trouble]:
    """Return the errors that may explain why a question fails. Return none if it does not fail."""
    if _lacks_id(name, public):
        variable = public.questions[name].identity_variable
        return public.run.troubles_affecting([variable])[:1]
    judge = public.judges[name]
    fails = judge.public_failure if judge.is_started else public.bindings(name)
    return _first_causes(public.troubles_of(name)) if fails else []


def _first_causes(troubles: Sequence[Trouble]) -> list[Trouble]:
    """Return the first few troubles, without repeats and those that follow from an earlier one."""
    by_message: dict[str, Trouble] = {}
    for trouble in troubles:
        if not (trouble.cause and trouble.cause.message in by_message):
            by_message.setdefault(trouble.message, trouble)
    return list(by_message.values())[:MAX_TROUBLES]


def _advice_on_id(variable: str, program: Program) -> str:
    """Return advice on where and how to set the id."""
    places = [s.code.place for s in program.statements if variable in s.binds]
    where = f", in {places[0]}" if places else ""
    return (
        f"Set `{variable}` to your own id, in quotes{where}. Then run that cell and the later "
        "ones again."
    )


def _grouped_notes(states: list[Feedback]) -> Iterator[str]:
    """Yield the answers' notes, each once under the names of all that it is about."""
    subjects: defaultdict[str, list[str]] = defaultdict(list)
    for state in states:
        for sentence in state.paragraphs:
            subjects[sentence].append(f"`{state.subject}`")
    for names, sentences in groupby(subjects, key=subjects.__getitem__):
        yield "\n".join([f"{', '.join(names)}:", *sentences])


def _other_syntax_errors(program: Program, shown: Iterable[Trouble]) -> Iterator[str]:
    """Yield the notebook's syntax errors, apart from those that the `shown` troubles tell of."""
    mentioned = {(trouble.cause or trouble).statement for trouble in shown}
    for statement in program.broken[:MAX_SYNTAX_ERRORS]:
        if statement not in mentioned:
            yield f"Python cannot read {statement.syntax_error}"


def _write_zip(assignment: str, files: Mapping[str, bytes], folder: Path) -> str:
    """Write the zip and return its name. Older zips are moved away, to leave one in sight."""
    earlier = list(folder.glob(f"{assignment}_????_??_??T??_??_??_*.zip"))
    # Named and marked as otter does it, by which the grader tells the later of two exports.
    name = f"{assignment}_{datetime.now():%Y_%m_%dT%H_%M_%S_%f}.zip"
    with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in {**files, "__zip_filename__": name.encode()}.items():
            archive.writestr(path, data)
    for old in earlier:
        (folder / EARLIER_EXPORTS).mkdir(exist_ok=True)
        old.replace(folder / EARLIER_EXPORTS / old.name)
    return name


def _duration_in_words(seconds: float) -> str:
    return f"{max(seconds, 0):.0f} s" if seconds < 120 else f"{seconds / 60:.0f} minutes"
