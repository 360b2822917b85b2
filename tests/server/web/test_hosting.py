"""The page behind a proxy's path prefix, and over TLS."""

import subprocess
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from tests.server.web.proxy import proxied
from tests.server.web.screen import give_name, in_browser, own_turn, place, press, room_of, sees
from tests.support.needs import program

pytestmark = in_browser


@pytest.fixture
def behind_nginx(shared_server, tmp_path):
    with proxied(shared_server, tmp_path, "lan.test") as address:
        yield address


@pytest.fixture
def over_tls(start_server, tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    command = [program("openssl"), "req", "-x509", "-nodes", "-subj", "/CN=lan.test"]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
    subprocess.run([*command, "-keyout", key, "-out", cert], check=True, capture_output=True)
    return f"https://lan.test:{start_server('--tls-cert', cert, '--tls-key', key).port}/"


@pytest.fixture
def address(hosting, request):
    """Listed before `visit`, it outlasts the pages, which may still be loading when a test ends."""
    return request.getfixturevalue(hosting)


@pytest.mark.parametrize("hosting", ["behind_nginx", "over_tls"])
async def test_an_invitation_leads_to_a_game(hosting, address, visit):
    host = await visit(address, f"Host {hosting}", ignore_https_errors=True)
    await press(host, "Play with friends")
    await press(host, "Create room")
    link = f"{address}?room={await room_of(host)}"
    await expect(host.get_by_label("Invitation link")).to_have_value(link)
    await press(host, "Copy")
    await sees(host, "Copied")

    guest = await visit(link, ignore_https_errors=True)
    await press(guest, "Take a seat")
    await give_name(guest, f"Guest {hosting}")
    await press(host, "Start the game")
    await place(host, 1, 1)
    await own_turn(guest)
    await guest.get_by_role("link", name="Ketting").click()
    await expect(guest).to_have_url(address)

    (cookie,) = await guest.context.cookies()
    assert cookie["path"] == f"{urlsplit(address).path}identity"
    assert cookie["httpOnly"] and cookie["secure"] == (hosting == "over_tls")
