"""Compares what every client saw with the log."""

from collections import Counter

from tests.server.cluster.nodes import timeouts


def problems(record):
    checks = (_logs, _sightings, _order, _endings, _moves, _ratings, _matches)
    return [problem for check in checks for problem in check(record)]


def _logs(record):
    for room, log in record.logs.items():
        if [event["seq"] for event in log] != list(range(1, len(log) + 1)):
            yield f"broken log: {room}"
        if [event["seq"] for event in log if event["type"] == "ended"] != [len(log)]:
            yield f"not ended once: {room}"
        for event in timeouts(log):
            yield f"lost on time: {room} {event['seq']}, {_names(record, room)[event['seat'] - 1]}"


def _sightings(record):
    for messages in record.connections:
        for seen in _numbered(messages):
            room, seq = seen["room"], seen["seq"]
            log = record.logs.get(room, [])[:seq]
            if len(log) < seq:
                yield f"shown but not stored: {room} {seq}"
            elif not _agrees(seen, log):
                yield f"another history: {room} {seq}"


def _order(record):
    for messages in record.connections:
        latest = {}
        for seen in _numbered(messages):
            room, seq = seen["room"], seen["seq"]
            if seen["type"] == "snapshot":
                if seq < latest.get(room, 0):
                    yield f"went back: {room} {seq}"
            elif seq != latest.get(room, -1) + 1:
                yield f"{'doubled' if seq <= latest.get(room, 0) else 'skipped'}: {room} {seq}"
            latest[room] = seq


def _endings(record):
    yield from (f"stuck: {what}" for what in record.stuck)
    for messages in record.lasting:
        for room, seq in {seen["room"]: seen["seq"] for seen in _numbered(messages)}.items():
            if seq < len(record.logs.get(room, [])):
                yield f"never told the end: {room}"


def _moves(record):
    stored = {
        (room, move["turn"], _names(record, room)[move["seat"] - 1], move["x"], move["y"])
        for room, log in record.logs.items()
        for move in log
        if move["type"] == "moved" and move["outcome"] != "timeout"
    }
    yield from (f"confirmed but lost: {move}" for move in record.confirmed - stored)
    yield from (f"never sent: {move}" for move in stored - record.sent)


def _ratings(record):
    due = Counter(
        name
        for room, last in record.rooms.items()
        if last.get("rated") and last.get("result") and len(last["result"]["places"]) > 1
        for seat, name in enumerate(_names(record, room), 1)
        if seat not in last.get("unrated", ())
    )
    for name in due.keys() | record.ratings.keys():
        if (games := record.ratings.get(name, 0)) != due[name]:
            yield f"rated wrongly: {name} has {games} games for {due[name]}"


def _matches(record):
    rated = [last for last in record.rooms.values() if last.get("rated") or last.get("unrated")]
    matched = Counter(
        name
        for last in rated
        if not last.get("tournament")
        for name in _names(record, last["room"])
    )
    yield from (f"matched more often than queued: {name}" for name in matched - record.queued)
    opened = Counter(last["room"] for last in rated if last.get("tournament"))
    if opened != Counter(fixture.get("room") for fixture in record.fixtures):
        yield "fixtures and rooms differ"
    if any(0 in fixture.get("places", [0]) for fixture in record.fixtures):
        yield "a fixture was not played"


def _agrees(seen, log):
    if seen["type"] != "snapshot":
        return _timeless(seen) == _timeless(log[-1])
    states = [event["state"] for event in log if "state" in event]
    return _timeless(seen.get("state")) == _timeless(states[-1] if states else None)


def _timeless(value):
    if not isinstance(value, dict):
        return value
    return {key: _timeless(each) for key, each in value.items() if key != "time_ms"}


def _numbered(messages):
    return (message for message in messages if "seq" in message)


def _names(record, room):
    return [player["name"] for player in record.rooms[room]["players"]]
