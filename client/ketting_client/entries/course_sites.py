"""What the names in a course site's "download all" say about each file or folder.

Canvas       appelann_LATE_101_9001_bot-1.py
Moodle       Ann Appel_11_assignsubmission_file_bot.py, or a folder without the file's name
Blackboard   Bot_ann_attempt_2030-01-10-09-00-00_bot.py, and a receipt that ends in .txt
Brightspace  101-500 - Ann Appel - Jan 10, 2030 900 AM - bot.py, or a folder likewise
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from itertools import takewhile
from os.path import commonprefix
from typing import NamedTuple

from ketting.roster.names import plain_words
from ketting_client.entries.site_dates import moment_in

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE = "Canvas", "Moodle", "Blackboard", "Brightspace"

_MAX_DEPTH, _MAX_NAME = 4, 255
_CANVAS = re.compile(
    r"(?:(?P<who>[^A-Z\s.]*?)_)??(?:(?P<late>LATE|late)_)?(?P<key>anon_[^\W_]{5}|[1-9]\d*)_"
    r"(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
)
_CANVAS_QUIZ = re.compile(
    r"(?P<who>[^A-Z\s.]*?)(?P<late>)(?P<key>\d+)_question_\d+_(?P<upload>\d+)_(?P<file>.+)"
)
_MOODLE = re.compile(
    r"(?P<who>.+?)(?:_(?P<key>\d+))?_assign(?P<kind>(?:submission|feedback)_[a-z]+)(?:_(?P<file>.*))?"
)
_BLACKBOARD = re.compile(
    r"(?P<key>.+?_.+?)_(?i:attempt|poging|tentative|versuch|intento|tentativa|tentativo)_"
    r"(?P<when>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_IN_A_PART = r"(?:(?!- ).)*?"
_BRIGHTSPACE = re.compile(
    r"(?P<key>\d+)-\d+ - (?P<who>.+?) ?- "
    rf"(?P<when>{_IN_A_PART}\b20\d\d\b{_IN_A_PART}\d\D{{0,3}}\d\d{_IN_A_PART})(?: - (?P<file>.+))?"
)
# A teacher parts namesakes with a student number, put first or after an attempt's time.
_NUMBER = r"(?P<number>[a-z]?\d{4,})"
_NUMBER_FIRST = re.compile(rf"(?i){_NUMBER}(?: (?:- )?|_(?!\d+_|late_))(?P<given>.+)")
_NUMBER_LAST = re.compile(rf"(?i)(?P<given>\d+-\d+ - .+ - .*\d\d(?: [AP]M)?)[ _]{_NUMBER}")
_RECEIPT_NAME = re.compile(r"[^:\n]{1,20}:\s*(?P<who>.+) \((?P<user>[^()\n]+)\)[ \t]*(\n|$)")
_RECEIPT_FILE = re.compile(r"^[ \t]+[^:\n]+: *(.+)\n(?=[ \t]+[^:\n]+: *(.+))", re.M)


class Label(NamedTuple):
    """What a site's name for a file or folder says."""

    site: str
    #: What the site tells its students apart by. It need not be a number that the school knows.
    key: str
    who: str
    #: Its own name: empty for a folder that only wraps, and None for what the site wrote itself.
    file: str | None
    user_name: str | None = None
    late: bool | None = None
    #: The attempt as it is written, and its moment if that can be read.
    attempt: str = ""
    moment: datetime | None = None
    #: Canvas counts all uploads.
    upload: int = 0

    @property
    def student(self) -> tuple[str, ...]:
        """Whose it is. The key won't do: a teacher who adds a hand-in may copy another's."""
        return self.site, self.key, *sorted(plain_words(self.user_name or self.who))


def labels(names: Sequence[str], text_of: Callable[[str], str]) -> dict[str, Label]:
    """Label those of a download's names that a site gave. `text_of` reads a receipt."""
    title = commonprefix([*filter(_BLACKBOARD.fullmatch, names)])  # noqa: RUF071 (no paths)
    numbered = {name: parts for name in names if (parts := _with_added_number(name, title))}
    own = {name: name for name in names if name not in numbered}
    own = {parts["given"]: name for name, parts in numbered.items()} | own
    found = _as_given(sorted(own), lambda given: text_of(own[given]))
    found = {own[given]: label for given, label in found.items()}
    numbers = {found[name].student: numbered[name]["number"] for name in numbered if name in found}
    return {
        name: label._replace(user_name=numbers.get(label.student, label.user_name))
        for name, label in found.items()
    }


