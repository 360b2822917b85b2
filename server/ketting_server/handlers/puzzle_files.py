"""Reading a host's file or paste, so that the page can show its puzzles or its roster."""

from random import SystemRandom

from ketting import protocol as wire
from ketting.errors import InvalidInput
from ketting.games import SUMS, WORDS
from ketting.protocol import Code, Refused
from ketting.protocol.codec import MAX_FRAME_BYTES, to_json
from ketting.puzzles import MAX_ROUNDS, Puzzle, SumsPuzzle, deal_from_words, doubts_about
from ketting.reasons import Reason
from ketting.roster import read_class_list
from ketting.sums.files import read_tables
from ketting.words.files import read_words
from ketting.workbook import is_workbook
from ketting_server.fairness.thread import FairThread
from ketting_server.limits import Limits
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.sessions.uploads import Uploads, decoded

# The puzzles have to fit in a `create`, beside the other settings.
_MAX_PUZZLES_BYTES = MAX_FRAME_BYTES - 1024
_MAX_TEXT_BYTES = 4 * MAX_FRAME_BYTES


class PuzzleFileHandlers:
    def __init__(self, limits: Limits, compute: FairThread) -> None:
        self._compute = compute
        self._uploads = Uploads(limits)
        route = Route(self._receive, Order.READ)
        self.routes: Routes = {wire.ReadPuzzles: route, wire.ReadRoster: route}

    async def _receive(self, call: Call, request: wire.ReadPuzzles | wire.ReadRoster) -> wire.Reply:
        if not call.session.is_open:
            return wire.Ok()
        awaits_more = False
        try:
            if isinstance(request, wire.ReadPuzzles):
                _check(request)
            file = self._uploads.add(call.session, request.offset, decoded(request.data))
            if len(file) > _MAX_TEXT_BYTES and not is_workbook(bytes(file[:8])):
                raise InvalidInput(Reason.TEXT_TOO_LONG(n=_MAX_TEXT_BYTES // 1024))
            if awaits_more := request.more:
                return wire.Ok()
            if isinstance(request, wire.ReadRoster):
                return await self._compute.run(_roster, request, bytes(file))
            return await self._read(call, request, file)
        except InvalidInput as error:
            raise Refused(Code.BAD_SETTINGS, error.cause) from None
        finally:
            if not awaits_more:
                self._uploads.drop(call.session)

    async def _read(self, call: Call, request: wire.ReadPuzzles, file: bytearray) -> wire.Puzzles:
        words: list[str] = []
        puzzles: list[Puzzle] = []
        if request.game == SUMS.name:
            puzzles += map(
                SumsPuzzle, await self._compute.run(read_tables, bytes(file), MAX_ROUNDS)
            )
        else:
            words = await self._compute.run(read_words, bytes(file))
            supply = deal_from_words(words, request.level, SystemRandom(), request.kind)
            while len(puzzles) < request.rounds and call.session.is_open:
                puzzles.append((await self._compute.run(supply.__next__))[0])
        if len(to_json(puzzles)) > _MAX_PUZZLES_BYTES:
            raise InvalidInput(Reason.PUZZLES_TOO_LARGE(n=_MAX_PUZZLES_BYTES // 1024))
        return wire.Puzzles(puzzles, words, *await self._compute.run(doubts_about, puzzles))


def _roster(request: wire.ReadRoster, file: bytes) -> wire.Roster:
    read = read_class_list(file, request.name_columns, request.id_column)
    columns = [wire.RosterColumn(*column) for column in read.columns]
    return wire.Roster(read.names, read.ids, columns, read.name_columns, read.id_column)


def _check(request: wire.ReadPuzzles) -> None:
    if request.game not in (SUMS.name, WORDS.name):
        raise InvalidInput(f"only {SUMS.name} and {WORDS.name} have puzzles")
    if not 1 <= request.rounds <= MAX_ROUNDS:
        raise InvalidInput(Reason.RACE_ROUNDS(n=MAX_ROUNDS))
