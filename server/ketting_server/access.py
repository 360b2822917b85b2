"""Who may see and do what. Every request passes here, and one without a rule is refused.

A rule says what the connection must have shown, and what the asker must be to the room, tournament
or league that the request names. Whether it suits the state of play is for the game to say.
"""

from collections.abc import Callable, Collection, Set
from enum import Enum, auto
from typing import Any, NamedTuple

from ketting import protocol as wire
from ketting.protocol import Code, Refused, challenges, groups, leagues, moderation, push
from ketting.protocol.names import name_key
from ketting.reasons import Reason


class Access(Enum):
    """What a connection has shown. It may have several of these."""

    ANYONE = auto()
    GREETED = auto()  # has sent `visit` or `hello`
    VISITOR = auto()  # and the server lets it in
    PROJECTOR = auto()  # has the link to one room, whether or not the server lets it in
    TOLD_PASSWORD = auto()
    PLAYER = auto()
    OPERATOR = auto()

    __hash__ = object.__hash__  # Enum's own is written in Python, and runs for every move


class Asker(NamedTuple):
    name: str  # empty for a visitor
    is_operator: bool = False
    is_let_in: bool = True
    is_projector: bool = False  # of the room that it asks about


class Thing(NamedTuple):
    """A room, a tournament, a league or a group, as far as access goes."""

    kind: str
    host: str | None  # of a tournament or a league, whoever opened it
    organisers: Collection[str] = ()
    players: Collection[str] = ()  # of a tournament or a league, only the asker matters
    is_listed: bool = False  # so its code is no secret
    is_over: bool = False
    is_lesson: bool = False
    is_sealed: bool = False  # a table whose puzzles may yet be played at another
    among_equals: bool = False
    runs_its_course: bool = False  # since its result counts
    is_rematch: bool = False
    removed: Collection[str] = ()
    insiders: Collection[str] | None = None  # of its group, if it has one; only the asker matters

    @property
    def is_finished_lesson(self) -> bool:
        return self.is_lesson and self.is_over

    def belongs_to(self, name: str) -> bool:
        return name == self.host or name in self.organisers or name in self.players

    def shuts_out(self, name: str) -> bool:
        return self.insiders is not None and name not in self.insiders


class Rule(NamedTuple):
    needs: Access
    check: Callable[[Asker, Thing, Any], None] | None = None
    for_projector: bool = False


def check_connection(kind: type, shown: Set[Access]) -> None:
    """Refuse a request that this connection may not send, whatever it is about."""
    if (rule := RULES.get(kind)) is None:
        raise Refused(Code.NOT_ALLOWED, "nobody may ask that")
    if rule.needs in shown or (rule.for_projector and Access.PROJECTOR in shown):
        return
    if Access.GREETED in shown and Access.VISITOR not in shown:
        raise Refused(Code.BAD_PASSWORD, Reason.PASSWORD_WANTED())
    if rule.needs is Access.OPERATOR:
        raise _for_operator()
    raise hello_first()


def check(asker: Asker, thing: Thing, request: wire.Request) -> None:
    """Refuse a request that the asker may not make of this thing, although they have its code."""
    rule = RULES[type(request)]
    if rule.for_projector and asker.is_projector:
        return
    if not asker.is_let_in:
        raise Refused(Code.BAD_PASSWORD, Reason.PASSWORD_WANTED())
    if thing.shuts_out(asker.name) and rule.check not in _SEE_TO_OUTSIDERS:
        raise Refused(Code.NOT_ALLOWED, Reason.FOR_MEMBERS())
    if rule.check:
        rule.check(asker, thing, request)


def hello_first() -> Refused:
    return Refused(Code.HELLO_FIRST, "say `hello` with your name first")


# What a reply or a notice shows to whom


def may_see(name: str, thing: Thing) -> bool:
    is_closed = thing.is_finished_lesson or thing.is_sealed
    return not thing.shuts_out(name) and (thing.belongs_to(name) or not is_closed)


def may_list(name: str, room: wire.RoomSummary) -> bool:
    """Whether even the operator's list may have this room, whose places are a class's marks."""
    own = (room.host, *(player.name for player in room.players))
    return not ((room.lesson or room.group) and room.result) or name in own


def may_learn_code(name: str, table: Thing) -> bool:
    """Whether a table may name its tournament. Anybody can find one that is listed."""
    return not table.is_listed or table.belongs_to(name)


def audience(thing: Thing) -> frozenset[str] | None:
    """Who may still hear from a room that they are in; None for everybody."""
    return frozenset((*thing.players, *thing.organisers)) if thing.is_finished_lesson else None


def may_see_work(name: str, author: str, thing: Thing) -> bool:
    """Whether somebody may see an author's answers, source, logs, faults and roster line."""
    return name == author or may_see_all_work(name, thing)


def may_see_all_work(name: str, thing: Thing) -> bool:
    return _has_a_say(name, thing, thing.organisers)


# The rules


