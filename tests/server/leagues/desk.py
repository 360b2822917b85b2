"""A league's transactions on a real database, with the time passed in."""

import base64
import secrets
from random import Random

from ketting.protocol import leagues as wire
from ketting_server.leagues.queries import leagues
from ketting_server.leagues.rules import checks
from ketting_server.leagues.rules.agenda import Claimant
from ketting_server.leagues.rules.records import Moment
from ketting_server.leagues.transactions import hand_in, jobs, looking, organising
from ketting_server.limits import Limits
from ketting_server.store import players
from ketting_server.store.opening import open_database
from ketting_server.store.sqlite import Sqlite

LIMITS = Limits(leagues_per_player=0)
LEASE_MS = LIMITS.job_lease_ms
TEACHER = "Teacher"


def _is_inside(_):
    return True


class Desk:
    """Does what the handlers do, for one league at a time."""

    def __init__(self, location):
        self._location, self.db = location, None
        self.restart()

    def restart(self):
        if self.db:
            self.db.close()
        self.db, self._standings = open_database(self._location), looking.StandingsCache()
        if isinstance(self.db, Sqlite):
            self.db.run("PRAGMA synchronous = OFF")

    def run(self, transaction, *args):
        with self.db.transaction(write=True):
            return transaction(self.db, *args)

    def open(self, names, now, **wishes):
        self.now, self._rng = now, Random(1)
        for name in (TEACHER, *names):
            self.run(players.claim, name, "token", False)
            self.run(players.set_banned, name, False)
        wish = wire.CreateLeague(**wishes)
        plan = checks.make_plan(wish)
        self.code = self.run(organising.create, secrets.token_hex(), TEACHER, plan, wish, LIMITS)

    @property
    def moment(self):
        return Moment(self.now, LEASE_MS)

    def change(self, **wishes):
        self.run(organising.change, wire.ChangeLeague(self.code, **wishes))

    def start_final(self, **wishes):
        self.run(organising.close, wire.StartFinal(self.code, **wishes))

    def ban(self, name, banned):
        self.run(players.set_banned, name, banned)
        self.run(leagues.note_change_of_player, name)

    def hand_in(self, name, content, key=None):
        wish = wire.Submit(self.code, key or secrets.token_hex(8), "bot.py", "")
        line = self.run(hand_in.roster_line, self.code, name, self.now)
        piece = hand_in.Piece(wish, content, name, line, self.now)
        return self.run(hand_in.add_piece, piece, LIMITS)

    def choose(self, key, unable=()):
        return self.run(jobs.choose, self.code, Claimant(key, unable), self.moment, self._rng)

    def take(self, choice, key):
        return self.run(jobs.take, choice, key, self.moment, LIMITS)

    def renew(self, key, release=False):
        self.run(jobs.renew, wire.RenewJob(self.code, key, release), self.moment)

    def report_build(self, key, entry, **report):
        self.run(jobs.end_build, wire.ReportBuild(self.code, entry, key=key, **report))

    def report_game(self, key, number, places):
        report = wire.ReportGame(self.code, key, number, list(map(wire.Outcome, places)))
        return self.run(jobs.end_game, report, None, self.now)

    def prune(self):
        while self.run(organising.prune, 2**60, 100):
            pass

    def league(self, name=TEACHER):
        reader = looking.Reader(name, _is_inside)
        return self.run(self._standings.read, self.code, reader, self.moment)

    def results(self):
        return self.run(looking.to_grade, _is_inside, wire.GetLeagueResults(self.code)).rows

    def versions(self, name):
        wish = wire.GetVersions(self.code, name)
        return self.run(looking.list_versions, _is_inside, wish).versions[::-1]

    def download(self, entry):
        piece = self.run(looking.download, _is_inside, wire.Download(self.code, entry))
        return base64.b64decode(piece.data)
