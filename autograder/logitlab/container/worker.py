"""What runs inside the container: take a bank and documents, and give back results."""

import os
import shutil
import sys
import tempfile
import threading
from pathlib import Path
from queue import SimpleQueue
from typing import IO

from msgspec.structs import replace

from logitlab.container import messages
from logitlab.container.messages import Graded, Ready, Refused, Request, Setup
from logitlab.grading.grader import SubmissionGrader, open_sandbox
from logitlab.kit.environment.machine_fault import MachineFault
from logitlab.kit.running.processes import write_files
from logitlab.sandbox.probe import require_confinement
from logitlab.support.errors import UserError
from logitlab.support.garbage import collect_garbage_rarely, collect_recent_garbage


def serve(requests: SimpleQueue[Request], replies: IO[bytes], folder: Path) -> None:
    """Take a `Setup`, and then grade each document that follows it.

    The assignment's files are kept in `folder`. This returns only if the setup is refused.
    """
    setup = requests.get()
    assert isinstance(setup, Setup)
    try:
        grader = _confined_grader(setup, folder)
    except (UserError, MachineFault) as error:
        messages.send_reply(replies, Refused(str(error)))
        return
    messages.send_reply(replies, Ready())
    while True:
        document = requests.get()
        assert not isinstance(document, Setup)
        messages.send_reply(replies, Graded(grader.grade(document)))
        collect_recent_garbage()


def _confined_grader(setup: Setup, folder: Path) -> SubmissionGrader:
    """Write the assignment into `folder`, and return a grader whose sandbox passed the probe."""
    write_files(folder, setup.files)
    sandbox = open_sandbox(must_confine=True, private=[folder], memory_mb=setup.limits.memory_mb)
    require_confinement(sandbox)
    bank = replace(setup.bank, location=str(folder))
    return SubmissionGrader(bank, sandbox, setup.limits.time_factor, is_shown_early=False)


def _listen(requests: SimpleQueue[Request], folder: Path) -> None:
    """Queue the requests from standard input, and end the process when that input ends.

    So no container outlives a `grade` that is killed.
    """
    try:
        with open(sys.stdin.fileno(), "rb") as stream:
            while True:
                requests.put(messages.read_request(stream))
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(0)


def main() -> None:
    """Run the worker on the standard streams."""
    collect_garbage_rarely()
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    # An author's checks may print. Send that to standard error, or it would spoil the replies.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    requests = SimpleQueue[Request]()
    with tempfile.TemporaryDirectory(prefix="logitlab-assignment-") as name:
        folder = Path(name)
        threading.Thread(target=_listen, args=(requests, folder), daemon=True).start()
        serve(requests, replies, folder)


if __name__ == "__main__":
    main()
