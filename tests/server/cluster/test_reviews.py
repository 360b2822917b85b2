from tests.server.handlers.test_coaching import WIN_IN_ONE, against_the_house, whole_review


async def test_help_and_reviews_reach_a_room_on_another_node(cluster, arrive):
    owner, other = cluster.start({"house_bots": True}, {"house_bots": True})
    ann = await arrive(owner, "ann")
    room = await against_the_house(ann, position=WIN_IN_ONE)
    await ann.ok("move", room=room, turn=1, x=3, y=2)
    elsewhere = await arrive(other, ann)
    assert (await elsewhere.ok("take_back", room=room))["room"] == room
    assert (await ann.next("taken_back"))["state"]["owners"] == WIN_IN_ONE["owners"]
    hint = await elsewhere.ok("hint", room=room)
    assert hint["chance"] == 1
    await elsewhere.ok("move", room=room, turn=hint["turn"], x=hint["x"], y=hint["y"])

    turns, accuracy = await whole_review(elsewhere, room)
    stored = await (await arrive(owner, "bob")).ok("review", room=room)
    assert (stored["turns"], stored["accuracy"]) == (turns, accuracy)
