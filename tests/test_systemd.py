"""The systemd units and certbot's hook. No systemd runs them here: the test does what they say."""

import asyncio
import grp
import os
import re
import shlex
import shutil
import signal
import ssl
import subprocess
from pathlib import Path

import pytest

from tests.server.guide import examples
from tests.support.needs import BIN, ROOT, program
from tests.support.operating import make_certificate
from tests.support.servers import clean_environment, eventually
from tests.support.wire import Client

DEPLOY = ROOT / "deploy"
SERVICES = ("ketting.service", "ketting-backup.service")


def moved(text, root):
    """The text with its paths under another root, and with the Ketting that is being tested."""
    text = re.sub(r"/(etc|var/lib|var/cache)/ketting", rf"{root}\g<0>", text)
    return text.replace("/opt/ketting/bin", str(BIN))


@pytest.fixture
def units(tmp_path):
    for unit in (DEPLOY / "systemd").iterdir():
        (tmp_path / unit.name).write_text(moved(unit.read_text(), tmp_path))
    return tmp_path


def setting(unit, key):
    return shlex.split(re.search(rf"(?m)^{key}=(.*)$", unit.read_text())[1])


def environment(unit, **settings):
    """Make the folders that systemd would, and return the variables."""
    for folder in setting(unit, "StateDirectory"):
        (unit.parent / "var/lib" / folder).mkdir(parents=True, exist_ok=True)
    own = dict(each.split("=") for each in setting(unit, "Environment"))
    return clean_environment(**own, **settings)


def analyze(*args):
    command = [program("systemd-analyze"), *args]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def test_systemd_finds_no_fault_and_little_exposure(units):
    verified = analyze("verify", "--recursive-errors=no", *units.glob("ketting*"))
    assert (verified.returncode, verified.stdout) == (0, "")
    for name in SERVICES:
        judged = analyze("security", "--offline=yes", "--threshold=20", units / name)
        assert judged.returncode == 0, judged.stdout


def test_the_hardening_leaves_the_engine_its_compiler_and_its_cache():
    unit = DEPLOY / "systemd" / "ketting.service"
    assert "\nMemoryDenyWriteExecute" not in unit.read_text()
    [cache] = setting(unit, "CacheDirectory")
    assert f"NUMBA_CACHE_DIR=/var/cache/{cache}" in setting(unit, "Environment")


def test_the_guide_installs_what_the_units_name():
    [recipe] = examples("As a service")
    for name in SERVICES:
        unit = DEPLOY / "systemd" / name
        assert f"venv {Path(setting(unit, 'ExecStart')[0]).parents[1]} " in recipe
        assert f"useradd --system {setting(unit, 'User')[0]}\n" in recipe
    enabled = re.search("enable --now (.*)", recipe)[1].split()
    assert all("[Install]" in (DEPLOY / "systemd" / name).read_text() for name in enabled)


@pytest.mark.bulk
async def test_a_start_a_renewal_two_nights_and_a_stop(units, tmp_path):
    service, nightly = (units / name for name in SERVICES)
    hook = moved((DEPLOY / "certbot-hook").read_text(), tmp_path)
    hook = hook.replace("-g ketting", f"-g {grp.getgrgid(os.getgid()).gr_name}")

    def renew(name, reload):
        """Run the hook, where `systemctl` is a shell function."""
        (lineage := tmp_path / name).mkdir()
        certificate = make_certificate(lineage)
        script = f"systemctl() {{ {reload}; }}\n{hook}".replace("$MAINPID", '"$PID"')
        variables = clean_environment(RENEWED_LINEAGE=str(lineage), PID=str(server and server.pid))
        subprocess.run(["sh", "-c", script], env=variables, check=True)
        shutil.rmtree(lineage)
        return certificate.trust

    server, log = None, tmp_path / "log"
    first = renew("first", reload=":")
    settings = dict(re.findall(r"(KETTING_\w+)=(\S+)", hook))
    assert Path(settings["KETTING_TLS_KEY"]).stat().st_mode & 0o777 == 0o640
    variables = environment(service, **settings, KETTING_PORT="0", KETTING_NO_HOUSE_BOTS="1")
    with log.open("w") as errors:
        pipes = {"stdout": subprocess.PIPE, "stderr": errors, "text": True}
        server = subprocess.Popen(setting(service, "ExecStart"), env=variables, **pipes)
    with server:
        try:
            url = f"wss:{server.stdout.readline().partition(':')[2].strip()}/ws"
            ann = await (await Client.open(url, ssl=first)).hello("ann")
            second = renew("second", reload=" ".join(setting(service, "ExecReload")))
            await eventually(lambda: "reloaded the certificate" in log.read_text())
            await (await Client.open(url, ssl=second)).socket.close()
            with pytest.raises(ssl.SSLCertVerificationError):
                await Client.open(url, ssl=first)
            await ann.settle()

            for _ in range(2):
                subprocess.run(setting(nightly, "ExecStart"), env=environment(nightly), check=True)
                await asyncio.sleep(1)  # a backup's name has the second
            assert len(list((tmp_path / "var/lib/ketting-backups").iterdir())) == 2
            server.send_signal(signal.SIGTERM)
            assert await asyncio.to_thread(server.wait, 30) == 0
        finally:
            server.kill()
