"""docs/hosting.md says what the code does."""

import re
import shlex

import pytest
import typer
from msgspec.structs import asdict

from ketting_server import cli, server
from ketting_server.limits import Limits
from tests.server.guide import examples, section, table
from tests.support.needs import program


def named_in(heading):
    return {name for first, *_ in table(heading) for name in re.findall("`(.+?)`", first)}


async def test_limits_and_metrics(start_server, connect):
    stated = {row[0].strip("`"): int(row[1].replace(",", "")) for row in table("Limits")}
    assert list(stated.items()) == list(asdict(Limits()).items())
    lifted = [name for name, value in asdict(Limits().without_rates()).items() if not value]
    assert lifted == list(stated)[: len(lifted)]
    assert f"to `{lifted[-1]}` are lifted" in section("Limits")

    running = start_server(rate_limits=True, under=[program("prlimit"), "--nofile=1000"])
    assert (await connect(running, "ann")).welcome["limits"] == stated | {"connections": 1000 - 64}
    offered = re.findall(r"# TYPE (ketting_\w+)", running.get("/metrics").read().decode())
    assert named_in("Health and metrics") == set(offered)


def test_flags():
    flags = typer.main.get_command(cli.app).params
    options = [each for each in flags if not each.hidden and each.name != "version"]
    assert named_in("Flags") == {option.opts[0] for option in options}
    for option in options:
        assert option.envvar == f"KETTING_{option.opts[0][2:].upper().replace('-', '_')}"


@pytest.mark.parametrize(
    ("heading", "host", "proxies", "password"),
    [
        ("On a LAN", "0.0.0.0", 0, None),
        ("From home, through a tunnel", "127.0.0.1", 1, "open-sesame"),
        ("On a rented server, with TLS", "0.0.0.0", 0, None),
        ("Behind nginx", "127.0.0.1", 1, None),
    ],
)
def test_recipes(heading, host, proxies, password, monkeypatch):
    """These would open the machine to its network, so they stop just short of listening."""
    [recipe] = examples(heading)
    variables, _, flags = recipe.partition("ketting-server")
    for variable in variables.split():
        monkeypatch.setenv(*variable.split("="))
    configs = []
    monkeypatch.setattr(server, "run", configs.append)
    monkeypatch.setattr(cli.logs, "set_up", lambda *_: None)
    cli.app(shlex.split(flags), standalone_mode=False)
    [config] = configs
    assert (config.host, len(config.trusted_proxies), config.password) == (host, proxies, password)
    assert config.public_url in recipe
