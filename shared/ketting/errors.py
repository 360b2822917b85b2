"""The root of Ketting's errors. Every message is one line that tells a person the cause.

KettingError
├── InvalidInput              a board, position, table, word or name that breaks the rules
├── chain.NotPlaying          a step in a finished game, or by a seat that is out
└── protocol.Refused          a server's `error` reply
"""


class KettingError(Exception):
    """Something that a user can put right."""


class InvalidInput(KettingError, ValueError):
    """A value or a file's content that breaks the rules or a stated limit."""