def _anybody(asker: Asker, thing: Thing, _: object) -> None:
    pass


def _onlooker(asker: Asker, thing: Thing, _: object = None) -> None:
    if may_see(asker.name, thing):
        return
    if thing.shuts_out(asker.name):
        raise Refused(Code.NOT_ALLOWED, Reason.FOR_MEMBERS())
    if thing.is_sealed:
        raise Refused(Code.NOT_ALLOWED, Reason.TABLE_SEALED())
    cause = Reason.LESSON_CLOSED()
    raise Refused(Code.NOT_ALLOWED, cause)


def _reader(asker: Asker, room: Thing, wish: wire.GetChat) -> None:
    """Let the operator read any chat whole, to judge a complaint."""
    if wish.whole and not asker.is_operator:
        raise _for_operator()
    if not wish.whole:
        _onlooker(asker, room)


def _speaker(asker: Asker, room: Thing, _: wire.Say) -> None:
    """Keep spectators out of the chat: they could pass on moves and answers."""
    _onlooker(asker, room)
    colleagues = () if room.insiders is None or room.runs_its_course else room.organisers
    if asker.name not in (room.host, *room.players, *colleagues):
        raise Refused(Code.NOT_SEATED, Reason.CHAT_FOR_PLAYERS())


def _participant(asker: Asker, room: Thing, _: wire.GetResults) -> None:
    _onlooker(asker, room)
    if not room.belongs_to(asker.name):
        raise Refused(Code.NOT_SEATED, "results are for the host and the players")


def _host(asker: Asker, room: Thing, _: object = None) -> None:
    _onlooker(asker, room)
    hosts = (room.host, *room.organisers)
    if asker.name not in hosts:
        raise Refused(Code.NOT_HOST, "only the room's host can do that")
    if not _has_a_say(asker.name, room, hosts):
        raise Refused(Code.NOT_ALLOWED, Reason.AMONG_EQUALS())


def _starter(asker: Asker, room: Thing, _: wire.Start) -> None:
    """Let the host start, or any player of a rematch, whose host merely asked first."""
    if not (room.is_rematch and asker.name in room.players):
        _host(asker, room)


def _pacer(asker: Asker, room: Thing, _: object) -> None:
    """Let the host cut a game short, unless its result counts."""
    if room.runs_its_course:
        raise Refused(Code.NOT_ALLOWED, "a rated game or a tournament's game runs its course")
    _host(asker, room)


def _organiser(asker: Asker, thing: Thing, _: object = None) -> None:
    if asker.name not in thing.organisers:
        raise Refused(Code.NOT_HOST, Reason.NOT_ORGANISER(what=thing.kind))


def _organiser_or_operator(asker: Asker, thing: Thing, _: object = None) -> None:
    if asker.is_operator:
        return
    if not asker.name:
        raise hello_first()
    _organiser(asker, thing)


def _opener_or_operator(asker: Asker, thing: Thing, _: object) -> None:
    _organiser_or_operator(asker, thing)
    if not asker.is_operator and asker.name != thing.host:
        raise Refused(Code.NOT_HOST, Reason.NOT_ORGANISER(what=thing.kind))


def _changer(
    asker: Asker,
    thing: Thing,
    wish: wire.ChangeTournament | leagues.ChangeLeague | groups.ChangeGroup,
) -> None:
    _organiser(asker, thing)
    if wish.co_organisers is not None and asker.name != thing.host:
        raise Refused(Code.NOT_HOST, Reason.NOT_OPENER(what=thing.kind))


def _self_or_organiser(asker: Asker, thing: Thing, wish: wire.Withdraw) -> None:
    if wish.name and name_key(wish.name) != name_key(asker.name):
        _organiser(asker, thing)


def _has_a_say(name: str, thing: Thing, in_charge: Collection[str | None]) -> bool:
    return name in in_charge and not (thing.among_equals and name in thing.players)


def _for_operator() -> Refused:
    return Refused(Code.NOT_ALLOWED, "that is for the operator: send `operate` first")


def _each(rule: Rule, *kinds: type[wire.Request]) -> dict[type, Rule]:
    return dict.fromkeys(kinds, rule)


#: These let the operator into a group's events, and keep all other outsiders out themselves.
_SEE_TO_OUTSIDERS = (_reader, _organiser_or_operator, _opener_or_operator)

_VISITOR, _PLAYER = Access.VISITOR, Access.PLAYER

