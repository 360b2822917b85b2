"""What each player answered in each round of a race, a page at a time."""

from ketting import protocol as wire
from ketting.protocol.codec import to_json

_PAGE_BYTES = 64 * 1024


def results_page(room: str, rows: list[wire.RoundResult], skipped: int) -> wire.Results:
    page: list[wire.RoundResult] = []
    size = 0
    for row in rows[skipped:]:
        if size > _PAGE_BYTES:
            return wire.Results(room, page, str(skipped + len(page)))
        page.append(row)
        size += len(to_json(row))
    return wire.Results(room, page, None)
