"""The `ketting-server` command."""

import sys
from contextlib import closing, suppress
from datetime import UTC, datetime
from enum import StrEnum, auto
from functools import partial
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import typer
from platformdirs import user_data_path

from ketting.commands import run
from ketting.durations import DAY_MS, read_duration
from ketting.errors import InvalidInput, KettingError
from ketting.text import quoted
from ketting.version import show_version
from ketting_server import logs
from ketting_server.config import Config
from ketting_server.limits import Limits

_SHORTEST_ADMIN_TOKEN = 16
_LONGEST_RETENTION_DAYS = 100_000

app = typer.Typer(add_completion=False, rich_markup_mode=None)


class LogLevel(StrEnum):
    DEBUG = auto()
    INFO = auto()
    WARNING = auto()
    ERROR = auto()


def _flag(name: str, metavar: str | None, text: str, **more: Any) -> Any:
    """Declare a flag and its variable: `--public-url` is also `KETTING_PUBLIC_URL`."""
    variable = f"KETTING_{name.upper().replace('-', '_')}"
    return typer.Option(f"--{name}", envvar=variable, metavar=metavar, help=text, **more)


def _days(text: str) -> float:
    with suppress(ValueError):
        return float(text)
    try:
        return read_duration(text, most=_LONGEST_RETENTION_DAYS * DAY_MS) / DAY_MS
    except InvalidInput as error:
        raise typer.BadParameter(str(error)) from None


Db = Annotated[
    str | None,
    _flag("db", "PATH|URL", "An SQLite file or a postgresql:// URL; by default, your data folder."),
]


@app.callback(invoke_without_command=True)
def serve(
    context: typer.Context,
    host: Annotated[str, _flag("host", "ADDRESS", "0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, _flag("port", "N", "0 picks a free one.", min=0, max=65535)] = 8765,
    public_url: Annotated[
        str | None, _flag("public-url", "URL", "The address that others use, for invitations.")
    ] = None,
    db: Db = None,
    nats: Annotated[str | None, _flag("nats", "URL", "Be one node of a cluster.")] = None,
    password: Annotated[
        str | None, _flag("password", "TEXT", "Let in only those who know this, or have a name.")
    ] = None,
    admin_token: Annotated[
        str | None, _flag("admin-token", "TOKEN", "Switch on `ketting admin`, with this token.")
    ] = None,
    tls_cert: Annotated[Path | None, _flag("tls-cert", "FILE", "Serve HTTPS (PEM).")] = None,
    tls_key: Annotated[Path | None, _flag("tls-key", "FILE", "The certificate's key.")] = None,
    trusted_proxy: Annotated[
        list[str] | None,
        _flag("trusted-proxy", "ADDRESS", "Believe X-Forwarded-For from this address or network."),
    ] = None,
    allow_origin: Annotated[
        list[str] | None, _flag("allow-origin", "URL", "Let another site's pages connect.")
    ] = None,
    push_service: Annotated[
        list[str] | None, _flag("push-service", "ORIGIN", "Send Web Push to this service too.")
    ] = None,
    limit: Annotated[list[str] | None, _flag("limit", "NAME=N", "Change a limit.")] = None,
    no_rate_limits: Annotated[
        bool, _flag("no-rate-limits", None, "Lift the limits on rates and counts.")
    ] = False,
    no_house_bots: Annotated[
        bool, _flag("no-house-bots", None, "Don't start the built-in AI players.")
    ] = False,
    retention_days: Annotated[
        float | None,
        _flag("retention-days", "N", "Delete games this long after their end.", parser=_days),
    ] = None,
    log_level: Annotated[LogLevel, _flag("log-level", None, "What to log.")] = LogLevel.INFO,
    log_json: Annotated[bool, _flag("log-json", None, "Log a JSON object a line.")] = False,
    stop_with_stdin: Annotated[bool, _flag("stop-with-stdin", None, "", hidden=True)] = False,
    version: Annotated[
        bool,
        typer.Option("--version", help="Print the version.", callback=show_version, is_eager=True),
    ] = False,
) -> None:
    """Host chain-reaction matches and puzzle races.

    Every flag is also a variable: --port is KETTING_PORT.
    """
    context.obj = db = db or str(user_data_path("ketting", appauthor=False) / "ketting.db")
    if context.invoked_subcommand:
        return
    from ketting_server import server
    from ketting_server.store.opening import is_postgres

    if nats and not is_postgres(db):
        raise typer.BadParameter("--nats needs a postgresql:// URL in --db")
    if tls_key and not tls_cert:
        raise typer.BadParameter("--tls-key needs --tls-cert")
    if admin_token and len(admin_token) < _SHORTEST_ADMIN_TOKEN:
        raise typer.BadParameter(f"--admin-token needs {_SHORTEST_ADMIN_TOKEN} characters or more")
    if retention_days is not None and not 0 < retention_days <= _LONGEST_RETENTION_DAYS:
        raise typer.BadParameter(
            f"--retention-days is above 0 and at most {_LONGEST_RETENTION_DAYS}; "
            "leave it out to keep every game"
        )
    config = Config(
        db=db,
        host=host,
        port=port,
        public_url=public_url and _web_address("--public-url", public_url),
        nats=nats or None,
        house_bots=not no_house_bots,
        limits=_limits(no_rate_limits, _each(limit)),
        password=password,
        admin_token=admin_token,
        tls_cert=tls_cert,
        tls_key=tls_key,
        trusted_proxies=tuple(map(_network, _each(trusted_proxy))),
        allowed_origins=tuple(_web_address("--allow-origin", url) for url in _each(allow_origin)),
        push_services=tuple(map(_push_service, _each(push_service))),
        retention_days=retention_days,
        stop_with_stdin=stop_with_stdin,
    )
    logs.set_up(log_level, log_json)
    server.run(config)


@app.command()
def backup(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A new SQLite file, which a server can run on.")],
    db: Db = None,
    keep: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="FILE is a folder, for the latest N dated backups."),
    ] = None,
) -> None:
    """Copy the database as it is at one moment, while games go on."""
    from ketting_server.store.backup import back_up, back_up_in_turn
    from ketting_server.store.opening import locate

    with closing(locate(_existing(db or context.obj))) as source:
        if keep:
            file = back_up_in_turn(source, file, keep, datetime.now(UTC))
        else:
            back_up(source, file)
        print(f"backed up {source} to {file}")


