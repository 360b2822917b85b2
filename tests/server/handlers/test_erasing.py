"""What an erasure takes off rosters, and that no byte of it stays in the database."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ketting_server.accounts import transactions
from ketting_server.rosters import members
from ketting_server.server import HOOKS
from ketting_server.store.opening import locate, open_database
from tests.server.handlers.conftest import ADMIN_TOKEN
from tests.server.handlers.test_names import a_busy_life, traces
from tests.server.handlers.test_tournaments import opened
from tests.support import leagues
from tests.support.servers import eventually
from tests.support.wire import seated, unique


def in_files(server, *texts):
    """Those of the texts that are anywhere in the database's files, in any case."""
    paths = [Path(f"{server.db}{end}") for end in ("", "-wal", "-shm")]
    content = b"".join(path.read_bytes() for path in paths if path.exists()).lower()
    return [text for text in texts if text.lower().encode() in content]


def leave_in_free_space(server, text):
    """As an SQLite does that was built without `secure_delete`."""
    with closing(sqlite3.connect(server.db, isolation_level=None)) as db:
        db.execute("PRAGMA secure_delete = OFF")
        db.executemany("INSERT INTO mutes VALUES (?, ?)", [(-1, text), (-2, text * 5000)])
        db.execute("DELETE FROM mutes WHERE room < 0")


def roster_of(server, code):
    """With … for a placeholder."""
    with closing(locate(str(server.db))) as db, db.transaction(write=False):
        roster = [each.listed_as for each in members.of(db, code) if not each.removed]
    return ["…" if line.startswith("Erased ") else line for line in roster]


class Events:
    """A tournament and a league with the same roster."""

    def __init__(self, server, organiser):
        self._server, self._organiser = server, organiser

    async def open(self, *roster):
        self.tournament = await opened(self._organiser, [], roster=roster)
        self.league = await leagues.opened(self._organiser, roster=roster)
        return self

    async def enter(self, player):
        await player.ok("enter", tournament=self.tournament)
        await leagues.hand_in(player, self.league)

    async def change(self, *roster):
        await self._organiser.ok("change_tournament", tournament=self.tournament, roster=roster)
        await self._organiser.ok("change_league", league=self.league, roster=roster)

    def roster(self):
        roster = roster_of(self._server, self.tournament)
        assert roster_of(self._server, self.league) == roster
        return roster


@pytest.fixture
def events(nodes, ann):
    return lambda *roster: Events(nodes[0], ann).open(*roster)


@pytest.fixture
def last():
    """A last name that no other test has."""
    return unique("Q").replace("-", "")


@pytest.fixture
def own_server(start_server):
    return start_server("--admin-token", ADMIN_TOKEN)


async def operator_of(server, connect):
    visitor = await connect(server)
    await visitor.ok("visit", protocol=1)
    await visitor.ok("operate", token=ADMIN_TOKEN)
    return visitor


async def test_a_line_goes_however_the_school_wrote_it(nodes, events, operator, arrive, last):
    pupil = await arrive(f"Zoe {last}", exactly=True)
    forms = [f"{last}, Zoë", f"ZOË {last.upper()}", f"{last}, Zoe Anna de", f"Zoe{last}"]
    rostered = [await events("Claes, Bram", form) for form in forms]
    await rostered[0].enter(pupil)
    await operator.ok("erase", name=pupil.name)
    assert [each.roster() for each in rostered] == [["Claes, Bram", "…"]] * len(forms)
    assert not traces(nodes[0], last)


async def test_namesakes_keep_their_lines(events, operator, arrive, last):
    pupil = await arrive(f"Jan {last}", exactly=True)
    namesake = await arrive(f"{last} Jan", exactly=True)
    line = f"{last}, Jan"
    twice, taken = await events(line, line), await events(line, f"{last}, Jan Piet")
    unentered = await events(line)
    for each in (twice, taken):
        await each.enter(namesake)
    await twice.enter(pupil)
    await operator.ok("erase", name=pupil.name)
    assert twice.roster() == [line, "…"]
    assert taken.roster() == [line, f"{last}, Jan Piet"]
    assert unentered.roster() == [line]


async def test_a_longer_name_keeps_its_line(events, operator, arrive, last):
    pupil = await arrive(f"Jan {last}", exactly=True)
    await arrive(f"Jan Willem {last}", exactly=True)
    line, longer = f"{last}, Jan", f"{last}, Jan Willem"
    both, only_longer = await events(longer, line), await events(longer)
    await operator.ok("erase", name=pupil.name)
    assert (both.roster(), only_longer.roster()) == ([longer, "…"], [longer])


async def test_a_roster_that_changed_after_entering(nodes, events, operator, arrive, last):
    pupil = await arrive(f"Jan {last}", exactly=True)
    respelled, joined = await events(f"{last}, Jan"), await events(f"Jan Piet {last}")
    for each in (respelled, joined):
        await each.enter(pupil)
    await respelled.change("Claes, Bram", f"Jan P. {last}")
    await joined.change(f"Jan {last}", f"Jan Piet {last}")
    await operator.ok("erase", name=pupil.name)
    assert (respelled.roster(), joined.roster()) == (["Claes, Bram", "…"], [f"Jan {last}", "…"])
    assert len(traces(nodes[0], last)) == 2


