"""Send documents to a worker in a container, and start another if it dies."""

import subprocess
import sys
import tempfile
from contextlib import suppress

from logitlab.assignment.bank import Bank
from logitlab.container import messages
from logitlab.container.engines import NoContainer, last_line
from logitlab.container.image import Image
from logitlab.container.messages import Graded, Ready, Refused, Reply, Request, Setup
from logitlab.grading.grader import result_without_scores
from logitlab.grading.results import Result
from logitlab.intake.submission import Document, Unreadable
from logitlab.kit.environment.machine_fault import MachineFault
from logitlab.kit.plain_data.printing import printable
from logitlab.policy.settings import Limits
from logitlab.support.files import files_in

TRIES = 2  # containers that one document may be given to
SECONDS_TO_END = 30
_KILLED = {137, -9}  # the status after SIGKILL, which is how the system takes back memory
_RUN_OPTIONS = [
    *("--rm", "--interactive", "--network=none", "--pull=never"),
    "--log-driver=none",  # or the engine would keep a copy of every result
    "--security-opt=no-new-privileges",
    # Root keeps only the rights to make a child `nobody`, and to end that child.
    *("--cap-drop=ALL", "--cap-add=SETUID", "--cap-add=SETGID", "--cap-add=KILL"),
]


class ContainerGrader:
    """Grades as `SubmissionGrader` does. Its container starts with the first document."""

    def __init__(self, image: Image, bank: Bank, limits: Limits) -> None:
        self.image, self.bank, self.limits = image, bank, limits
        self._container: _Container | None = None

    def grade(self, document: Document | Unreadable) -> Result:
        """Return the document's result. If the container dies, try again in a new one.

        After `TRIES` deaths the result has no scores, so that one document cannot stop the rest.
        """
        for _ in range(TRIES):
            if self._container is None:
                self._container = self._start()
            container = self._container
            reply = container.ask(document)
            if isinstance(reply, Graded):
                return reply.result
            why_stopped = container.end()
            self._container = None
        if isinstance(document, Unreadable):
            raise MachineFault(f"The container has stopped. {why_stopped}")
        fault = f"The container stopped {TRIES} times over this work. {why_stopped}"
        return result_without_scores(self.bank, document, fault)

    def close(self) -> None:
        """End the container, if one is running, and wait until it has gone."""
        container, self._container = self._container, None
        if container:
            container.end()

    def _start(self) -> "_Container":
        """Start a container and send it the assignment. Raise `NoContainer` if that fails."""
        container = _Container(self.image)
        reply = container.ask(Setup(self.bank, files_in(self.bank.folder), self.limits))
        if isinstance(reply, Ready):
            return container
        why_stopped, engine = container.end(), self.image.engine.name
        if isinstance(reply, Refused):
            reason = "\n".join(map(printable, reply.reason.splitlines()))
            raise NoContainer(f"In the {engine} container: {reason}")
        raise NoContainer(
            f"The {engine} container did not start. {why_stopped}\n"
            "Mend that, and run the command again. What is graded so far is kept."
        )


class _Container:
    """One running container, with pipes to its worker."""

    def __init__(self, image: Image) -> None:
        self._engine_name = image.engine.name
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (`end` closes it)
        # It gets a process group of its own, so that Ctrl-C does not look like its death.
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NEW_PROCESS_GROUP
        self._process = subprocess.Popen(
            [image.engine.program, "run", *_RUN_OPTIONS, image.tag],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            start_new_session=True,
            creationflags=flags,
        )

    def ask(self, request: Request) -> Reply | None:
        """Send a request and return the reply, or None if the container has died."""
        assert self._process.stdin
        assert self._process.stdout
        try:
            messages.send_request(self._process.stdin, request)
        except OSError:
            return None
        return messages.read_reply(self._process.stdout)

    def end(self) -> str:
        """End the container, and return the likeliest reason to show if it had died by itself."""
        with suppress(subprocess.TimeoutExpired):
            self._process.communicate(timeout=SECONDS_TO_END)  # which closes its input
        self._process.kill()
        with self._errors:
            self._errors.seek(0)
            last_error = last_line(self._errors.read())
        if self._process.wait() not in _KILLED and last_error:
            return last_error
        return f"Is it out of memory? Give {self._engine_name} more, or grade with --jobs 1."
