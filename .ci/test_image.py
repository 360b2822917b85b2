"""The Dockerfile, built and run by buildah on a stand-in base, which takes no Docker engine."""

import json
import os
import shutil
import ssl
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from trial import check_matches, check_page, run, serving

from tests.support.needs import VECTORS, missing, program
from tests.support.servers import free_port

MOST_MEGABYTES = 600
ULIMITS = ("--ulimit", "nofile=4096:4096", "--ulimit", "nproc=4096:4096")
CHROOT = ("--isolation", "chroot")


@pytest.fixture(scope="module")
def buildah(tmp_path_factory):
    """The command, with a store of its own."""
    if os.geteuid() != 0:
        missing("debootstrap takes root")
    store = tmp_path_factory.mktemp("buildah")
    command = (program("buildah"), "--root", store / "root", "--runroot", store / "run")
    yield command
    run(*command, "rm", "--all")
    run(*command, "rmi", "--all", "--force")


@pytest.fixture(scope="module")
def base(buildah, tmp_path_factory):
    """Debian with Python, and without what the official slim images leave out too."""
    root = tmp_path_factory.mktemp("base")
    packages = "--include=python3,python3-venv,python-is-python3,ca-certificates"
    run(program("debootstrap"), "--variant=minbase", packages, "bookworm", root)
    for folder in ("var/cache/apt", "var/lib/apt/lists", "usr/share/doc", "usr/share/locale"):
        shutil.rmtree(root / folder)
    container = run(*buildah, "from", "scratch").strip()
    run(*buildah, "add", container, root, "/")
    run(*buildah, "config", "--env", "PATH=/usr/local/bin:/usr/sbin:/usr/bin", container)
    run(*buildah, "commit", "--format", "docker", container, "stand-in")
    shutil.rmtree(root)
    return "localhost/stand-in"


@pytest.fixture(scope="module")
def pip_settings(tmp_path_factory):
    """Mounts that let pip in a build reach what it reaches on this machine, and leave no trace."""
    given = {}
    for line in run(sys.executable, "-m", "pip", "config", "list").splitlines():
        key, _, value = line.partition("=")
        if key.startswith(":env:") or key.partition(".")[2] not in given:
            given[key.partition(".")[2]] = value.strip("'")
    settings = {key: given[key] for key in ("index-url", "trusted-host", "proxy") if key in given}
    mounts = []
    if authorities := given.get("cert") or ssl.get_default_verify_paths().cafile:
        settings["cert"] = "/run/authorities.pem"
        mounts += ["-v", f"{Path(authorities).resolve()}:{settings['cert']}:ro"]
    file = tmp_path_factory.mktemp("pip") / "pip.conf"
    file.write_text("[global]\n" + "".join(f"{key} = {value}\n" for key, value in settings.items()))
    return [*mounts, "-v", f"{file}:/etc/pip.conf:ro"]


@pytest.fixture(scope="module")
def image(buildah, base, pip_settings, clone):
    (clone / ".env").write_text("KETTING_PASSWORD=secret\n")
    options = ("--format", "docker", "--layers", "--build-arg", f"BASE_IMAGE={base}")
    run(*buildah, "bud", *CHROOT, *ULIMITS, *pip_settings, *options, "--tag", "ketting", clone)
    return json.loads(run(*buildah, "inspect", "--type", "image", "localhost/ketting"))


@pytest.fixture
def volume(buildah, image, tmp_path):
    """As Docker makes a new one: with the owner and mode of the image's folder."""
    container = run(*buildah, "from", *ULIMITS, "localhost/ketting").strip()
    model = Path(run(*buildah, "mount", container).strip(), "data").stat()
    folder = tmp_path / "volume"
    folder.mkdir(model.st_mode)
    os.chown(folder, model.st_uid, model.st_gid)
    return folder


@pytest.fixture
def inside(buildah, volume):
    """`inside(**variables)` is what runs a command in a new container, on the one volume."""

    def inside(**variables):
        container = run(*buildah, "from", *ULIMITS, "localhost/ketting").strip()
        # Or else buildah makes a volume of its own there, which hides the one that it is given.
        run(*buildah, "config", "--volume", "/data-", container)
        settings = [f"--env={name}={value}" for name, value in variables.items()]
        return (*buildah, "run", *CHROOT, "-v", f"{volume}:/data", *settings, container, "--")

    return inside


def test_its_size(image, buildah):
    def megabytes(name):
        layers = json.loads(json.loads(run(*buildah, "inspect", "-t", "image", name))["Manifest"])
        return sum(layer["size"] for layer in layers["layers"]) / 1e6

    whole, base = megabytes("localhost/ketting"), megabytes("localhost/stand-in")
    print(f"the image takes {whole:.0f} MB, of which {base:.0f} MB are the stand-in base")
    assert base + 200 < whole < MOST_MEGABYTES  # LLVM alone takes over 150 when not compressed


def test_what_it_holds(image, inside, volume):
    config = image["Docker"]["config"]
    assert "KETTING_HOST=0.0.0.0" in config["Env"]
    assert (list(config["ExposedPorts"]), list(config["Volumes"])) == (["8765/tcp"], ["/data"])
    run(*inside(), "python", "-c", "import nats, psycopg")
    assert ".env" not in run(*inside(), "ls", "-A", "/src").split()

    position = (VECTORS / "contest-10x10.txt").read_text()
    move = run(*inside(), "ketting", "move", "--think-ms", "20", input=position)
    assert [word.isdecimal() for word in move.split()] == [True, True]
    # Code that had to be compiled would be saved at home, the only place that can be written to.
    run(*inside(), "sh", "-c", "touch ~/mark")
    assert [path.name for path in volume.iterdir()] == ["mark"]


@contextmanager
def started(*command):
    """The URL of a server in a container, which SIGTERM then has to stop cleanly."""
    with serving(*command) as (buildah, url):
        family = psutil.Process(buildah.pid).children(recursive=True)
        server = next(each for each in family if each.name() == "ketting-server")
        try:
            assert server.uids().real == server.gids().real == 10001
            yield url
        finally:
            server.terminate()
        assert buildah.wait(10) == 0  # which is how long `docker stop` waits


def test_its_server_plays_and_keeps_the_games_in_the_volume(image, inside):
    config = image["Docker"]["config"]
    kind, *health_check = config["Healthcheck"]["Test"]
    assert (kind, config["Entrypoint"]) == ("CMD", ["ketting-server"])
    address = {"KETTING_HOST": "127.0.0.1", "KETTING_PORT": free_port()}

    def ketting(*args, **options):
        return run(*inside(), "ketting", *args, **options)

    with started(*inside(**address), "ketting-server") as url:
        run(*inside(**address), *health_check)
        check_page(url)
        check_matches(url, ketting)
    assert subprocess.run([*inside(**address), *health_check], capture_output=True).returncode == 1
    with started(*inside(**address), "ketting-server") as url:
        assert "max bot" in ketting("leaderboard", "--server", url)
