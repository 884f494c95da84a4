"""Build the image that grades: this logitlab, with the library versions that are installed here."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from logitlab.assignment.bank import Bank
from logitlab.assignment.digests import digest
from logitlab.container.engines import Engine, NoContainer
from logitlab.hosts.autograder_zip import engine_files, grading_requirements, in_folder
from logitlab.support.files import write_atomically

BASE_VARIABLE = "LOGITLAB_BASE_IMAGE"
NAME = "localhost/logitlab-grader"

# logitlab comes last, so that a new version of it reuses the libraries. Its folder is closed to
# other users, because children run as `nobody` where the container's kernel has no Landlock.
_DOCKERFILE = """\
FROM {base}
RUN python{python} -m venv /opt/libraries
COPY requirements.txt /opt/
RUN /opt/libraries/bin/pip install --no-cache-dir --disable-pip-version-check \\
        -r /opt/requirements.txt \\
    && if grep -q '^matplotlib==' /opt/requirements.txt; \\
        then /opt/libraries/bin/python -c 'import matplotlib.pyplot'; fi
COPY engine /opt/engine
RUN /opt/libraries/bin/python -m compileall -q /opt/engine && chmod 700 /opt/engine
ENV PYTHONPATH=/opt/engine PYTHONUTF8=1 OPENBLAS_NUM_THREADS=1
ENTRYPOINT ["/opt/libraries/bin/python", "-P", "-m", "logitlab.container.worker"]
"""


class Image(NamedTuple):
    """An image that grades, and the engine that holds it."""

    engine: Engine
    tag: str  # changes with anything that the image is built from


def image_for(bank: Bank, engine: Engine) -> Image:
    """Return the image that grades this assignment, building it first if the engine lacks it.

    A build prints its progress. If it fails, this raises `NoContainer`.
    """
    python = "{}.{}".format(*sys.version_info)
    base = os.environ.get(BASE_VARIABLE) or f"python:{python}-slim"
    files = {
        "Dockerfile": _DOCKERFILE.format(base=base, python=python).encode(),
        "requirements.txt": grading_requirements(bank),
        **in_folder("engine", engine_files()),
    }
    image = Image(engine, f"{NAME}:{digest(*files, *files.values())}")
    inspect = [engine.program, "image", "inspect", image.tag]
    if subprocess.run(inspect, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0:
        return image
    print(
        f"Building the image from {base}. The first time, this needs the network and some minutes.",
        flush=True,
    )
    if not _build(image, files):
        raise NoContainer(
            f"{engine.name} could not build the image; its own message is above. Check the network "
            f"and the free disk space. To start from another image that has Python {python}, name "
            f"it in the environment variable {BASE_VARIABLE}."
        )
    return image


def _build(image: Image, files: dict[str, bytes]) -> bool:
    """Have the engine build the image from these files, and return whether it succeeded."""
    with tempfile.TemporaryDirectory(prefix="logitlab-image-") as context:
        for name, data in files.items():
            write_atomically(Path(context, name), data)
        command = [image.engine.program, "build", "--force-rm", "--tag", image.tag, context]
        return subprocess.run(command, stdin=subprocess.DEVNULL).returncode == 0
