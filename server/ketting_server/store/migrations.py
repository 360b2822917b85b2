"""The database's format. A released migration never changes: a new one follows it."""

from collections.abc import Callable, Sequence

from ketting_server.store import format_3
from ketting_server.store.database import Database, StoreError

Migration = str | Callable[[Database], None]

# Times are milliseconds since 1970, flags are 0 or 1, and structured values are JSON.
MIGRATIONS: list[Migration] = [
    """
    CREATE TABLE nodes (
        id TEXT PRIMARY KEY,
        expires_at BIGINT NOT NULL
    );
    CREATE TABLE players (
        key TEXT PRIMARY KEY,
        name TEXT NOT NULL UNIQUE,
        token_hash TEXT NOT NULL,
        bot INTEGER NOT NULL,
        banned INTEGER NOT NULL,
        created_at BIGINT NOT NULL
    );
    CREATE TABLE rooms (
        number {serial},
        id TEXT NOT NULL UNIQUE,
        creation_key TEXT NOT NULL UNIQUE,
        owner TEXT REFERENCES nodes ON DELETE SET NULL,
        game TEXT NOT NULL,
        private INTEGER NOT NULL,
        status TEXT NOT NULL,
        host TEXT NOT NULL,
        ended_at BIGINT,
        summary TEXT NOT NULL
    );
    CREATE INDEX rooms_by_owner ON rooms (owner) WHERE owner IS NOT NULL;
    CREATE INDEX rooms_unfinished ON rooms (number) WHERE ended_at IS NULL;
    CREATE INDEX rooms_orphaned ON rooms (number) WHERE ended_at IS NULL AND owner IS NULL;
    CREATE INDEX rooms_by_host ON rooms (host) WHERE ended_at IS NULL;
    CREATE INDEX rooms_by_game ON rooms (game, number) WHERE ended_at IS NOT NULL AND private = 0;
    CREATE INDEX rooms_by_end ON rooms (ended_at) WHERE ended_at IS NOT NULL;
    CREATE TABLE events (
        room BIGINT NOT NULL,
        seq INTEGER NOT NULL,
        record TEXT NOT NULL,
        PRIMARY KEY (room, seq)
    ) {clustered};
    CREATE TABLE fresh_events (
        room BIGINT NOT NULL,
        seq INTEGER NOT NULL,
        record TEXT NOT NULL
    );
    CREATE TABLE seats (
        room BIGINT NOT NULL,
        name TEXT NOT NULL,
        finished INTEGER NOT NULL,
        PRIMARY KEY (room, name)
    ) {clustered};
    CREATE INDEX seats_by_name ON seats (name, finished, room);
    CREATE TABLE ratings (
        game TEXT NOT NULL,
        name TEXT NOT NULL,
        mu DOUBLE PRECISION NOT NULL,
        sigma DOUBLE PRECISION NOT NULL,
        rating INTEGER NOT NULL,
        games INTEGER NOT NULL,
        PRIMARY KEY (game, name)
    );
    CREATE INDEX ratings_best_first ON ratings (game, rating DESC, name);
    CREATE TABLE tickets (
        id TEXT PRIMARY KEY,
        node TEXT NOT NULL REFERENCES nodes ON DELETE CASCADE,
        game TEXT NOT NULL,
        seats INTEGER NOT NULL,
        name TEXT NOT NULL,
        bot INTEGER NOT NULL,
        accepts_bots INTEGER NOT NULL,
        since BIGINT NOT NULL,
        room TEXT
    );
    CREATE TABLE tournaments (
        code TEXT PRIMARY KEY,
        creation_key TEXT NOT NULL UNIQUE,
        organiser TEXT NOT NULL,
        status TEXT NOT NULL,
        version INTEGER NOT NULL,
        plan TEXT NOT NULL
    );
    CREATE INDEX tournaments_by_organiser ON tournaments (organiser) WHERE status = 'waiting';
    CREATE TABLE entrants (
        tournament TEXT NOT NULL,
        name TEXT NOT NULL,
        bot INTEGER NOT NULL,
        position INTEGER NOT NULL,
        PRIMARY KEY (tournament, name)
    );
    CREATE TABLE fixtures (
        tournament TEXT NOT NULL,
        number INTEGER NOT NULL,
        room TEXT UNIQUE,
        board INTEGER NOT NULL,
        fixture TEXT NOT NULL,
        PRIMARY KEY (tournament, number)
    )
    """,
    """
    ALTER TABLE rooms ADD COLUMN opener TEXT;
    ALTER TABLE rooms ADD COLUMN set_aside INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX tickets_by_pool ON tickets (game, seats);
    CREATE INDEX rooms_by_opener ON rooms (opener, ended_at) WHERE opener IS NOT NULL;
    ALTER TABLE nodes ADD COLUMN format INTEGER NOT NULL DEFAULT 1;
    ALTER TABLE tournaments ADD COLUMN created_at BIGINT NOT NULL DEFAULT 0;
    ALTER TABLE tournaments ADD COLUMN step INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE tournaments ADD COLUMN starts_at BIGINT;
    ALTER TABLE tournaments ADD COLUMN seed BIGINT;
    ALTER TABLE tournaments ADD COLUMN ending TEXT;
    CREATE INDEX tournaments_of_organiser ON tournaments (organiser, status, ending, starts_at);
    CREATE INDEX tournaments_by_age ON tournaments (created_at, code);
    CREATE INDEX tournaments_by_start ON tournaments (starts_at) WHERE starts_at IS NOT NULL;
    CREATE INDEX tournaments_stopping ON tournaments (code)
        WHERE status = 'playing' AND ending IS NOT NULL;
    CREATE TABLE co_organisers (
        tournament TEXT NOT NULL,
        name TEXT NOT NULL,
        PRIMARY KEY (tournament, name)
    );
    CREATE INDEX co_organisers_by_name ON co_organisers (name);
    ALTER TABLE entrants ADD COLUMN status TEXT NOT NULL DEFAULT 'in';
    ALTER TABLE entrants ADD COLUMN late INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE entrants ADD COLUMN listed_as TEXT;
    ALTER TABLE entrants ADD COLUMN byes INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE entrants ADD COLUMN crashes INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE entrants ADD COLUMN timeouts INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE entrants ADD COLUMN illegal INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE entrants ADD COLUMN turns INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE entrants ADD COLUMN total_ms BIGINT NOT NULL DEFAULT 0;
    ALTER TABLE entrants ADD COLUMN longest_ms BIGINT NOT NULL DEFAULT 0;
    CREATE INDEX entrants_by_name ON entrants (name);
    CREATE TABLE late_chat (
        room BIGINT NOT NULL,
        said_at_us BIGINT NOT NULL,
        name TEXT NOT NULL,
        text TEXT NOT NULL,
        PRIMARY KEY (room, said_at_us)
    );
    CREATE TABLE mutes (
        room BIGINT NOT NULL,
        name TEXT NOT NULL,
        PRIMARY KEY (room, name)
    );
    CREATE INDEX late_chat_by_name ON late_chat (name);
    CREATE INDEX mutes_by_name ON mutes (name);
    CREATE INDEX rooms_by_last_host ON rooms (host, number) WHERE ended_at IS NOT NULL;
    ALTER TABLE players ADD COLUMN look TEXT NOT NULL DEFAULT '';
    CREATE INDEX players_by_look ON players (look);
    CREATE TABLE name_changes (
        old TEXT PRIMARY KEY,
        new TEXT NOT NULL,
        erased INTEGER NOT NULL,
        playable INTEGER NOT NULL
    );
    CREATE TABLE former_names (
        digest TEXT PRIMARY KEY,
        name TEXT
    );
    CREATE TABLE leagues (
        code TEXT PRIMARY KEY,
        creation_key TEXT NOT NULL UNIQUE,
        organiser TEXT NOT NULL,
        stage TEXT NOT NULL,
        created_at BIGINT NOT NULL,
        changed_at BIGINT NOT NULL,
        worked_at BIGINT NOT NULL DEFAULT 0,
        deadline BIGINT,
        revision BIGINT NOT NULL DEFAULT 0,
        games BIGINT NOT NULL DEFAULT 0,
        last_game BIGINT NOT NULL DEFAULT 0,
        plan TEXT NOT NULL,
        final TEXT,
        roster TEXT NOT NULL DEFAULT '[]'
    );
    CREATE INDEX leagues_by_organiser ON leagues (organiser);
    CREATE TABLE league_organisers (
        league TEXT NOT NULL,
        name TEXT NOT NULL,
        PRIMARY KEY (league, name)
    );
    CREATE INDEX league_organisers_by_name ON league_organisers (name);
    CREATE TABLE league_entrants (
        id TEXT PRIMARY KEY,
        league TEXT NOT NULL,
        name TEXT NOT NULL,
        listed_as TEXT,
        removed INTEGER NOT NULL DEFAULT 0,
        latest INTEGER NOT NULL DEFAULT 0,
        playing INTEGER NOT NULL DEFAULT 0,
        UNIQUE (league, name)
    );
    CREATE INDEX league_entrants_by_name ON league_entrants (name);
    CREATE TABLE league_versions (
        entry TEXT PRIMARY KEY,
        league TEXT NOT NULL,
        entrant TEXT NOT NULL,
        version INTEGER NOT NULL,
        upload_key TEXT NOT NULL,
        build TEXT NOT NULL,
        file TEXT NOT NULL,
        size BIGINT NOT NULL DEFAULT 0,
        submitted_at BIGINT NOT NULL DEFAULT 0,
        mean DOUBLE PRECISION NOT NULL,
        deviation DOUBLE PRECISION NOT NULL,
        tally TEXT NOT NULL,
        lease_key TEXT,
        lease_until BIGINT NOT NULL DEFAULT 0,
        problem TEXT,
        log TEXT NOT NULL DEFAULT '',
        UNIQUE (entrant, version)
    );
    CREATE INDEX league_versions_by_lease ON league_versions (league, lease_key);
    CREATE INDEX league_versions_waiting ON league_versions (entrant, version, lease_until)
        WHERE build = 'waiting';
    CREATE TABLE league_files (
        entry TEXT NOT NULL,
        start BIGINT NOT NULL,
        data BYTEA NOT NULL,
        PRIMARY KEY (entry, start)
    );
    CREATE TABLE league_games (
        league TEXT NOT NULL,
        number BIGINT NOT NULL,
        round INTEGER NOT NULL,
        board BIGINT NOT NULL,
        seed BIGINT NOT NULL,
        seats TEXT NOT NULL,
        outcomes TEXT,
        ended_at BIGINT,
        lease_key TEXT,
        lease_until BIGINT NOT NULL,
        PRIMARY KEY (league, number)
    );
    CREATE INDEX league_games_unplayed ON league_games (league, number) WHERE ended_at IS NULL;
    CREATE INDEX league_games_of_final ON league_games (league, round) WHERE round > 0;
    CREATE INDEX league_games_by_end ON league_games (ended_at) WHERE round = 0;
    CREATE TABLE league_seats (
        league TEXT NOT NULL,
        number BIGINT NOT NULL,
        entrant TEXT NOT NULL,
        log TEXT NOT NULL,
        PRIMARY KEY (league, number, entrant)
    );
    CREATE INDEX league_seats_by_entrant ON league_seats (entrant, number);
    CREATE TABLE league_replays (
        league TEXT NOT NULL,
        number BIGINT NOT NULL,
        replay TEXT NOT NULL,
        PRIMARY KEY (league, number)
    );
    CREATE TABLE league_reviews (
        league TEXT NOT NULL,
        number BIGINT NOT NULL,
        start INTEGER NOT NULL,
        piece TEXT NOT NULL,
        PRIMARY KEY (league, number, start)
    );
    CREATE TABLE reviews (
        room BIGINT NOT NULL,
        start INTEGER NOT NULL,
        piece TEXT NOT NULL,
        PRIMARY KEY (room, start)
    );
    """,
    format_3.migrate,
]

