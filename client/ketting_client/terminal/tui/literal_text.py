"""Text that is shown as it is."""

from rich.text import Text

from ketting.text import printable


def literal(*lines: str, style: str = "") -> Text:
    """Make a text in which neither markup nor escape codes have any effect."""
    return Text("\n".join(map(printable, lines)), style)