async def test_the_lines_of_former_names_go_too(nodes, events, operator, arrive, last):
    pupil = await arrive(f"Zoe {last}", exactly=True)
    before = await events(f"{last}, Zoë Anna", "Claes, Bram")
    await operator.ok("rename", name=pupil.name, to=(second := unique("second")))
    await operator.ok("reset_token", name=second)
    await operator.ok("rename", name=second, to=(third := unique("third")))
    after = await events(f"{last}, Zoë", second, third)
    await operator.ok("erase", name=third)
    assert (before.roster(), after.roster()) == (["…", "Claes, Bram"], ["…"] * 3)
    assert not [text for text in (last, second, third) if traces(nodes[0], text)]


async def test_a_former_name_that_has_a_new_owner_stays(events, operator, arrive, last):
    rostered, name = await events(f"{last}, Zoë"), f"Zoe {last}"
    await arrive(name, exactly=True)
    await operator.ok("rename", name=name, to=(impostor := unique("impostor")))
    await arrive(name, exactly=True)
    await operator.ok("erase", name=impostor)
    assert rostered.roster() == [f"{last}, Zoë"]


async def test_postgresqls_statistics_forget_the_name(postgres, start_server, connect):
    server = start_server("--admin-token", ADMIN_TOKEN, db=postgres.new_database())
    await seated([await connect(server, name) for name in ("Zebulon", "Ann", "Bob")])
    quoting = "SELECT tablename FROM pg_stats AS s WHERE strpos(s::text, 'Zebulon') > 0"
    with closing(locate(server.db)) as db, db.connected():
        db.run("ANALYZE")
        assert db.rows(quoting)
        await (await operator_of(server, connect)).ok("erase", name="Zebulon")
        assert not db.rows(quoting)


async def test_no_byte_is_left(own_server, connect):
    names = ("Zebulon Quarx", "Ann", "Bob")
    pupil, ann, bob = [await connect(own_server, name) for name in names]
    made = await a_busy_life(pupil, ann, bob)
    await Events(own_server, ann).open("QUARX, Zébulon")
    await pupil.ok("say", room=made["running"], text="my-chat")
    await pupil.ok("say", room=made["chatted"], text="my-late-chat")
    await leagues.hand_in(pupil, made["league"], b"my-source " * 9000, file="my-file.py")
    await leagues.build(ann, made["league"], problem="my-problem", log="my-build-log")
    job = await leagues.claim(ann, made["league"])
    logs = ["my-game-log" * (seat["name"] == pupil.name) for seat in job["seats"]]
    await ann.ok("report_game", league=made["league"], **leagues.report_of(job) | {"logs": logs})
    leave_in_free_space(own_server, "my-pruned-room")
    operator = await operator_of(own_server, connect)
    await operator.ok("rename", name=pupil.name, to="Nickname")

    own = ["bulon", "Quarx", "Nickname", "my-chat", "my-late-chat", "my-source", "my-file"]
    own += ["my-problem", "my-build-log", "my-game-log", "my-pruned-room"]
    assert in_files(own_server, *own) == own
    await operator.ok("erase", name="Nickname")
    assert in_files(own_server, *own, "hello") == ["hello"]


async def test_it_waits_for_a_backup_while_games_go_on(own_server, connect):
    _, *players = [await connect(own_server, name) for name in ("Zebulon", "Ann", "Bob")]
    operator = await operator_of(own_server, connect)
    with closing(sqlite3.connect(own_server.db)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM players").fetchall()
        erasing = asyncio.create_task(operator.ok("erase", name="Zebulon"))
        await eventually(lambda: "waits for a reader" in own_server.log)
        await players[0].ok("move", room=await seated(players), turn=1, x=1, y=1)
        assert not erasing.done()
    await erasing
    assert not in_files(own_server, "Zebulon")


@pytest.mark.parametrize("rows_are_gone", [False, True])
async def test_it_is_finished_after_a_crash(own_server, connect, rows_are_gone):
    ann = await connect(own_server, "Ann")
    await connect(own_server, "Zebulon Quarx")
    if not rows_are_gone:
        await Events(own_server, ann).open("Quarx, Zebulon")
    own_server.kill()
    leave_in_free_space(own_server, "Zebulon")
    with closing(open_database(str(own_server.db))) as db, db.transaction(write=True):
        change = transactions.begin(db, HOOKS, "Zebulon Quarx", None)
        if rows_are_gone:
            transactions.finish(db, HOOKS, change)
    assert in_files(own_server, "Zebulon")
    own_server.start()
    await eventually(lambda: not in_files(own_server, "Zebulon", "Quarx"))


async def test_a_wipe_that_fails_says_so_and_ends_no_server(own_server, connect):
    await connect(own_server, "Zebulon")
    with closing(sqlite3.connect(own_server.db, isolation_level=None)) as db:
        db.create_collation("unknown", lambda *_: 0)  # so only this connection can copy the table
        db.execute("CREATE TABLE obstacle (text TEXT COLLATE unknown PRIMARY KEY)")
        reply = await (await operator_of(own_server, connect)).ask("erase", name="Zebulon")
        assert "still in the database's free space" in reply["message"]
        assert own_server.get("/healthz").status == 200
        db.execute("DROP TABLE obstacle")
    own_server.restart()
    await eventually(lambda: not in_files(own_server, "Zebulon"))