# In an order that suits the references. Leases and the queue belong to running servers.
TABLES = (
    *("players", "uptime", "rooms", "events", "seats", "ratings"),
    *("groups", "members", "organisers", "puzzle_sets", "tournaments", "entrants", "fixtures"),
    *("late_chat", "mutes", "name_changes", "former_names", "reviews", "challenges", "walkouts"),
    *("blocks", "reports", "report_lines", "addresses", "shut_addresses"),
    *("push_key", "push_browsers"),
    *("leagues", "league_entrants", "league_versions", "league_files"),
    *("league_games", "league_seats", "league_replays", "league_reviews"),
)


def migrate(db: Database, migrations: Sequence[Migration] = MIGRATIONS) -> int:
    """Bring the database to the newest format, wholly or not at all. Returns the one it had."""
    with db.transaction(write=True):
        db.take_turns()  # nodes that start together migrate once
        db.take_time()
        found = check_format(db, len(migrations))
        if 0 < found < len(migrations):
            _check_no_node_runs(db)
        for migration in migrations[found:]:
            if callable(migration):
                migration(db)
            else:
                for statement in filter(str.strip, migration.split(";")):
                    db.run(statement)
        # Also when it is the same: a database that takes no writes is then refused at the start.
        db.set_format_version(len(migrations))
    return found


def require_newest_format(db: Database) -> None:
    if check_format(db) != len(MIGRATIONS):
        raise StoreError(f"{db} is empty or has an older format: start a server on it first")


def check_format(db: Database, newest: int = len(MIGRATIONS)) -> int:
    if (found := db.format_version()) > newest:
        raise StoreError(
            f"{db} has format {found}, from a newer Ketting; this one reads up to {newest}: upgrade"
        )
    return found


def _check_no_node_runs(db: Database) -> None:
    """Refuse while an older node runs: it would misread the format, and go by old access rules."""
    if db.shared and db.row("SELECT 1 FROM nodes WHERE expires_at > {now} LIMIT 1"):
        raise StoreError(f"{db} has to be upgraded, and a node is still using it: stop every node")
