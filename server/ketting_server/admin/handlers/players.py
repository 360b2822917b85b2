"""What the operator can do while the server runs."""

import logging
from collections.abc import Sequence
from time import monotonic

from websockets.frames import CloseCode

from ketting import protocol as wire
from ketting.protocol import Code, Refused
from ketting.protocol.errors import refused_as
from ketting.protocol.names import clean_name
from ketting.text import quoted
from ketting_server.access import Access
from ketting_server.accounts.live.name_changes import NameChanges
from ketting_server.hooks import Hooks, competitions
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.peers import Topic
from ketting_server.rate_limit import RateLimit
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.sessions.session import Session
from ketting_server.store import listings, players
from ketting_server.store.players import hash_token, new_token, same_hash
from ketting_server.store.store import Store

log = logging.getLogger(__name__)


class OperatorHandlers:
    def __init__(
        self,
        admin_token: str | None,
        store: Store,
        broadcast: Broadcast,
        guesses: RateLimit,
        sessions: set[Session],
        name_changes: NameChanges,
        hooks: Sequence[Hooks],
    ) -> None:
        self._hooks = hooks
        self._name_changes = name_changes
        self._admin_token = admin_token
        self._store = store
        self._broadcast = broadcast
        self._guesses = guesses
        self._sessions = sessions
        broadcast.listen(Topic.PLAYER, self._disconnect)
        self.routes: Routes = {
            wire.Operate: Route(self._operate),
            wire.ListPlayers: Route(self._list_players, Order.READ),
            wire.Ban: Route(self._ban),
            wire.Rename: Route(self._rename),
            wire.Erase: Route(self._erase),
            wire.ResetToken: Route(self._reset_token),
        }

    def _operate(self, call: Call, request: wire.Operate) -> wire.Ok:
        guesser = (call.session.address, "admin")
        if not self._admin_token:
            raise Refused(Code.NOT_ALLOWED, "the server was started without --admin-token")
        self._guesses.check(guesser, monotonic(), "wrong admin tokens")
        if not same_hash(request.token, hash_token(self._admin_token)):
            self._guesses.spend(guesser, monotonic())
            log.warning("a wrong admin token came from %s", call.session.address)
            raise Refused(Code.BAD_TOKEN, "that is not the admin token")
        call.session.access |= {Access.VISITOR, Access.OPERATOR}
        return wire.Ok()

    async def _list_players(self, call: Call, request: wire.ListPlayers) -> wire.Players:
        return await self._store.slow_reader.read(players.page, request.after, request.search)

    async def _ban(self, call: Call, request: wire.Ban) -> None:
        write = self._store.journal.write
        name = await write(players.set_banned, request.name, request.banned)
        for kind in competitions(self._hooks):
            for code in await write(kind.after_ban, name, request.banned):
                self._broadcast.signal(kind.topic, code)
        log.info("the operator %s %s", "banned" if request.banned else "unbanned", quoted(name))
        call.reply(wire.Ok())
        if request.banned:
            self._broadcast.signal(Topic.PLAYER, name)
            self._broadcast.signal(Topic.BAN, name)
        # In the rooms where somebody may still be looking at that player's chat.
        for status in (None, "over"):
            asked = wire.List(status=status, organised=False)
            latest = await self._store.slow_reader.read(listings.mine, name, asked)
            for room in latest.rooms:
                self._broadcast.notify(wire.HistoryChanged(room.room))

    async def _reset_token(self, call: Call, request: wire.ResetToken) -> None:
        token = new_token()
        name = await self._store.journal.write(players.set_token, request.name, token)
        log.info("the operator reset the token of %s", quoted(name))
        call.reply(wire.NewToken(name, token))
        self._broadcast.signal(Topic.PLAYER, name)

    async def _rename(self, call: Call, request: wire.Rename) -> wire.Ok:
        with refused_as(Code.BAD_NAME):
            to = clean_name(request.to)
        change = await self._name_changes.carry_out(request.name, to)
        log.info("the operator renamed %s to %s", quoted(change.old), quoted(to))
        return wire.Ok()

    async def _erase(self, call: Call, request: wire.Erase) -> wire.Ok:
        await self._name_changes.carry_out(request.name, None)
        log.info("the operator erased a name")
        return wire.Ok()

    def _disconnect(self, name: str) -> None:
        """Make a player say `hello` again, which is where bans and tokens are checked."""
        for session in [each for each in self._sessions if each.player.name == name]:
            session.close(CloseCode.POLICY_VIOLATION, "the operator has ended your access")
