"""Subscribing a browser, and taking the news that is due so that it is told once."""

from collections.abc import Collection, Mapping

from ketting.protocol import Code, Refused
from ketting_server.push import queries
from ketting_server.push.rules.browsers import Browser
from ketting_server.push.rules.news import News, Wait, news_of
from ketting_server.store import listings, name_places, players
from ketting_server.store.database import Database


def subscribe(db: Database, browser: Browser, name: str, token: str, most: int) -> None:
    """Give a browser to this player alone, in place of their stalest if they have too many."""
    db.take_turns()
    # A connection outlives the reset of its token by a moment.
    if not (player := players.get(db, name)).accepts(token):
        raise Refused(Code.BAD_TOKEN, "that is not your token")
    queries.delete_browser(db, browser.endpoint)
    for endpoint in queries.endpoints_of(db, player.name)[most - 1 :] if most else ():
        queries.delete_browser(db, endpoint)
    queries.add_browser(db, browser, player.name, player.token_hash)


def unsubscribe(db: Database, endpoint: str) -> None:
    db.take_turns()
    queries.delete_browser(db, endpoint)


def take_news(
    db: Database, waits: Mapping[Wait, Collection[str]], now: int
) -> list[tuple[News, Browser]]:
    """Mark these waits as told, given who is in each room, and return what to send where."""
    found, changes = list[News](), name_places.pending_changes(db)
    for wait, present in waits.items():
        is_ours = queries.take(db, wait, wait.next_news_at(now))
        if is_ours and (room := listings.summary(db, wait.room)):
            renamed = {it.old: it.new for it in changes if it.group in (None, room.group)}
            found += news_of(wait, room, present, renamed)
    return [(news, browser) for news in found for browser in queries.browsers_for(db, news)]
