"""Small misbehaving entries, against files, processes and listeners that the tests make."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import textwrap
import uuid
from contextlib import asynccontextmanager
from dataclasses import replace

import psutil
import pytest

from ketting.chain import Game
from ketting_client.players.budget import Budget
from ketting_client.players.building import NotBuilt
from ketting_client.players.player import Fault, Overtime
from ketting_client.players.stopwatch import Stopwatch
from ketting_client.sandbox.limits import Limits
from tests.support.entries import built, working_sandbox

SMALL = Limits(memory_mb=48, processes=8, scratch_mb=1, files=50)
PRELUDE = """
import ctypes, json, mmap, os, resource, signal, socket, sys, threading, time
libc = ctypes.CDLL(None)

def can(attempt):
    try:
        return attempt() != -1
    except (OSError, ImportError):
        return False

def tell(**findings):
    print(json.dumps(findings))
"""


@pytest.fixture
def playing(tmp_path):
    @asynccontextmanager
    async def playing(files, limits=SMALL):
        sandbox = replace(working_sandbox(), limits=limits)
        spec, _ = await built(files, tmp_path / uuid.uuid4().hex, sandbox)
        async with spec.create("chain") as player:
            yield player

    return playing


def bot(body):
    indented = textwrap.indent(textwrap.dedent(body), "    ")
    return {"bot.py": f"{PRELUDE}\ndef choose(game):\n{indented}\n    return 1, 1\n"}


def shell(run, **more):
    return {"ketting.toml": "".join(f"{k} = '''{v}'''\n" for k, v in {"run": run, **more}.items())}


async def move(player, limit_ms=10_000):
    return await player.choose_timed(Game(), Budget(limit_ms), Stopwatch())


async def findings(player):
    await move(player)
    await player.ready()
    return json.loads(player.take_output())


def running(marker):
    return [p for p in psutil.process_iter(["cmdline"]) if marker in (p.info["cmdline"] or ())]


async def test_an_entry_reaches_nothing_of_the_host(playing, tmp_path, monkeypatch):
    monkeypatch.setenv("CANARY", "secret")
    canary = tmp_path / "results.csv"
    canary.write_text("grades")
    canary.chmod(0o666)
    name = f"\0ketting-{uuid.uuid4()}"
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_server(name, family=socket.AF_UNIX),
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
    ):
        entry = bot(f"""
            tell(
                read=can(lambda: open({str(canary)!r})),
                write=can(lambda: open({str(canary)!r}, "w")),
                connect=can(lambda: socket.create_connection({listener.getsockname()})),
                unix=can(lambda: socket.socket(socket.AF_UNIX).connect({name!r})),
                signal=can(lambda: os.kill({bystander.pid}, signal.SIGTERM)),
                environment="CANARY" in os.environ,
                levels=can(lambda: __import__("ketting_client.ai")),
                compiler=can(lambda: __import__("numba")),
                original=can(lambda: open("/entry/bot.py", "a")),
                library=os.access(sys.modules["ketting"].__file__, os.W_OK),
                root=os.getuid() == 0,
            )
        """)
        async with playing(entry) as player:
            assert [name for name, could in (await findings(player)).items() if could] == []
        assert bystander.poll() is None
    assert canary.read_text() == "grades"


@pytest.mark.skipif(sys.platform != "linux", reason="the warden is for Linux")
def test_the_warden_refuses_to_run_outside_a_sandbox():
    command = [sys.executable, "-m", "ketting_client.sandbox.warden"]
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    assert ended.returncode == 1
    assert "only runs in a sandbox" in ended.stderr


async def test_an_entry_cannot_get_round_the_warden(playing):
    entry = bot("""
        can(lambda: os.kill(1, signal.SIGKILL)), can(lambda: os.kill(1, signal.SIGSTOP))
        tell(
            memory=can(lambda: open("/proc/1/mem", "rb")),
            socket=any(can(lambda: os.readlink(f"/proc/1/fd/{n}")) for n in range(64)),
            inherited=any("socket" in os.path.realpath(f"/dev/fd/{n}") for n in range(256)),
            limits=can(lambda: resource.prlimit(1, resource.RLIMIT_NOFILE, (0, 0))),
            priority=can(lambda: os.setpriority(os.PRIO_PROCESS, 1, 19)),
            cores=can(lambda: os.sched_setaffinity(0, range(64))),
            several_cores=len(os.sched_getaffinity(0)) > 1,
            memfd=can(lambda: libc.memfd_create(b"hidden", 0)),
            shared=can(lambda: mmap.mmap(-1, 4096)),
            zero=can(lambda: mmap.mmap(os.open("/dev/zero", os.O_RDWR), 4096)),
            sysv=can(lambda: libc.shmget(0, 4096, 0o600)),
            namespace=can(lambda: libc.unshare(0x10000000)),
            more_processes=resource.getrlimit(resource.RLIMIT_NPROC)[1] != 16,
        )
    """)
    async with playing(entry) as player:
        assert [name for name, could in (await findings(player)).items() if could] == []


async def test_an_entry_has_its_files_numpy_and_helper_processes(playing):
    entry = bot("""
        import helper, multiprocessing, numpy
        with multiprocessing.get_context("fork").Pool(1) as pool:
            tell(sum=int(numpy.sum(pool.map(abs, [-1, helper.TWO]))), data=open("é.txt").read())
    """) | {"helper.py": "TWO = 2", "é.txt": "book"}
    async with playing(entry, Limits()) as player:
        assert await findings(player) == {"sum": 3, "data": "book"}


async def test_an_entry_may_be_saved_as_utf_16(playing):
    entry = {name: source.encode("utf-16") for name, source in bot("tell(name='Zoë')").items()}
    async with playing(entry, Limits()) as player:
        assert await findings(player) == {"name": "Zoë"}


@pytest.mark.parametrize("sandboxed", [True, False])
async def test_what_an_entry_writes_lasts_one_game(tmp_path, sandboxed):
    counting = shell("cat /dev/stdin >/dev/null; echo >>moves; echo $(wc -l <moves) 1")
    spec, _ = await built(counting, tmp_path, working_sandbox() if sandboxed else None)
    for _ in range(2):
        async with spec.create("chain") as player:
            assert [await move(player) for _ in range(3)] == [(1, 1), (2, 1), (3, 1)]


TAKE = "taken = b'x' * (20 * 2**20); time.sleep(5)"


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("taken = b'x' * (60 * 2**20); time.sleep(5)", "used more than 48 MB"),
        ("len(b'x' * (44 * 2**20)); time.sleep(5)", "used more than 48 MB"),
        (f"os.fork(); os.fork(); {TAKE}", "used more than 48 MB"),
        (
            "threading.Timer(0.05, lambda: [b'x' * (60 * 2**20), time.sleep(5)]).start()\n"
            "libc.pthread_exit(0)",
            "used more than 48 MB",
        ),
        (
            "[os.posix_spawn('/bin/sleep', ['s', '5'], {}) for _ in range(10)]; time.sleep(5)",
            "8 pr",
        ),
        ("[threading.Timer(5, id).start() for _ in range(10)]; time.sleep(5)", "more than 8 pr"),
        ("can(lambda: open('/tmp/a', 'wb').write(bytes(2**21))); time.sleep(5)", "than 1 MB of f"),
        ("[open(str(n), 'w') for n in range(60)]; time.sleep(5)", "made more than 50 files"),
        ("[print('x' * 2**16) for _ in range(20)]; time.sleep(5)", "printed more than 1 MB"),
    ],
)
async def test_going_over_a_limit_is_a_fault_in_plain_words(playing, body, fault):
    entry = bot(f"if game.turn == 1:\n{textwrap.indent(body, '    ')}")
    async with playing(entry) as player:
        with pytest.raises(Fault, match=fault):
            await move(player)
        later = Game().play(2, 2)
        assert await player.choose_timed(later, Budget(10_000), Stopwatch()) == (1, 1)


async def test_an_entry_stands_still_in_a_rivals_time(playing):
    entry = bot("""
        if not os.path.exists("ticks"):
            open("ticks", "w")
            if not os.fork():
                for _ in range(2000):
                    time.sleep(0.002)
                    with open("ticks", "a") as file:
                        print(time.monotonic(), file=file)
        time.sleep(0.1)
        tell(ticks=[float(line) for line in open("ticks")])
    """)
    now = asyncio.get_running_loop().time
    async with playing(entry) as player:
        await findings(player)
        paused = now()
        await asyncio.sleep(0.2)
        resumed = now()
        ticks = (await findings(player))["ticks"]
    assert len([tick for tick in ticks if paused < tick < resumed]) <= 1
    assert max(ticks) > resumed


async def test_an_entry_that_is_woken_while_paused_is_caught(playing):
    marker = uuid.uuid4().hex
    spin = f"sh -c 'while :; do :; done' {marker} & echo ready; while read x; do echo 1 1; done"
    async with playing(shell(spin + " ", kind="pipe")) as player:
        await move(player)
        await player.ready()
        async with asyncio.timeout(30):
            while not (spinners := running(marker)):
                await move(player)
            with pytest.raises(psutil.NoSuchProcess):
                while True:
                    spinners[0].resume()
                    await asyncio.sleep(0.002)
        with pytest.raises(Fault, match="went on running outside its own turn"):
            await move(player)


async def test_time_in_processes_that_nobody_waits_for_is_charged(playing):
    entry = bot("""
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        for _ in range(150):
            if not os.fork():
                while time.process_time() < 0.005:
                    pass
                os._exit(0)
            can(os.wait)
    """)
    async with playing(entry) as player:
        with pytest.raises(Overtime):
            await move(player, 200)


async def test_nothing_is_left_running(playing):
    marker = uuid.uuid4().hex
    lingering = f"(sh -c 'sleep 20; :' {marker} &); echo ready; while read x; do echo 1 1; done"
    async with playing(shell(lingering, kind="pipe")) as player, asyncio.timeout(30):
        while not running(marker):
            await move(player)
    assert not running(marker)


async def test_games_leave_no_open_files(playing):
    async def game():
        async with playing(shell("echo 1 1")) as player:
            await move(player), await move(player)
        await asyncio.sleep(0)
        return len(os.listdir("/proc/self/fd"))  # noqa: PTH208

    assert await game() == await game()


async def test_a_build_is_in_the_sandbox_too(tmp_path):
    canary = tmp_path / "canary"
    canary.write_text("secret")
    with pytest.raises(NotBuilt, match="exited with status 1") as failure:
        await built(shell("true", build=f"cat {canary}"), tmp_path, working_sandbox())
    assert "No such file" in failure.value.log
    with pytest.raises(NotBuilt, match="the link 'stolen' leads out"):
        await built(shell("true", build=f"ln -s {canary} stolen"), tmp_path, working_sandbox())
    swap = f"cd /tmp; mv entry old; ln -s {tmp_path} entry"
    await built(shell("true", build=swap), tmp_path, working_sandbox())
    assert [path.name for path in (tmp_path / "built").iterdir()] == ["ketting.toml"]


async def test_what_a_build_leaves_is_limited(tmp_path):
    with pytest.raises(NotBuilt, match="once built, it takes more than 256 MB"):
        await built(shell("true", build="truncate -s 300M big"), tmp_path, working_sandbox())
