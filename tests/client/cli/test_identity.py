import re

from ketting_client import credentials
from ketting_client.address import Address

NAME = "Zoë & co #1+"


async def test_an_identity_moves_by_its_link(url, ketting, monkeypatch, tmp_path):
    shown = (await ketting("identity", "--name", NAME)).out
    token, link = re.search(r"Token: +(\S+)\nLink: +(\S+)", shown).groups()
    assert link == f"{url}/#name=Zo%C3%AB%20%26%20co%20%231%2B&token={token}"

    monkeypatch.setenv("KETTING_HOME", str(tmp_path / "another machine"))
    assert (await ketting("identity", "import", link)).out == f"You are {NAME} on {url}.\n"
    assert (await ketting("identity")).out == shown


async def test_only_a_token_that_the_server_accepts_is_kept(
    url, ketting, person, monkeypatch, tmp_path
):
    monkeypatch.setenv("KETTING_HOME", str(tmp_path))
    right, wrong = "r" * 32, "w" * 32
    await person("Ida", token=right)
    assert (await ketting("identity", "--name", "Ida", "--token", right)).status == 0
    assert (await ketting("identity", "import", "--name", "Ida", "--token", wrong)).status == 1
    assert credentials.token_for(Address.parse(url), "Ida") == right
    assert credentials.remembered_name() is None


async def test_half_an_identity_is_a_wrong_call(url, ketting):
    assert (await ketting("identity", "import", "--name", "Ida")).status == 2
    assert (await ketting("identity", "import", f"{url}/#name=Ann")).status == 2


async def test_a_hosts_token_also_holds_for_the_links_that_they_hand_out(start_server, ketting):
    public = "https://games.example.org/ketting"
    server = start_server("--public-url", public)
    shown = (await ketting("identity", "--server", server.url, "--name", "Host")).out
    token = credentials.token_for(Address.parse(public), "Host")
    assert f"{public}/#name=Host&token={token}" in shown
