"""A row for each request: what it is about, which connections may send it, and with which right."""

from collections.abc import Callable
from typing import NamedTuple

from tests.server.access.cast import INSIDE, NAMED, ROLES

OPERATOR = {"operator"}


class Row(NamedTuple):
    type: str
    about: str
    senders: set
    right: str = "sees"
    fields: Callable = lambda cast, scene: {}


def _rows(about, senders, right="sees", **types):
    """Each type comes with its fields, or with a function of the cast and the scene for them."""
    return [
        Row(type_, about, senders, right, given if callable(given) else lambda *_, it=given: it)
        for type_, given in types.items()
    ]


def _classmate(field="name", **more):
    return lambda cast, _: {field: cast.classmate.name, **more}


def _a_report(cast, _):
    """The latest in the operator's list, if there has been one."""
    lists = [each["reports"] for each in cast["operator"].seen if each["type"] == "reports"]
    return {"report": next((it["report"] for each in lists[-1:] for it in each), "x")}


_NOBODY = {"name": "nobody at all"}
_NO_BROWSER = dict.fromkeys(("endpoint", "p256dh", "auth", "token"), "x")
_NO_GAME = {"game": "go"}
_FILE = {"data": "QW5u"}
_JOB = {"key": "job"}

ROWS = [
    # Where it can, a row has a fault that only shows behind the policy, and so changes nothing.
    *_rows("server", ROLES, hello={"protocol": 1, "name": ""}, visit={"protocol": 1}),
    *_rows("server", ROLES - {"silent"}, operate={"token": "wrong"}),
    *_rows("server", INSIDE, list={}, recent=_classmate(), leaderboard={"game": "sums"}),
    *_rows("server", INSIDE, draw_qr={"text": "x"}, unfollow={"tournament": "x"}),
    *_rows("server", NAMED, create=_NO_GAME, create_tournament=_NO_GAME),
    *_rows("server", NAMED, create_league={"deadline": 1}, list_tournaments={}, list_leagues={}),
    *_rows("server", ROLES - {"silent"}, open_projector={"link": "x"}),
    *_rows("server", NAMED, create_group={"title": ""}, list_groups={}),
    *_rows("server", NAMED, join_group={"invitation": "x"}),
    *_rows("server", NAMED, queue=_NO_GAME, unqueue=_NO_GAME),
    *_rows("server", NAMED, challenge=_NO_GAME | {"names": ["x"]}, set_available={"on": False}),
    *_rows("server", INSIDE, list_available={}),
    *_rows("server", NAMED, block=_classmate(blocked=False), list_blocks={}),
    *_rows("server", NAMED, get_push_key={}, subscribe_push=_NO_BROWSER),
    *_rows("server", INSIDE, unsubscribe_push={"endpoint": "nowhere"}),
    *_rows("server", NAMED, report=_classmate(text="rude")),
    *_rows("server", OPERATOR, list_reports={}, get_report=_a_report, close_report={"report": "x"}),
    *_rows("server", OPERATOR, shut_address=_classmate(duration_ms=0), list_shut_addresses={}),
    *_rows("server", OPERATOR, get_health={}),
    *_rows("server", NAMED, read_puzzles=_NO_GAME | _FILE, read_roster=_FILE),
    *_rows("server", OPERATOR, list_all={}, list_all_tournaments={}, list_players={}),
    *_rows("server", OPERATOR, ban=_NOBODY, reset_token=_NOBODY, erase=_NOBODY),
    *_rows("server", OPERATOR, rename=_NOBODY | {"to": "x"}, announce={"restart_ms": -1}),
    #
    *_rows("room", INSIDE, watch={}, history={"states": True}, get_chat={}, review={}),
    *_rows("room", INSIDE, list_offers={}, rating_changes={}),
    *_rows("room", INSIDE, "sees_hidden", get_chat={"whole": True}),
    *_rows("room", INSIDE, "is_inside", unwatch={}),
    *_rows("room", NAMED, "has_code", move={"turn": 0, "x": 1, "y": 1}),
    *_rows("room", NAMED, "has_code", answer={"round": 0, "answer": 0}, resign={}),
    *_rows("room", NAMED, "has_code", draft={"round": 0}),
    *_rows("room", NAMED, join={}, leave={}, rematch={}, hint={}, play_on={"turn": 0}, decline={}),
    *_rows("room", NAMED, report=_classmate(text="rude")),
    *_rows("room", NAMED, "speaks", say={"text": ""}),
    *_rows("room", NAMED, "takes_part", results={}),
    *_rows("room", NAMED, "starts", start={}),
    *_rows("room", NAMED, "hosts", kick=_NOBODY, add_bot={"level": "easy"}),
    *_rows("room", NAMED, "hosts", mute=_NOBODY, readmit=_NOBODY, set_chat={"on": True}),
    *_rows("room", NAMED, "paces", stop={}, end_round={"round": 9}, next_round={"round": 9}),
    *_rows("room", NAMED, "paces", take_back={}, make_projector_link={}),
    *_rows("room", OPERATOR, "has_code", end_room={}),
    #
    *_rows("tournament", INSIDE, follow={"summon": False}, schedule={}),
    *_rows("tournament", NAMED, enter={}, withdraw={}),
    *_rows("tournament", NAMED, "organises", withdraw=_NOBODY, start_tournament={}),
    *_rows("tournament", NAMED, "organises", change_tournament={}),
    *_rows("tournament", NAMED, "opened", change_tournament={"co_organisers": ["nobody at all"]}),
    *_rows("tournament", NAMED | OPERATOR, "stops", stop_tournament={}),
    #
    *_rows("league", INSIDE, league={}, league_games=_classmate(), versions=_classmate(version=2)),
    *_rows("league", INSIDE, league_game={"number": 1}, league_review={"number": 1}),
    *_rows("league", INSIDE, "organises", download=lambda _, scene: {"entry": scene.entry}),
    *_rows("league", NAMED, league_play_on={"number": 1, "turn": 0}),
    *_rows("league", NAMED, submit=_JOB | {"file": "x.py", "data": ""}),
    *_rows("league", NAMED, "organises", change_league={}, start_final={}, league_results={}),
    *_rows("league", NAMED, "opened", change_league={"co_organisers": ["nobody at all"]}),
    *_rows("league", NAMED, "organises", claim_job=_JOB, renew_job=_JOB),
    *_rows("league", NAMED, "organises", report_build={"entry": "x"}),
    *_rows("league", NAMED, "organises", report_game=_JOB | {"number": 99}),
    #
    *_rows("group", NAMED, get_group={}, group_results={}),
    *_rows("group", NAMED, "organises", change_group={}, get_puzzles={"title": "kept"}),
    *_rows("group", NAMED, "organises", keep_puzzles=_NO_GAME | {"title": "x"}),
    *_rows("group", NAMED, "organises", create=_NO_GAME, create_tournament=_NO_GAME),
    *_rows("group", NAMED, "organises", create_league={"deadline": 1}),
    *_rows("group", NAMED, "opened", change_group={"co_organisers": ["nobody at all"]}),
    *_rows("group", NAMED | OPERATOR, "deletes", delete_group={}),
]

#: After one of these has succeeded, the scene is no longer as it was built.
CHANGING = {
    *("join", "leave", "resign", "rematch", "start", "stop", "end_room", "decline"),
    *("enter", "withdraw", "start_tournament", "stop_tournament", "start_final", "delete_group"),
}