@app.command()
def restore(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A backup, which stays as it is.")],
    db: Db = None,
) -> None:
    """Put a backup in place of an SQLite file, which is kept, or into an empty PostgreSQL."""
    from ketting_server.admin.check import find_damage
    from ketting_server.server import HOOKS
    from ketting_server.store.opening import locate
    from ketting_server.store.restore import restore

    with closing(locate(db or context.obj)) as target:
        done = restore(file, target, partial(find_damage, hooks=HOOKS), datetime.now(UTC))
    print(f"restored {file} to {target}")
    if done.replaced:
        print(f"what was there is now {done.replaced}; delete it when all is well")
    for damage in done.damage:
        print(f"the server will set this aside: {damage}", file=sys.stderr)


@app.command()
def check(context: typer.Context, db: Db = None) -> None:
    """List the rows that can't be read, and exit with 1 if there are any. Changes nothing."""
    from ketting_server.admin.check import find_damage
    from ketting_server.server import HOOKS
    from ketting_server.store.opening import locate

    with closing(locate(_existing(db or context.obj))) as database:
        count = 0
        for damage in find_damage(database, HOOKS):
            print(damage)
            count += 1
        if count:
            raise KettingError(f"{database} has damage in {count} place{'s' * (count > 1)}")
        print(f"every row of {database} can be read")


@app.command()
def copy(
    source: Annotated[str, typer.Argument(help="The SQLite file of a stopped server.")],
    target: Annotated[str, typer.Argument(help="The postgresql:// URL of an empty database.")],
) -> None:
    """Copy a whole database into an empty one, to move to PostgreSQL or back."""
    from ketting_server.store.backup import copy_all
    from ketting_server.store.opening import open_database

    with closing(open_database(_existing(source))) as old, closing(open_database(target)) as new:
        counts = copy_all(old, new)
        copied = ", ".join(f"{counts[table]} {table}" for table in ("players", "rooms", "events"))
        print(f"copied {copied} from {old} to {new}")


def main() -> None:
    run(app, "ketting-server", sys.argv[1:], usage_error=typer.TyperException, abort=typer.Abort)


def _each(values: list[str] | None) -> list[str]:
    """List a flag's values. It may be repeated, or hold several with commas between them."""
    return [each for value in values or [] for each in value.replace(",", " ").split()]


def _limits(no_rate_limits: bool, assignments: list[str]) -> Limits:
    try:
        return (Limits().without_rates() if no_rate_limits else Limits()).changed(assignments)
    except InvalidInput as error:
        raise typer.BadParameter(str(error), param_hint="--limit") from None


def _web_address(flag: str, text: str) -> str:
    try:
        url = urlsplit(text)
        valid = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        valid = False
    if not valid or not text.isprintable() or {*text} & {*" ?#@"}:
        cause = f"{quoted(text)} is no address such as https://games.example.org/ketting"
        raise typer.BadParameter(cause, param_hint=flag)
    return text.rstrip("/")


def _push_service(text: str) -> str:
    if urlsplit(origin := _web_address("--push-service", text)).path:
        raise typer.BadParameter(f"{quoted(text)} can't have a path", param_hint="--push-service")
    return origin.lower()


def _network(text: str) -> IPv4Network | IPv6Network:
    try:
        return ip_network(text, strict=False)
    except ValueError:
        cause = f"{quoted(text)} is no IP address or network such as 172.16.0.0/12"
        raise typer.BadParameter(cause, param_hint="--trusted-proxy") from None


def _existing(location: str) -> str:
    if "://" not in location and not Path(location).expanduser().is_file():
        raise KettingError(f"there is no database at {location}")
    return location
