"""What all messages have in common."""

import re

from msgspec import Struct

PROTOCOL = 1


def _snake_case(name: str) -> str:
    return re.sub("(?<=.)(?=[A-Z])", "_", name).lower()


class Message(Struct, tag_field="type", tag=_snake_case, omit_defaults=True, gc=False):
    """A message's `type` is its class's name in snake case. Defaults stay off the wire."""


class Player(Struct, frozen=True, gc=False):
    name: str
    bot: bool
