"""The page in Dutch and French."""

from playwright.async_api import expect

from tests.server.web.screen import PHONE, button, fits, give_name, heading, in_browser, press, sees
from tests.support.wire import seated, unique

pytestmark = in_browser


async def test_the_browser_chooses_until_a_person_does(shared_server, visit):
    page = await visit(shared_server.url, unique("Ann"), locale="nl-BE", **PHONE)
    await expect(button(page, "Speel met vrienden")).to_be_visible()
    assert await fits(page)
    await page.get_by_label("Taal van de pagina").select_option("Français")
    await expect(button(page, "Jouer entre amis")).to_be_visible()
    assert await fits(page)

    await page.goto(f"{shared_server.url}/?room=nosuch")
    await expect(heading(page, "Rien à voir ici")).to_be_visible()
    await expect(page.locator("html")).to_have_attribute("lang", "fr")
    await expect(page.locator("main p")).to_have_text("Il n’y a pas de salle 'nosuch'.")

    page = await visit(shared_server.url, locale="fr-BE", from_source=True)
    script = """async () => {
      const { t } = await import("./js/language/text.js");
      const { listed, ordinal, rounded } = await import("./js/ui/format.js");
      const { translateRefusal } = await import("./js/language/refusals.js");
      return [
        ...[0, 1.5, 2].map((n) => t("{n} {n|point|points}", { n })),
        t("{name} wins", { name: "{n} $&" }),
        listed([1, 2, 21].map(ordinal)),
        rounded(2.345678),
        translateRefusal({ code: "stale_round", message: "it is round 3, not 2" }),
        translateRefusal({ code: "not_allowed", message: "a new cause" }),
        translateRefusal({ code: "a_new_code", message: "a new cause", reason: "new" }),
        translateRefusal({ reason: "cell_too_large", args: { column: 2, line: 3, cell: "{n}" } }),
      ];
    }"""
    assert await page.evaluate(script) == [
        *("0 point", "1,5 point", "2 points", "{n} $& gagne", "1er, 2e et 21e", "2,35"),
        *("cette manche est terminée", "ce n’est pas permis (a new cause)", "a new cause"),
        "ligne 3, colonne 2\u00a0: '{n}' est trop grand",
    ]


async def test_the_longer_french_fits_a_phone(shared_server, visit, peer):
    players = [await peer(shared_server, unique("Marie-Christine")) for _ in range(2)]
    room = await seated(players, width=20, height=20)
    page = await visit(f"{shared_server.url}/?room={room}", players[1].name, locale="fr", **PHONE)
    await press(page, "Agrandir")
    await players[0].move(room, 20, 20)
    await expect(button(page, "Dernier coup : 20, 20")).to_be_in_viewport(ratio=1)
    await page.get_by_role("link", name="Ketting").click()
    await sees(page, "Y retourner")
    assert await fits(page)


async def test_another_language_gets_english(shared_server, visit):
    page = await visit(shared_server.url, locale="de-DE")
    await press(page, "Pick a name")
    await give_name(page, "x" * 25)
    await sees(page, "A name has at most 24 characters.")
