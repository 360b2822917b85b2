from ketting import protocol as wire
from ketting_client.terminal.tui.lobby import LobbyScreen
from tests.client.cli.test_group import assembled
from tests.client.terminal.tui.driving import driving


async def test_a_member_finds_the_groups_room_in_the_lobby_until_shut_out(person):
    six_b = await assembled(person)
    create = wire.Create("chain", {"seats": 3}, play=False, title="Final", group=six_b.code)
    await six_b.jan.request(wire.Join((await six_b.teacher.request(create)).room))
    async with driving(LobbyScreen(six_b.mei)) as app:
        await app.sees("Final", "6B")
        await app.press("enter")
        await app.sees("2 of 3 seated", "Mei Li", "=Jan de Vries")
        assert "Nick" not in app.text
        await six_b.change(reinvite=1)
        await app.sees("no longer in this group", "New room")


async def test_an_organiser_opens_a_room_for_the_group_and_undoes_a_removal(server, person):
    six_b = await assembled(person)
    async with driving(LobbyScreen(six_b.teacher)) as app:
        await app.sees("No rooms yet")
        await app.press("n")
        await app.sees("anybody")
        app.app.screen.query_one("#group").value = six_b.code
        await app.press("enter")
        await app.sees("0 of 2 seated")
        (room,) = six_b.teacher.rooms
        await six_b.mei.request(wire.Join(room))
        await app.sees("Mei Li joins")
        await app.press("k", "enter")
        await app.sees("A player is removed", "Readmit")
        assert "Mei" not in app.text
        await app.press("d", "enter")
        await app.sees("Mei Li is readmitted")
