"""Have a workbench call the answer in another way for a while."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..calling.caller import Variation, Workbench


@contextmanager
def varying(bench: Workbench, variation: Variation) -> Iterator[None]:
    """Apply the variation to the bench's calls inside the block. Later calls are ordinary ones."""
    bench.variation = variation
    try:
        yield
    finally:
        bench.variation = Variation()
