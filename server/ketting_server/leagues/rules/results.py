"""The rows to grade from: one for each student, with which version played and why."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import asdict

from ketting.protocol.leagues import LeagueResult, LeagueRow
from ketting.protocol.names import name_key
from ketting_server.leagues.rules.records import Build, Field, StoredLeague, StoredVersion
from ketting_server.rosters.rules import Member, is_placeholder

_NOTHING = "nothing was handed in"
_WHY_NOT = {"waiting": "it has not been built", "removed": "it was removed from the league"}
_NOT_DRAWN = "it was out of the league when the final began"


def results(
    league: StoredLeague, rows: Sequence[LeagueRow], field: Field, roster: Sequence[Member]
) -> list[LeagueResult]:
    """Those of the standings, and then the roster's lines for which nothing was handed in."""
    versions: dict[str, dict[int, StoredVersion]] = defaultdict(dict)
    for seat, version in field.versions.items():
        if seat.entrant in field.entrants:
            versions[field.entrants[seat.entrant].name][seat.version] = version
    lines = {line.name: line for line in roster}
    found = [_result(league, row, versions[row.name], lines.get(row.name)) for row in rows]
    entered = {row.name for row in rows}
    absent = [
        line
        for line in roster
        if not (line.name in entered or line.removed or is_placeholder(line.listed_as))
    ]
    found += map(_absent, absent)
    _tell_apart(found, [*(lines.get(row.name) for row in rows), *absent])
    _flag_copies(found, [versions[row.name][row.version].fingerprint for row in rows])
    return found


def _result(
    league: StoredLeague, row: LeagueRow, versions: dict[int, StoredVersion], line: Member | None
) -> LeagueResult:
    shared = {key: it for key, it in asdict(row).items() if key in LeagueResult.__struct_fields__}
    result, own = LeagueResult(**shared, player=row.name), versions[row.version]
    result.language, result.late = own.language, league.is_late(own)
    result.note = " ".join(_note(league, row, versions))
    if row.status == "removed" or not (row.place or row.problem):
        result.problem = _WHY_NOT.get(row.status, _NOT_DRAWN)
    if line:
        result.student_id = line.student_id
        result.name = line.listed_as if league.group else row.name
    return result


def _absent(line: Member) -> LeagueResult:
    name = line.listed_as
    return LeagueResult(name=name, student_id=line.student_id, listed_as=name, problem=_NOTHING)


def _note(
    league: StoredLeague, row: LeagueRow, versions: dict[int, StoredVersion]
) -> Iterator[str]:
    def called(number: int) -> str:
        return f"Version {number}" + ", the latest," * (number == row.latest)

    field = league.final.field if league.final else []
    used = versions[row.version]
    if used.seat in field or (row.place and not field):
        yield f"{called(row.version)} {'played in the final' if field else 'plays'}."
    else:
        yield "No version played in the final." if field else "No version plays."
    if league.is_late(used):
        yield f"Version {row.version} came in after the deadline."
    for number, version in sorted(versions.items(), reverse=True):
        cause = f": {version.problem}" if version.problem else ""
        if version.build is Build.FAILED:
            yield f"{called(number)} failed{cause}."
        elif version.build is Build.WAITING:
            state = "was not built before the final" if field else "has not been built yet"
            yield f"{called(number)} {state}{cause}."
    if row.status == "removed":
        yield "The entry was removed from the league."


def _tell_apart(found: Sequence[LeagueResult], lines: Sequence[Member | None]) -> None:
    """Give namesakes the number of their line, since a name is also a folder's."""
    times = Counter(name_key(each.name) for each in found)
    taken = {name_key(each.name) for each in found}
    for result, line in zip(found, lines, strict=True):
        if line and times[name_key(result.name)] > 1:
            while name_key(result.name) in taken:
                result.name += f" ({line.number})"
            taken.add(name_key(result.name))


def _flag_copies(found: Sequence[LeagueResult], fingerprints: Sequence[str | None]) -> None:
    alike: dict[str, list[LeagueResult]] = defaultdict(list)
    for result, fingerprint in zip(found, fingerprints, strict=False):
        if fingerprint:
            alike[fingerprint].append(result)
    for first, *others in alike.values():
        for other in others:
            first.same_as, other.same_as = others[0].name, first.name
