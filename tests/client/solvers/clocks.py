from itertools import count

from ketting_client.solvers.deadline import Deadline


def after(looks):
    """A deadline that passes after so many looks at the clock, however busy the machine is."""
    ticks = count()
    return Deadline(looks / 1000, lambda: next(ticks) / 1000)


def never():
    return Deadline(1, lambda: 0)
