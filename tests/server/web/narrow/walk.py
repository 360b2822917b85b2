"""A narrow phone on which every button is pressed, and what is wrong on each screen is noted."""

import re
from collections import defaultdict
from pathlib import Path

from tests.server.web.test_catalogues import REFUSALS, entries

WIDTH = 320
SCRIPTS = [Path(__file__).with_name(name) for name in ("misfits.js", "pressing.js")]
#: A name, a language, an address, a placeholder, or a key's hint.
NO_WORDING = re.compile(r"Pupil \d|\bGo$|\S*://\S*|\{\w+[}|]|#\w+$")

GO = """async (address) => {
  const view = () => document.querySelector("main").firstChild;
  const left = view();
  history.pushState(null, "", address);
  dispatchEvent(new Event(location.hash ? "hashchange" : "popstate"));
  while (view() === left) await settled();
}"""
DIALOGS = "() => [...document.querySelectorAll('dialog[open]')].map((it) => it.ariaLabel)"
CLOSE_FROM = (
    "(n) => [...document.querySelectorAll('dialog[open]')].slice(n).map((it) => it.close())"
)


def words_in(*texts):
    return {
        word for text in texts for word in re.findall(r"\w\w+", NO_WORDING.sub(" ", text).lower())
    }


class Walk:
    def __init__(self, language):
        self.texts = dict(entries(language))
        #: Each fault, and where it was first seen.
        self.faults = {}
        #: The titles of those that were opened.
        self.dialogs = set()
        english = words_in(*(REFUSALS.get(key, key) for key in self.texts))
        self._english_only = english - words_in(*self.texts.values())

    async def start(self, page):
        """Go on in this page."""
        self.page = page
        self._loading = set()
        page.on("request", self._loading.add)
        for end in ("requestfinished", "requestfailed"):
            page.on(end, self._loading.discard)
        for script in SCRIPTS:
            await page.add_init_script(path=script)
        await page.reload()
        await page.locator("main > :not(noscript), .gate").first.wait_for(state="attached")

    async def through(self, scenes):
        """Explore these addresses. A button that several rooms have, say, is pressed once."""
        pressed = defaultdict(list)
        for name, address in scenes.items():
            await self.page.evaluate(GO, address)
            await self.explore(name, pressed[address.partition("=")[0]])

    async def explore(self, place, pressed):
        """Press each button that is not in `pressed`, also in the dialogs that they open."""
        address, dialogs = self.page.url, await self.look(place)
        while (label := await self._press_next(pressed)) is not None:
            pressed.append(label)
            known = set(self.dialogs)
            now = await self.look(f"{place} > {label}")
            if self.page.url != address or now[: len(dialogs)] != dialogs:
                return
            if now != dialogs:
                if now[-1] not in known:
                    await self.explore(f"{place} > {label}", [])
                await self.page.evaluate(CLOSE_FROM, len(dialogs))

    async def look(self, place):
        """Note what is wrong now. Returns the titles of the dialogs that are open."""
        await self.page.evaluate("() => settled()")
        while self._loading:
            await self.page.evaluate("() => settled()")
        misfits, texts, dialogs = await self.page.evaluate(
            f"() => [misfits({WIDTH}), wording(), ({DIALOGS})()]"
        )
        english = [f"English: “{text}”" for text in texts if words_in(text) & self._english_only]
        for fault in misfits + english:
            self.faults.setdefault(fault, place)
        self.dialogs.update(dialogs)
        return dialogs

    async def _press_next(self, pressed):
        closers = [self.texts["Close"], self.texts["Cancel"]]
        return await self.page.evaluate("(skipped) => pressNext(skipped)", closers + pressed)
