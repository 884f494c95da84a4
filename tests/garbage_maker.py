"""Work that leaves garbage. It has its own module so that a worker process can import it."""

import weakref

ALIVE = weakref.WeakSet()


class Page:
    """Stands for a rendered page, whose template leaves it in a cycle."""

    def __init__(self):
        self.itself = self
        ALIVE.add(self)


def pages_left_from_earlier_items(_):
    left = len(ALIVE)
    Page()
    return left
