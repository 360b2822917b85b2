"""Whose work is being done."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Share = tuple[str, str]  # an address, and a player there; its visitors all have the empty name

SERVER: Share = ("", "")

#: A handler's task has its sender's share, so no work that it asks for goes uncounted.
current_share: ContextVar[Share] = ContextVar("share", default=SERVER)


@contextmanager
def on_behalf_of(share: Share) -> Iterator[None]:
    token = current_share.set(share)
    try:
        yield
    finally:
        current_share.reset(token)


def for_moves(share: Share) -> Share:
    """Give moves and answers their own address: a class is one, and a pupil can use up its time."""
    address, name = share
    return address and f"{address} moves", name
