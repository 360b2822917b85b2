import os
import zipfile

import pytest

from ketting import InvalidInput
from ketting_client.entries import collection, files
from tests.support.entries import as_files, write_folder, zipped

CLEAN = as_files({"bot.py": "code", "data/café 1.txt": "a\r\nb"})


def under(prefix, content=CLEAN):
    return {prefix + path: data for path, data in content.items()}


SENT = {
    "as it is": CLEAN,
    "in a folder": under("My bot (2)/"),
    "in two folders": under("a/b/"),
    "beside a report": under("bot/") | {"Report.pdf": "", "README.txt": ""},
    "from a Mac": {
        "x/bot.py": "code",
        "x/data/cafe\u0301 1.txt": "a\r\nb",
        "x/.DS_Store": "",
        "x/._bot.py": "",
        "__MACOSX/x/._bot.py": "",
    },
    "with tools' folders": CLEAN | {".git/HEAD": "", "venv/x.py": "", "__pycache__/b.pyc": ""},
    "zipped again": {"Ann_12_file/inner.ZIP": zipped(under("x/")), "Ann_12_file/notes.html": ""},
    "zipped beside papers": {"a.zip": zipped(CLEAN), "a.pages": "", "a.ods": "", "a.tex": ""},
    "beside a zipped report": {"a.zip": zipped(CLEAN), "b.zip": zipped({"b/report.pdf": ""})},
}


@pytest.mark.parametrize("sent", SENT.values(), ids=SENT)
def test_an_entry_reads_the_same_however_it_was_sent(sent, tmp_path):
    assert files.read(write_folder(tmp_path, sent)) == CLEAN
    assert files.read_upload("ann.zip", zipped(sent)) == CLEAN


def test_each_of_several_zips_becomes_a_folder():
    sent = {"part 1.zip": zipped(CLEAN), "part 2.zip": zipped({"bot.py": "more"})}
    read = files.read_upload("a.zip", zipped(sent))
    assert read == under("part 1/") | {"part 2/bot.py": b"more"}


def test_the_names_that_zip_programs_write():
    windows = {path.replace("/", "\\"): data for path, data in under("x/").items()}
    assert files.read_upload("a.zip", zipped(windows)) == CLEAN
    assert files.read_upload("a.zip", zipped(under("./") | {"./": "", "./empty/": ""})) == CLEAN
    for encoding, room in (("utf-8", "QQ"), ("cp437", "Q")):
        unflagged = zipped({f"caf{room}.py": ""}).replace(
            b"caf" + room.encode(), "café".encode(encoding)
        )
        assert [*files.read_upload("a.zip", unflagged)] == ["café.py"]


def test_packing_is_repeatable_and_reads_back():
    packed = files.pack(CLEAN)
    assert packed == files.pack(dict(reversed(CLEAN.items())))
    assert files.read_upload("a.zip", packed) == CLEAN


def test_a_link_within_the_entry_becomes_a_copy():
    sent = {"a/b.txt": "b", "c.txt": "a/b.txt", "d": "a", "loop": "loop", "gone": "nothing"}
    read = files.read_upload("a.zip", zipped(sent, links=("c.txt", "d", "loop", "gone")))
    assert read == {"a/b.txt": b"b", "c.txt": b"b", "d/b.txt": b"b"}


def with_flag(content, offset, value):
    at = content.index(b"PK\x01\x02") + offset
    return content[:at] + bytes([value]) + content[at + 1 :]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"../evil.py": ""}), "the path '../evil.py' leads out"),
        (zipped({"a/../../evil.py": ""}), "leads out"),
        (zipped({"..\\evil.py": ""}), "leads out"),
        (zipped({"/evil.py": ""}), "leads out"),
        (zipped({"a.zip": zipped({"../evil.py": ""}), "b.zip": zipped(CLEAN)}), "leads out"),
        (zipped({"C:/evil.py": ""}), "leads out"),
        (zipped({"bot.py": "", "l": "../rival"}, links=["l"]), "the link 'l' leads out"),
        (zipped({"bot.py": "", "l": "/tmp"}, links=["l"]), "the link 'l' leads out"),
        (zipped({"a": "", "a/b": ""}), "'a' is both a file and a folder"),
        (zipped({"x" * 300: ""}), "too long"),
        (zipped({"x/" * 40 + "y": ""}), "too long"),
        (zipped({str(n): "" for n in range(2001)}), "more than 2000 files"),
        (with_flag(zipped({"big": "x"}), 27, 0x7F), "more than 32 MB"),
        (with_flag(zipped({"bot.py": "code"}), 24, 2), "damaged at 'bot.py'"),
        (with_flag(zipped({"bot.py": ""}), 8, 1), "has a password"),
        (with_flag(zipped({"bot.py": ""}), 10, zipfile.ZIP_BZIP2), "unusual way"),
        (zipped(CLEAN)[:-30], "damaged"),
        (b"Rar!", "another kind of file"),
        (zipped({".DS_Store": ""}), "holds no files"),
        (zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped(CLEAN)})})}), "too many times"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_is_refused_with_its_cause(content, cause):
    with pytest.raises(InvalidInput, match=cause):
        files.read_upload("a.zip", content)


def test_a_folders_links_are_not_followed_and_its_pipes_not_read(tmp_path):
    entry = write_folder(tmp_path / "entry", CLEAN)
    os.mkfifo(entry / "pipe")
    assert files.read(entry) == CLEAN
    (entry / "peek").symlink_to(tmp_path)
    with pytest.raises(InvalidInput, match="the link 'peek' leads out"):
        files.read(entry)


DOWNLOAD = {
    "Zoë de Wit.py": "z",
    "ann.v2.zip": zipped(under("ann/")),
    "J. Smith_42_assignsubmission_file_/bot.zip": zipped(CLEAN),
    "index.html": "",
    ".DS_Store": "",
    "__MACOSX/._ann.zip": "",
}


@pytest.mark.parametrize("prefix", ["", "Course 2/"])
@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_course_sites_download(prefix, is_zipped, tmp_path):
    content = under(prefix, DOWNLOAD)
    write_folder(tmp_path, {"all.zip": zipped(content)} if is_zipped else content)
    with collection.opened(tmp_path / "all.zip" if is_zipped else tmp_path) as found:
        assert found.skipped == ["index.html"]
        assert [(each.name, each.read()) for each in found.entries] == [
            ("ann.v2", CLEAN),
            ("J. Smith", CLEAN),
            ("Zoë de Wit", {"Zoë de Wit.py": b"z"}),
        ]


def test_namesakes_and_links_are_problems_of_their_own(tmp_path):
    write_folder(tmp_path, {"ann.py": "", "Ann/bot.c": "", "bob.py": "b"})
    (tmp_path / "eve.py").symlink_to("bob.py")
    with collection.opened(tmp_path) as ((ann, bob, eve), _):
        with pytest.raises(InvalidInput, match=r"'Ann' and 'ann\.py' have the same name"):
            ann.read()
        with pytest.raises(InvalidInput, match="it is a link"):
            eve.read()
        assert bob.read() == {"bob.py": b"b"}


@pytest.mark.parametrize("own", [{"bot.py": "", "book.txt": ""}, {"ketting.toml": "", "a.c": ""}])
def test_a_lone_entry_is_not_taken_for_a_folder_of_entries(own, tmp_path):
    with collection.opened(write_folder(tmp_path, under("ann/", own))) as found:
        assert [each.name for each in found.entries] == ["ann"]
