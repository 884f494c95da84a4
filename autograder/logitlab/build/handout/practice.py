"""Draw the practice problems that a released handout carries."""

from pathlib import Path

from logitlab.authoring.drills import load_drills
from logitlab.kit.drills.handout import FILE_NAME, DrawnDrill, DrawnDrills
from logitlab.kit.public import to_text

DRAWS = 60  # of each drill


def practice_files(folder: Path) -> dict[str, bytes]:
    """Return the file of practice problems by its path in the handout, or {} without drills.

    The problems are the same for every course seed.
    """
    drawn = []
    for drill in load_drills(folder):
        problems = (drill.problem(seed, "practice") for seed in range(DRAWS))
        different = {problem.digest: problem for problem in problems}
        drawn.append(DrawnDrill(drill.name, drill.title, list(different.values())))
    return {f"labkit/{FILE_NAME}": to_text(DrawnDrills(drawn))} if drawn else {}
