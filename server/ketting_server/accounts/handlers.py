"""Authentication, by `hello` and `visit`: who a connection is."""

import logging
from collections.abc import Callable, Sequence
from time import monotonic
from typing import NamedTuple

from msgspec.structs import asdict

from ketting import protocol as wire
from ketting.chain import MAPS
from ketting.protocol import Code, Player, Refused
from ketting.protocol.errors import refused_as
from ketting.protocol.names import clean_name, house_level, name_key
from ketting.reasons import Reason
from ketting.text import quoted
from ketting.version import version
from ketting_server.access import Access
from ketting_server.accounts import transactions
from ketting_server.accounts.live.addresses import Addresses
from ketting_server.config import Config
from ketting_server.live.house import House
from ketting_server.rate_limit import RateLimit
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.sessions.session import Session
from ketting_server.store import blocks, players, rooms
from ketting_server.store.database import Database
from ketting_server.store.players import Claim, hash_token, new_token, same_hash
from ketting_server.store.store import Store

log = logging.getLogger(__name__)

_SHORTEST_TOKEN = 32

#: Refuses an invitation that is not open, and gives one that is to the name, if there is one.
#: Returns its group.
UseInvitation = Callable[[Database, str, str | None], str]


class _Known(NamedTuple):
    """What is stored about a name."""

    claim: Claim | None = None
    seats: Sequence[str] = ()
    blocked: frozenset[str] = frozenset()
    must_note: bool = False  # its address