def holds_a_class(programs: Iterable[str]) -> bool:
    """Tell by their paths whether some folder is mostly programs that a site named for students."""
    folders: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for path in programs:
        steps = path.split("/")
        for depth, name in enumerate(steps[:_MAX_DEPTH]):
            folders[tuple(steps[:depth])].add(name[:_MAX_NAME])
    for names in folders.values():
        found = labels(sorted(names), lambda _: "")
        if len({label.who for label in found.values()}) > max(1, len(names) - len(found)):
            return True
    return False


def _with_added_number(name: str, title: str) -> re.Match[str] | None:
    """Split off a student number that would hide whose attempt a file belongs to."""
    if (parts := _NUMBER_LAST.fullmatch(name)) and moment_in(parts["given"].split(" - ")[-1]):
        return parts
    parts = None if _moodle(name) else _NUMBER_FIRST.fullmatch(name)
    if parts and _BLACKBOARD.fullmatch(name):  # whose assignment's title may start with one
        return None if title.startswith(parts["number"]) else parts
    return parts


def _as_given(names: Sequence[str], text_of: Callable[[str], str]) -> dict[str, Label]:
    found = {name: label for name in names if (label := _moodle(name) or _brightspace(name))}
    found |= _blackboard(names, text_of)
    return found | _canvas([name for name in names if name not in found])


def _canvas(names: Sequence[str]) -> dict[str, Label]:
    found = {}
    for name in names:
        parts = _CANVAS_QUIZ.fullmatch(name) or _CANVAS.fullmatch(name)
        if parts and (parts["who"] or parts["key"].startswith("anon")):
            who, upload = parts["who"] or parts["key"], int(parts["upload"] or 0)
            late = None if parts.re is _CANVAS_QUIZ else bool(parts["late"])
            found[name] = Label(CANVAS, parts["key"], who, parts["file"], late=late, upload=upload)
    students = {label.key for label in found.values()}
    is_much = 2 * len(found) >= len(names) or len(students) > 4
    return found if is_much and _counts_as_canvas(list(found.values())) else {}


def _counts_as_canvas(found: Sequence[Label]) -> bool:
    """Tell its numbers from dates and versions: each stands for one student, or for one upload."""
    students = {label.key for label in found}
    uploads = {(label.upload, label.key) for label in found if label.upload}
    return (
        len({(label.key, label.who) for label in found}) == len(students)
        and len(dict(uploads)) == len(uploads)
        and max(dict(uploads), default=100) >= 100
        and (len(students) > 1 or all(len(key) > 2 for key in students))
    )


def _moodle(name: str) -> Label | None:
    if not (parts := _MOODLE.fullmatch(name)):
        return None
    file = (parts["file"] or "") if parts["kind"] == "submission_file" else None
    return Label(MOODLE, parts["key"] or parts["who"], parts["who"].replace("_", " "), file)


def _brightspace(name: str) -> Label | None:
    if not (parts := _BRIGHTSPACE.fullmatch(name)):
        return None
    # A student number may come first. After a group's name comes the member who handed in.
    who, *more = parts["who"].split(" - ")
    number = who if more and re.fullmatch(r"\S*\d{3}\S*", who) else None
    label = Label(
        BRIGHTSPACE, parts["key"], more[0] if number else who, parts["file"] or "", number
    )
    return label._replace(attempt=parts["when"], moment=moment_in(parts["when"]))


def _blackboard(names: Sequence[str], text_of: Callable[[str], str]) -> dict[str, Label]:
    found = {name: parts for name in names if (parts := _BLACKBOARD.fullmatch(name))}
    # Both an assignment's title and a user name may hold underscores, but all share the title.
    heads = [parts["key"].split("_")[:-1] for parts in found.values()]
    shared = list(takewhile(lambda words: len(set(words)) == 1, zip(*heads, strict=False)))
    people: dict[str, tuple[str, str]] = {}
    own_names: dict[str, str] = {}
    for name, parts in found.items():
        if parts["file"] is None:
            receipt = text_of(name)
            own_names |= {
                given.strip(): own.strip() for own, given in _RECEIPT_FILE.findall(receipt)
            }
            if (said := _RECEIPT_NAME.match(receipt)) and parts["key"].endswith(said["user"]):
                people[parts["key"]] = said["who"], said["user"]
    labelled = {}
    for name, parts in found.items():
        key, file = parts["key"], parts["file"]
        user = key.split("_", len(shared) or -1)[-1]
        who, user = people.get(key, (user, user))
        own = file and re.split(r"[/\\]", own_names.get(name) or file)[-1]
        label = Label(BLACKBOARD, key, who, own, user, attempt=parts["when"])
        day, time = parts["when"][:10], parts["when"][11:].replace("-", ":")
        moment = moment_in(f"{day} {time[:5]}")
        labelled[name] = label._replace(moment=moment and moment.replace(second=int(time[6:]) % 60))
    return labelled
