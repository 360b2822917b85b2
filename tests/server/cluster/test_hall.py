from tests.support.hall import RIGHT, assert_no_gaps, open_hall


async def test_a_hall_spans_nodes_and_outlives_its_owner(cluster, arrive):
    owner, other = cluster.start({}, {})
    opener = await arrive(owner, "host")
    room = await open_hall(opener, [], seats=100)
    host = await arrive(other, opener)
    await host.ok("watch", room=room)
    pupils = [await arrive(other, f"pupil {number}") for number in range(70)]
    for pupil in pupils:
        await pupil.ok("join", room=room)
    await host.ok("start", room=room)
    for number in (1, 2):
        for pupil in pupils:
            await pupil.insist("answer", room=room, round=number, answer=RIGHT)
        if number == 1:
            await host.next("scored")
            owner.kill()
            await cluster.moved(room, owner)
            await host.insist("next_round", room=room, round=1)

    for each in (host, *pupils):
        await each.next("ended")
        assert_no_gaps(each)
    assert len(host.events(room)) == 70 + 2 * 70 + 5
    for seat, pupil in enumerate(pupils, 1):
        heard = [it["type"] for it in pupil.events(room)]
        assert heard == ["started", "scored", "round", "scored", "ended"]
        assert {it["seat"] for it in pupil.seen if it["type"] == "snapshot"} == {seat}
