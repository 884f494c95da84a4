"""Write the site into a folder, and say what its instructor should know before posting it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from logitlab.assignment import paths
from logitlab.hosts.release_folder import write_release
from logitlab.site.pages import PAGE, Page, lesson_page, site_files
from logitlab.support.errors import UserError
from logitlab.support.files import sorted_paths
from logitlab.support.workers import in_parallel, usable_cores

MAX_NAMED = 8  # of the other files in the folder


def write_site(typed: Sequence[str], out: Path, title: str, config: Path | None) -> list[str]:
    """Write the site into `out`, and return the lines to tell the instructor.

    It has the assignments that are named in `typed`, or all if none is. Pages that an earlier run
    wrote for other assignments are deleted.
    """
    own = paths.own_solutions(config)
    chosen = {paths.assignment_folder(name, own) for name in typed}
    names = [
        name for name, folder in paths.assignments(own).items() if folder in chosen or not typed
    ]
    try:
        pages = list(in_parallel(partial(lesson_page, config=config), names, usable_cores()))
    except UserError as error:
        raise UserError(f"{error}\nNothing in {out} was written or taken away.") from error
    files, earlier = site_files(pages, title), sorted_paths(out.glob(f"*/{PAGE}"))
    write_release(out, files, "site")
    lines = [f"Wrote {', '.join(names)}. Open {out / PAGE}, or post the folder {out}."]
    if gone := [page.parent.name for page in earlier if not page.exists()]:
        lines.append(f"Took away {', '.join(gone)}. Do the same where the site is posted.")
    return [*lines, *_notes_on_pictures(pages), *_notes_on_other_files(out, files)]


def _notes_on_pictures(pages: list[Page]) -> Iterator[str]:
    if counts := [f"{page.name} ({page.undescribed})" for page in pages if page.undescribed]:
        yield (
            f"Plots or pictures with no description: {', '.join(counts)}. Their alternative text "
            "is made of their own labels or names. Write `# Plot: what it shows` in a cell that "
            "draws, and `![what it shows](file)` in text."
        )
    for page in pages:
        if page.unshown:
            yield f"Pictures that {page.name} cannot show: {', '.join(page.unshown)}."


def _notes_on_other_files(out: Path, files: Mapping[str, bytes]) -> Iterator[str]:
    """Yield a warning if `out` holds other files than the site's, since they would be posted too.

    Pages are named first: that of a withdrawn lesson stays if it was edited by hand.
    """
    found = (file.relative_to(out) for file in sorted_paths(out.rglob("*")) if file.is_file())
    others = [f.as_posix() for f in found if not f.parts[0].startswith(".")]
    others = [name for name in others if name not in files]
    others.sort(key=lambda name: not name.endswith(PAGE))
    if others:
        more = f", and {len(others) - MAX_NAMED} more" if len(others) > MAX_NAMED else ""
        yield (
            f"Before you post {out}, look at these files in it. `site` did not write them, or they "
            f"were changed since, so they stay: {', '.join(others[:MAX_NAMED])}{more}."
        )
