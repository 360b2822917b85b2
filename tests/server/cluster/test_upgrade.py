"""An upgrade that changes the format: every node stops first."""

from tests.server.cluster.nodes import first_to_move
from tests.support.needs import program
from tests.support.releases import LATEST_RELEASE, environment_of
from tests.support.servers import run


async def test_a_new_node_waits_for_the_old_ones_and_goes_on_with_their_games(
    cluster, arrive, tmp_path
):
    program("git")
    [old] = cluster.start({"env": environment_of(LATEST_RELEASE, tmp_path / "release")})
    ann, bob = await arrive(old, "ann"), await arrive(old, "bob")
    room = await first_to_move(ann, bob)
    await ann.move(room)
    lesson = (await ann.ok("create", game="sums", play=False))["room"]
    assert lesson in str(await bob.ok("list"))

    early = cluster.launch()
    assert early.process.wait(30) == 1 and "stop every node" in early.log
    assert cluster.rows("SELECT version FROM ketting_format") == [(2,)]
    assert run("ketting-server", "backup", tmp_path / "old.db", "--db", cluster.db).returncode == 0

    assert old.stop() == 0
    first, second = cluster.start({}, {})
    assert (first.log + second.log).count("from format 2 to format 3") == 1
    ann, bob = await arrive(first, ann), await arrive(second, bob)
    assert (await bob.move(room))["turn"] == 2
    assert [each["room"] for each in (await bob.ok("list"))["rooms"]] == [room]
    assert (await bob.ok("join", room=lesson))["lesson"]
