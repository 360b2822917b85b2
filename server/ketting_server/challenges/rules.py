"""The room that a challenge asks for."""

from collections.abc import Sequence
from random import Random

from ketting.protocol import Code, Refused
from ketting.protocol.challenges import Challenge
from ketting.reasons import Reason
from ketting_server.rooms.games import check_settings, load_settings
from ketting_server.rooms.records import Opened

# Among equals, nobody could let a latecomer in or end a break.
_FOR_LESSONS = ("late_join", "host_paced")


def challenge_room(wish: Challenge, names: Sequence[str], lasts_ms: int, rng: Random) -> Opened:
    """Make the first record, with seats by lot. The challenger is the first of the names."""
    if len(set(names)) < len(names):
        raise Refused(Code.BAD_SETTINGS, Reason.CHALLENGE_ONESELF())
    if wish.settings.get("seats") not in (None, len(names)):
        raise Refused(Code.BAD_SETTINGS, f"this challenge has {len(names)} seats: leave them out")
    if unfit := next(filter(wish.settings.get, _FOR_LESSONS), None):
        raise Refused(Code.BAD_SETTINGS, f"`{unfit}` is for a lesson, not for a challenge")
    settings = check_settings(wish.game, wish.settings | {"seats": len(names)})
    if wish.rated and not load_settings(wish.game, settings).can_be_rated:
        raise Refused(Code.BAD_SETTINGS, Reason.CHALLENGE_NOT_RATED())
    return Opened(
        wish.game,
        settings,
        host=names[0],
        private=True,
        rated=wish.rated,
        lineup=tuple(rng.sample(names, len(names))),
        show_up_ms=lasts_ms,
        challenge=True,
    )
