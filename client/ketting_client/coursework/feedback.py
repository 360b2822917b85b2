"""The shell of a student's page, which needs no other file and runs no script.

Each function takes plain text and returns HTML, but for a `body`, which is HTML already.
"""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from ketting.text import printable_lines

POLICY = "default-src 'none'; style-src 'unsafe-inline'"

_STYLE = Path(__file__).with_name("feedback.css")


def page(name: str, about: str, body: Iterable[str]) -> str:
    """Make a student's whole page. `about` says what the work was."""
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>Feedback for {escape(name)}</title>
<style>{_STYLE.read_text("utf-8")}</style>
<h1>Feedback for <bdi>{escape(name)}</bdi></h1>
<p class="about">{escape(about)}</p>
{"".join(body)}"""


def section(title: str, body: Iterable[str]) -> str:
    """Put a heading above the body, unless that is empty."""
    content = "".join(body)
    return content and f"<h2>{escape(title)}</h2>\n{content}"


def card(title: str, body: Iterable[str]) -> str:
    """Frame one finding, which is printed on one sheet."""
    return f"<article><h3>{escape(title)}</h3>\n{''.join(body)}</article>\n"


def paragraph(text: str, tone: str = "") -> str:
    """Make a paragraph. The `tone` is `good`, `bad`, `warning` or none."""
    return f'<p class="{tone}">{escape(text)}</p>\n' if tone else f"<p>{escape(text)}</p>\n"


def facts(rows: Iterable[tuple[str, object]]) -> str:
    """List terms with their values, but those without one."""
    given = ((term, str(value)) for term, value in rows if value not in (None, ""))
    items = "".join(f"<dt>{escape(term)}<dd>{escape(value)}\n" for term, value in given)
    return items and f"<dl>{items}</dl>\n"


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    head = "".join(f"<th>{escape(heading)}" for heading in headings)
    body = "".join(f"<tr>{''.join(f'<td>{escape(str(it))}' for it in row)}\n" for row in rows)
    return f"<table><thead><tr>{head}<tbody>\n{body}</table>\n"


def output(text: str, limit: int = 2000) -> str:
    """Show code or what a program printed: of more than `limit` characters, the start and end."""
    text = text.strip("\n")
    if len(text) > limit:
        text = f"{text[: limit // 3]}\n[…]\n{text[-(limit - limit // 3) :]}"
    return f"<pre>{escape(printable_lines(text))}</pre>\n" if text.strip() else ""