RULES: dict[type, Rule] = {
    **_each(Rule(Access.ANYONE), wire.Hello, wire.Visit),
    **_each(Rule(Access.GREETED), wire.Operate, wire.OpenProjector),
    **_each(Rule(_VISITOR), wire.List, wire.Recent, wire.Leaderboard, wire.Unfollow),
    **_each(Rule(_VISITOR, for_projector=True), wire.DrawQr),
    # Without a `group`, these are about nothing.
    **_each(Rule(_PLAYER, _organiser), wire.Create, wire.CreateTournament, leagues.CreateLeague),
    **_each(Rule(_PLAYER), wire.ListTournaments, leagues.ListLeagues),
    **_each(Rule(_PLAYER), wire.Queue, wire.Unqueue, wire.ReadPuzzles, wire.ReadRoster),
    # A room. Playing takes a seat, which the room looks up anyway.
    **_each(Rule(_PLAYER), wire.Move, wire.Answer, wire.Draft, wire.Resign),
    **_each(Rule(_VISITOR, _anybody, for_projector=True), wire.Unwatch),
    **_each(Rule(_VISITOR, _onlooker, for_projector=True), wire.Watch, wire.History),
    **_each(Rule(_VISITOR, _onlooker), wire.GetReview, wire.ListOffers, wire.RatingChanges),
    **_each(Rule(_VISITOR, _reader), wire.GetChat),
    **_each(Rule(_PLAYER, _onlooker), wire.Join, wire.Leave, wire.Rematch),
    **_each(Rule(_PLAYER, _onlooker), wire.GetHint, wire.PlayOn),
    **_each(Rule(_PLAYER, _speaker), wire.Say),
    **_each(Rule(_PLAYER, _participant), wire.GetResults),
    **_each(Rule(_PLAYER, _starter), wire.Start),
    **_each(Rule(_PLAYER, _host), wire.Kick, wire.Readmit, wire.AddBot, wire.Mute, wire.SetChat),
    **_each(Rule(_PLAYER, _pacer), wire.Stop, wire.EndRound, wire.NextRound, wire.TakeBack),
    **_each(Rule(_PLAYER, _pacer), wire.MakeProjectorLink),
    # Challenges. The room looks up who may decline one.
    **_each(Rule(_PLAYER), challenges.Challenge, challenges.SetAvailable),
    **_each(Rule(_VISITOR), challenges.ListAvailable),
    **_each(Rule(_PLAYER, _onlooker), challenges.Decline),
    # Keeping the peace. Without a `room`, a report is about nothing.
    **_each(Rule(_PLAYER), moderation.Block, moderation.ListBlocks),
    **_each(Rule(_PLAYER, _onlooker), moderation.Report),
    **_each(Rule(Access.OPERATOR), moderation.ListReports, moderation.GetReport),
    **_each(Rule(Access.OPERATOR), moderation.CloseReport, moderation.GetHealth),
    **_each(Rule(Access.OPERATOR), moderation.ShutAddress, moderation.ListShutAddresses),
    # Web Push. Only a browser knows its endpoint, and its next user may have no name yet.
    **_each(Rule(_PLAYER), push.GetPushKey, push.SubscribePush),
    **_each(Rule(_VISITOR), push.UnsubscribePush),
    # A tournament
    **_each(Rule(_VISITOR, _anybody), wire.Follow, wire.Schedule),
    **_each(Rule(_PLAYER, _anybody), wire.Enter),
    **_each(Rule(_PLAYER, _self_or_organiser), wire.Withdraw),
    **_each(Rule(_PLAYER, _organiser), wire.StartTournament),
    **_each(Rule(_PLAYER, _changer), wire.ChangeTournament, leagues.ChangeLeague),
    **_each(Rule(_VISITOR, _organiser_or_operator), wire.StopTournament),
    # A league. `may_see_work` decides on its files and logs.
    **_each(Rule(_VISITOR, _anybody), leagues.GetLeague, leagues.GetVersions, leagues.Download),
    **_each(Rule(_VISITOR, _anybody), leagues.GetLeagueGames, leagues.GetLeagueGame),
    **_each(Rule(_VISITOR, _anybody), leagues.GetLeagueReview),
    **_each(Rule(_PLAYER, _anybody), leagues.Submit, leagues.LeaguePlayOn),
    **_each(Rule(_PLAYER, _organiser), leagues.StartFinal, leagues.ClaimJob, leagues.RenewJob),
    **_each(Rule(_PLAYER, _organiser), leagues.ReportBuild, leagues.ReportGame),
    **_each(Rule(_PLAYER, _organiser), leagues.GetLeagueResults),
    # A group. `may_see_work` decides on its marks, student numbers and invitations.
    **_each(Rule(_PLAYER), groups.CreateGroup, groups.ListGroups, groups.JoinGroup),
    **_each(Rule(_PLAYER, _anybody), groups.GetGroup, groups.GroupResults),
    **_each(Rule(_PLAYER, _changer), groups.ChangeGroup),
    **_each(Rule(_PLAYER, _organiser), groups.KeepPuzzles, groups.GetPuzzles),
    **_each(Rule(_VISITOR, _opener_or_operator), groups.DeleteGroup),
    # The server
    **_each(Rule(Access.OPERATOR), wire.ListAll, wire.ListAllTournaments, wire.ListPlayers),
    **_each(Rule(Access.OPERATOR), wire.Ban, wire.ResetToken, wire.Rename, wire.Erase),
    **_each(Rule(Access.OPERATOR), wire.Announce, wire.EndRoom),
}