class AuthHandlers:
    def __init__(
        self,
        config: Config,
        store: Store,
        house: House,
        guesses: RateLimit,
        on_welcome: Callable[[Session], None],
        use_invitation: UseInvitation,
        addresses: Addresses,
    ) -> None:
        self._addresses = addresses
        self._use_invitation = use_invitation
        self._on_welcome = on_welcome
        self._config = config
        self._store = store
        self._house = house
        self._guesses = guesses
        self._new_names = RateLimit(self._config.limits.new_names_per_hour, 3600)
        self.routes: Routes = {
            wire.Hello: Route(self._hello, Order.SEAT),
            wire.Visit: Route(self._visit, Order.SEAT),
        }

    def _visit(self, call: Call, request: wire.Visit) -> None:
        session = call.session
        if session.is_let_in:
            raise Refused(Code.BAD_MESSAGE, "this connection has been welcomed already")
        if self._has_password(session, request.password):
            session.access |= {Access.VISITOR, Access.TOLD_PASSWORD}
        session.access.add(Access.GREETED)
        self._store.journal.then(self._welcome, call, "")

    async def _hello(self, call: Call, hello: wire.Hello) -> None:
        session = call.session
        if session.player.name:
            raise Refused(Code.BAD_MESSAGE, "this connection has said `hello` already")
        with refused_as(Code.BAD_NAME):
            name = clean_name(hello.name)
        token = new_token() if hello.token is None else hello.token
        known = _Known()
        if house_level(name):
            if not same_hash(token, hash_token(self._house.token)):
                raise Refused(Code.NAME_TAKEN, Reason.NAME_OF_HOUSE_BOT(name=name))
            player = Player(name, bot=True)
        else:
            known = await self._store.reader.read(self._look_up, name, hello, session.address)
            if not ((claim := known.claim) and claim.accepts(token)):
                # First, or an outsider could find out which names are taken.
                await self._check_entry(session, hello)
            elif known.must_note:  # also if banned, since then it matters most
                await self._store.journal.write(self._addresses.note, claim.name, session.address)
            claim = claim or await self._claim(session, name, token, hello)
            player = await self._recognise(session, claim, token, hello)
        if not call.is_open:
            return  # it was told `unavailable`, and will say `hello` again
        session.sign_in(Player(player.name, player.bot or hello.by_bot), list(known.seats))
        session.keep_out(known.blocked)
        self._welcome(call, token, player.bot)

    def _look_up(self, db: Database, name: str, hello: wire.Hello, address: str) -> _Known:
        if (claim := _claim_of_today(db, name, hello)) is None:
            return _Known()
        transactions.check_playable(db, name := claim.name)
        must_note = self._addresses.is_news(db, name, address)
        return _Known(claim, rooms.seated_in(db, name), blocks.blocked_by(db, name), must_note)

    def _has_password(self, session: Session, given: str | None) -> bool:
        """Whether the server has none, or this connection has given it, now or before."""
        if not (password := self._config.password) or Access.TOLD_PASSWORD in session.access:
            return True
        if given is None:
            return False
        guesser, now = (session.address, "password"), monotonic()
        self._guesses.check(guesser, now, "wrong passwords")
        if is_right := same_hash(given, hash_token(password)):
            self._guesses.give_back(guesser)  # so a hall's typing errors don't add up
        else:
            self._guesses.spend(guesser, now)
        return is_right

    async def _check_entry(self, session: Session, hello: wire.Hello) -> None:
        if hello.invitation is not None:
            session.check_guesses()
            await self._store.reader.read(self._use_invitation, hello.invitation, None)
        elif not self._has_password(session, hello.password):
            if hello.password is None:
                raise Refused(Code.BAD_PASSWORD, "this server asks a password for a new name")
            raise Refused(Code.BAD_PASSWORD, "that is not this server's password")

    async def _claim(self, session: Session, name: str, token: str, hello: wire.Hello) -> Claim:
        if len(token) < _SHORTEST_TOKEN:
            raise Refused(Code.BAD_TOKEN, "a token of your own has 32 or more random characters")
        await self._store.reader.read(self._check_address, session.address, hello)
        self._new_names.take(session.address, monotonic(), "new names from your address")
        log.debug("%s claims the name %s", session.address, quoted(name))
        write = self._store.journal.write
        return await write(self._store_claim, name, token, hello, session.address)

    def _check_address(self, db: Database, address: str, hello: wire.Hello) -> None:
        invitation = hello.invitation
        group = None if invitation is None else self._use_invitation(db, invitation, None)
        self._addresses.check_open(db, address, group)

    def _store_claim(
        self, db: Database, name: str, token: str, hello: wire.Hello, address: str
    ) -> Claim:
        db.take_turns()
        transactions.check_claimable(db, name)
        claim = players.claim(db, name, token, hello.bot or hello.by_bot)
        if claim.accepts(token):
            self._addresses.note(db, claim.name, address)
            if hello.invitation is not None:  # so it admits one name only
                self._use_invitation(db, hello.invitation, claim.name)
        return claim

    async def _recognise(
        self, session: Session, claim: Claim, token: str, hello: wire.Hello
    ) -> Player:
        now = monotonic()
        # By name too, or one pupil's bot with a wrong token would lock out the class.
        guesser = (session.address, "token", name_key(claim.name))
        self._guesses.check(guesser, now, "wrong tokens for this name")
        if not claim.accepts(token):
            if hello.token is None:
                raise Refused(Code.NAME_TAKEN, f"the name {quoted(claim.name)} is taken")
            self._guesses.spend(guesser, now)
            cause = f"the name {quoted(claim.name)} is taken, and this is not its token"
            raise Refused(Code.BAD_TOKEN, cause)
        if claim.banned:
            raise Refused(Code.BANNED, Reason.NAME_BANNED(name=claim.name))
        is_bot = claim.bot if hello.bot is None else hello.bot
        if is_bot != claim.bot:
            await self._store.journal.write(players.set_bot, claim.name, is_bot)
        return Player(claim.name, is_bot)

    def _welcome(self, call: Call, token: str, is_bot: bool = False) -> None:
        session = call.session
        is_admitted_visitor = session.is_let_in and not session.player.name
        welcome = wire.Welcome(
            name=session.player.name,
            token=token,
            rooms=session.seats,
            limits=asdict(self._config.limits),
            public_url=self._config.public_url,
            house_bots=self._house.levels,
            needs_password=bool(self._config.password) and not is_admitted_visitor,
            maps={name: board.rows for name, board in MAPS.items()},
            version=version(),
            bot=is_bot,
        )
        call.reply(welcome)
        if session.is_let_in:
            self._on_welcome(session)


def _claim_of_today(db: Database, name: str, hello: wire.Hello) -> Claim | None:
    claim, token = players.find(db, name), hello.token or ""
    is_own = claim and claim.accepts(token)
    if not is_own and (former := transactions.what_became_of(db, name, token)):
        if renamed := former[0]:
            claim = players.find(db, renamed)
        elif hello.resume:
            raise Refused(Code.NO_PLAYER, Reason.NAME_ERASED())
    return claim
