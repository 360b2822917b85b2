"""The messages that keep the peace: a player's blocks and reports, and the operator's answers."""

from typing import Annotated

from msgspec import Meta, Struct

from ketting.protocol.replies import ChatLine, Reply
from ketting.protocol.requests import Request

MAX_REPORT = 1000
MAX_SHUT_MS = 30 * 86_400_000


class Block(Request):
    """Get no more of a player's challenges and chat, and no match with them. They aren't told."""

    reply = "ok"

    name: str
    blocked: bool = True


class ListBlocks(Request):
    """List the players whom you have blocked."""

    reply = "blocks"


class Blocks(Reply):
    """The players whom you have blocked."""

    names: list[str]


class Report(Request):
    """Complain of a player to the operator. They aren't told."""

    reply = "ok"

    name: str
    text: str
    room: str | None = None  # whose chat is kept with the report


class ListReports(Request):
    """For the operator: list the reports, newest first."""

    reply = "reports"

    after: str | None = None


class ReportSummary(Struct, gc=False):
    """What `reporter` wrote about the player `name`."""

    report: str
    reporter: str
    name: str
    room: str | None
    text: str
    sent_at: int  # milliseconds since 1970


class Reports(Reply):
    """A page of the reports that have not been closed."""

    reports: list[ReportSummary]
    next: str | None


class GetReport(Request):
    """For the operator: read a report with its chat."""

    reply = "reported"

    report: str


class Reported(Reply):
    """A report, with its room's chat as it was then."""

    report: ReportSummary
    chat: list[ChatLine]


class CloseReport(Request):
    """For the operator: delete a report with its chat, if it is still there."""

    reply = "ok"

    report: str


class ShutAddress(Request):
    """For the operator: let nobody claim a name at the address where this player last signed in."""

    reply = "shut_addresses"

    name: str
    duration_ms: Annotated[int, Meta(ge=0, le=MAX_SHUT_MS)] = 86_400_000  # 0 lifts it


class ListShutAddresses(Request):
    """For the operator: list the players whose addresses are shut."""

    reply = "shut_addresses"


class Shut(Struct, gc=False):
    """A player whose address is shut. The address itself is never shown."""

    name: str
    until: int  # milliseconds since 1970
    others: int  # how many other names last signed in there


class ShutAddresses(Reply):
    """The players whose addresses are shut, with the one that lasts longest first."""

    addresses: list[Shut]


class GetHealth(Request):
    """For the operator: ask how the server is doing."""

    reply = "health"


class Health(Reply):
    """The first four count on all nodes, and the others on this one, since its start."""

    players: int
    rooms: int  # unfinished
    reports: int
    nodes: int
    started_at: int  # milliseconds since 1970
    connections: int
    moves: int
    commit_ms: float  # the mean time to store a change
    lag_ms: float  # how late timers run, on average
