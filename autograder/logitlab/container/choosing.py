"""Decide whether a class is graded on this machine or in a container."""

from logitlab.assignment.bank import Bank
from logitlab.container.engines import NoContainer, running_engine
from logitlab.container.image import Image, image_for
from logitlab.sandbox.pool import Sandbox
from logitlab.sandbox.probe import gap_in_confinement

_OTHER_WAYS = [
    "give the autograder.zip from `logitlab release` to Gradescope",
    "pass --unconfined, if you trust every submission with your files and with the answers",
]


def image_if_needed(sandbox: Sandbox, bank: Bank, *, is_forced: bool) -> Image | None:
    """Return the image to grade in, or None if `sandbox` confines student code on this machine.

    With `is_forced`, a container is used in any case. If one is to be used, this closes `sandbox`,
    and raises `NoContainer` if none can be had.
    """
    gap = None if is_forced else gap_in_confinement(sandbox)
    if not (gap or is_forced):
        return None
    sandbox.close()
    try:
        engine = running_engine()
    except NoContainer as error:
        if gap is None:
            raise
        ways = "".join(f"\n  - {way}" for way in [gap.remedy, *_OTHER_WAYS] if way)
        raise NoContainer(
            f"{gap.sentence}\nA container would do instead. {error}\nOther ways on:{ways}"
        ) from error
    print(f"Grading in a {engine.name} container.", flush=True)
    return image_for(bank, engine)
