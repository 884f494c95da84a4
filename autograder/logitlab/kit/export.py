"""Zip a student's notebook for handing in, and judge the saved file as the grader will."""

import sys
import time
import zipfile
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path

from .companions import EARLIER_EXPORTS, companions_of
from .display import Feedback
from .forecast import version_note
from .kinds import Variable, headline_of
from .program import Program
from .public import PublicCases
from .running.public_run import PublicRun, job_for, run_in_public
from .running.spawned import Spawner
from .saved import IS_IN_JUPYTER, SavedNotebook, save_this_notebook, saved_last
from .saved_verdicts import verdicts_in
from .suite import Suite
from .written import IN_PROSE, defines_in_prose, text_of
from .written_export import written_states

RECENT_SECONDS = 60
_ON_COLAB = (
    "Choose Runtime > Restart session and run all, and look at every check. Then choose "
    "File > Download > Download .ipynb, and hand in that file."
)


def export(cases: PublicCases, handout: Path, folder: Path, name: str | None) -> Feedback:
    """`folder` holds the notebook, and `handout` its data."""
    if "google.colab" in sys.modules:  # its notebooks are not files that the kernel can rely on
        return Feedback("form only", cases.assignment, "on Colab", paragraphs=[_ON_COLAB])
    just_saved = save_this_notebook(folder)
    saved = SavedNotebook.read(folder / name) if name else just_saved or saved_last(cases, folder)
    if saved is None:
        advice = (
            f"No saved notebook {name or f'of {cases.assignment}'} can be read in {folder}. "
            "Save this one there, and run this cell again."
        )
        return Feedback("failed", cases.assignment, "not exported", paragraphs=[advice])
    age = 0.0 if saved == just_saved else time.time() - saved.path.stat().st_mtime

    files = companions_of(saved.path, "\n".join(cell.source for cell in saved.code))
    files = {name: data for name, data in files.items() if name not in cases.data_files}
    written, pictures = written_states(saved, cases.written)
    files |= pictures
    try:
        archive = _zip(cases.assignment, {saved.path.name: saved.data, **files}, folder)
    except OSError as error:
        advice = f"Hand in {saved.path.name} itself, for it cannot be zipped: {error}"
        return Feedback("failed", cases.assignment, "not exported", paragraphs=[advice])

    data = {n: (handout / n).read_bytes() for n in cases.data_files if (handout / n).is_file()}
    program = Program(saved.code, frozenset(cases.handout_code))
    job = job_for(
        Spawner(), program, data | files, cases.questions, cases.libraries, cases.time_factor
    )
    public = run_in_public(job, cases.questions, handout, verdicts_in(saved.data))
    public.run.close()
    states = [*(_state(question, public, saved) for question in cases.questions), *written]
    is_fine = all(state.state in ("passed", "form only") for state in states)
    notes = [*_notes(states, program), *version_note(cases.versions)]
    if files:
        notes.append(f"The zip also holds {', '.join(f'`{name}`' for name in files)}.")
    if age:
        notes.append(
            f"The notebook was last saved {_duration(age)} ago, and text typed since then is not "
            "in it. If in doubt, save and run this cell again."
        )
    is_ready = is_fine and (not age or (age < RECENT_SECONDS and not IS_IN_JUPYTER))
    if is_ready:
        notes.append("Hand in this zip. If you change anything, run this cell again.")
    return Feedback(
        "passed" if is_ready else "warning",
        saved.path.name,
        "is zipped"
        if is_ready
        else "is zipped, but see below. Run from the top, the saved file gives:",
        [state.heading for state in states],
        notes,
        download=archive,
    )


def _state(name: str, public: PublicRun, saved: SavedNotebook) -> Feedback:
    troubles = [trouble.message for trouble in public.troubles_of(name)[:3]]
    question, bindings = public.questions[name], public.run.job.program.bindings(name)
    if not public.is_started(name):
        if bindings:
            return Feedback("failed", name, "is not set when the cells run in order", (), troubles)
        if defines_in_prose(name, text_of(saved.cells), [cell.source for cell in saved.code]):
            return Feedback("failed", name, "is not in a code cell", (), [IN_PROSE])
        return Feedback("not started", name, "not started")
    if isinstance(question, Variable) and question.identity and not public.identity:
        troubles = [trouble.message for trouble in public.troubles_of(question.identity)[:1]]
        advice = f"Set `{question.identity}` to your own id, in quotes."
        return Feedback("failed", name, "needs your id", (), [advice, *troubles])
    if failure := public.failure(name):
        places = list(dict.fromkeys(s.code.place for s in bindings if s.is_definition))
        twice = [f"It is defined in {' and again in '.join(places)}. The later one counts."]
        causes = [*troubles, *twice * (len(places) > 1)]
        why = causes or [*failure.example[-2:], *filter(None, [failure.advice])]
        return Feedback("failed", name, headline_of(failure, question, public.identity), (), why)
    if isinstance(question, Suite):
        return Feedback("passed", name, "passes the public cases")
    answer = public.reading(name)
    return Feedback("form only", name, question.acknowledge(answer, public.identity))


def _notes(states: list[Feedback], program: Program) -> Iterator[str]:
    said = ""
    for state in states:
        said += "".join(state.paragraphs)
        if state.paragraphs:
            yield "\n".join([f"`{state.subject}`:", *state.paragraphs])
    for statement in program.broken[:5]:
        if statement.syntax_error not in said:
            yield f"Python cannot read {statement.syntax_error}"


def _zip(assignment: str, files: Mapping[str, bytes], folder: Path) -> str:
    """Earlier zips move aside, so that the one to hand in is the only one in sight."""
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


def _duration(seconds: float) -> str:
    return f"{max(seconds, 0):.0f} s" if seconds < 120 else f"{seconds / 60:.0f} minutes"
