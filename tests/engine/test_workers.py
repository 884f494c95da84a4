import pytest

from garbage_maker import pages_left_from_earlier_items
from logitlab.support.workers import in_parallel


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_worker_keeps_no_garbage_from_one_item_to_the_next(jobs):
    assert list(in_parallel(pages_left_from_earlier_items, range(6), jobs)) == [0] * 6
