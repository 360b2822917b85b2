"""`ketting protocol`."""

import sys

from ketting import asyncapi


def command() -> None:
    """Print the wire protocol as an AsyncAPI 3 document. It needs no server."""
    sys.stdout.write(asyncapi.as_json())
