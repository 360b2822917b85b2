"""Text as people save it, and other people's text made safe to show."""

_JOINERS = "\u200c\u200d"  # not printable by themselves, but Persian and emoji need them


def decode_text(data: bytes | str) -> str:
    r"""Read UTF-8, Windows-1252 or whatever a byte-order mark names, with `\n` line ends.

    >>> decode_text("één\r\n".encode("utf-16"))
    'één\n'
    """
    if not isinstance(data, str):
        import logging

        from bs4 import UnicodeDammit

        logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns even of an empty line
        data = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    # Ctrl-Z ends a file that was made with `copy` on Windows.
    return data.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    r"""Replace whatever could steer a terminal or forge a line in a log.

    >>> printable("red\x1b[31m")
    'red�[31m'
    """
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() or char in _JOINERS else "\ufffd" for char in text)


def printable_lines(text: str) -> str:
    r"""As `printable`, for a text that keeps its lines and tabs, such as a log.

    >>> printable_lines("a\tb\r\n\x1b[2Jc\rd\n")
    'a\tb\n�[2Jc�d\n'
    """
    lines = text.replace("\r\n", "\n").split("\n")
    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in lines)


def quoted(text: str, limit: int = 40) -> str:
    """Somebody's text for use in a message: printable, short and in quotes.

    >>> quoted("abcdef", limit=3)
    "'abc…'"
    """
    return f"'{shortened(text, limit)}'"


def shortened(text: str, limit: int = 40) -> str:
    return printable(text[:limit]) + "…" * (len(text) > limit)
