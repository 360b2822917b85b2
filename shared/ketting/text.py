"""Text as people save it, and other people's text made safe to show."""

import codecs

_JOINERS = "\u200c\u200d"  # not printable by themselves, but Persian and emoji need them
_MARKS = (
    # The UTF-32 mark starts with the UTF-16 one, so it goes first.
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode_text(data: bytes | str) -> str:
    r"""Read a file's bytes in whichever usual encoding they have, with `\n` line ends.

    >>> decode_text("één\r\n".encode("utf-16"))
    'één\n'
    """
    text = data if isinstance(data, str) else _decode(data)
    # Ctrl-Z ends a file that was made with `copy` on Windows.
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    if data.count(0) > len(data) // 4:
        little_endian = data[1::2].count(0) > data[::2].count(0)
        return data.decode("utf-16-le" if little_endian else "utf-16-be", "replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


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
    return f"'{printable(text[:limit])}{'…' if len(text) > limit else ''}'"
