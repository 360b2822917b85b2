from datetime import datetime

import pytest

from ketting import InvalidInput
from ketting_client.entries import collection
from ketting_client.entries.site_dates import moment_in
from ketting_client.marking.course import EXERCISES
from tests.support.entries import as_files, write_folder, zipped

ANN = {"bot.py": "import helper", "helper.py": "h"}
BLACKBOARD = "Bot_1_{}_poging_2030-01-{}-09-00-00{}"
RECEIPT = """Naam: Ann Appel (ann_a)\r
Opdracht: Bot_1\r
\r
Bestanden:\r
\tOorspronkelijke bestandsnaam: helper.py\r
\tBestandsnaam: Bot_1_ann_a_poging_2030-01-11-09-00-00_he6cper.py\r
"""
SITES = {
    "Canvas": {
        "appelann_LATE_101_9001_bot-1.py": "import helper",
        "appelann_LATE_101_9002_helper-2.py": "h",
        "bergbo_102_9003_work-1.zip": zipped({"bot.py": "b"}),
    },
    "Moodle, flat": {
        "Ann Appel_11_assignsubmission_file_bot.py": "import helper",
        "Ann Appel_11_assignsubmission_file_helper.py": "h",
        "Ann Appel_11_assignsubmission_onlinetext_onlinetext.html": "hi",
        "Bo Berg_12_assignsubmission_file_bot.py": "b",
    },
    "Moodle, in folders": {
        "Ann_Appel_11_assignsubmission_file/bot.py": "import helper",
        "Ann_Appel_11_assignsubmission_file/helper.py": "h",
        "Ann_Appel_11_assignsubmission_onlinetext/pasted.png": "",
        "Ann_Appel_11_assignfeedback_file/corrected.py": "the teacher's",
        "Bo Berg_12_assignsubmission_file_/bot.zip": zipped({"bot.py": "b"}),
    },
    "Blackboard": {
        BLACKBOARD.format("ann_a", "09", "_old.py"): "old",
        BLACKBOARD.format("ann_a", 11, ".txt"): RECEIPT,
        BLACKBOARD.format("ann_a", 11, "_bot.py"): "import helper",
        BLACKBOARD.format("ann_a", 11, "_he6cper.py"): "h",
        BLACKBOARD.format("bo_berg", 10, "_bot.py"): "b",
    },
    "Brightspace, in folders": {
        "index.html": "",
        "1-500 - Ann Appel - Jan 9, 2030 1155 PM/old.py": "old",
        "1-500 - Ann Appel - Feb 1, 2030 1205 AM/old.py": "old",
        "1-500 - Ann Appel - Feb 1, 2030 905 AM/bot.py": "import helper",
        "1-500 - Ann Appel - Feb 1, 2030 905 AM/helper.py": "h",
        "2-500 - Bo Berg-Smit - Jan 9, 2030 100 PM/bot.py": "b",
        "2-500 - Bo Berg-Smit - Jan 9, 2030 200 PM/report.pdf": "",
    },
    "Brightspace, flat": {
        "1-500 - s1234567 - Ann Appel- 30 maart, 2030 1400 - bot.py": "old",
        "1-500 - s1234567 - Ann Appel- 2 april, 2030 0900 - bot.py": "import helper",
        "1-500 - s1234567 - Ann Appel- 2 april, 2030 0900 - helper.py": "h",
        "2-500 - s7654321 - Bo Berg- 1 mei, 2030 0900 - bot.py": "b",
    },
}


@pytest.fixture
def read(tmp_path):
    def read(content, is_zipped=False):
        """Return each hand-in's name with its files or its problem."""
        write_folder(tmp_path, {"all.zip": zipped(content)} if is_zipped else content)
        with collection.opened(tmp_path / "all.zip" if is_zipped else tmp_path) as found:
            return [(each.name, outcome(each)) for each in found.entries]

    return read


def outcome(hand_in):
    try:
        return {path: content.decode() for path, content in hand_in.read().items()}
    except InvalidInput as error:
        return str(error)


@pytest.mark.parametrize("site", SITES)
@pytest.mark.parametrize(("prefix", "is_zipped"), [("", True), ("submissions/", False)])
def test_a_download_gives_each_student_their_own_last_files(site, prefix, is_zipped, read):
    (ann, anns), (bo, bos) = read({prefix + k: v for k, v in SITES[site].items()}, is_zipped)
    assert (anns, bos) == (ANN, {"bot.py": "b"})
    assert ann == ("appelann" if site == "Canvas" else "Ann Appel")
    assert bo in ("bergbo", "Bo Berg", "bo_berg", "Bo Berg-Smit")


@pytest.mark.parametrize("site", SITES)
@pytest.mark.parametrize("place", ["alone", "unpacked", "two", "in a folder", "two in a folder"])
def test_a_download_among_the_entries_is_not_taken_for_a_student(site, place, read):
    download = SITES[site]
    content = {
        "alone": {"class.zip": zipped(download), "roster.csv": ""},
        "unpacked": {"class.zip": zipped(download), **download},
        "two": {f"{top}/{k}": v for k, v in download.items() for top in ("class", "x")},
        "in a folder": {"class/all.zip": zipped(download), "reference.py": ""},
        "two in a folder": {f"class/{top}.zip": zipped(download) for top in "ab"} | {"r.py": ""},
    }[place]
    with pytest.raises(InvalidInput, match=r"class(\.zip)?. is no entry, but a course site's"):
        read(content)


@pytest.mark.parametrize(
    "names",
    [
        ["net_64_128_a.npy", "old_128_256_a.npy", "new_256_512_a.npy"],
        ["random_1_100_games.csv", "greedy_2_200_games.csv", "minimax_3_300_games.csv"],
        ["test_1_100_moves.py", "test_2_200_moves.py", "test_3_300_moves.py"],
    ],
)
def test_an_entry_whose_files_are_named_like_a_download_stays_an_entry(names, read):
    ann = dict.fromkeys(["bot.py", *names], "")
    assert read({"ann.zip": zipped(ann), "bo.py": ""}) == [("ann", ann), ("bo", {"bo.py": ""})]


@pytest.mark.parametrize("path", ["a/" * 1200 + "a.py", f"a_1_{'1' * 5000}_a.py"], ids=len)
def test_a_path_that_is_too_long_is_the_problem_of_its_entry_alone(path, read):
    (_, problem), bo = read({"ann.zip": zipped({path: ""}), "bo.py": ""})
    assert "is too long" in problem
    assert bo == ("bo", {"bo.py": ""})


@pytest.mark.parametrize(
    ("uploaded", "own"),
    [
        ({"Bot-2.java": "", "Board-1-1.java": "// Bot-2"}, ["Board.java", "Bot.java"]),
        ({"Makefile-1": "", "ketting-3.toml": ""}, ["Makefile", "ketting.toml"]),
        ({"a-1.c": '#include "util-2.h"', "util-2-1.h": ""}, ["a.c", "util-2.h"]),
        ({"bot.py": "open(f'level-{n}.txt')", "level-1.txt": ""}, ["bot.py", "level-1.txt"]),
        ({"bot.py": "open('book.txt')", "book-1.txt": ""}, ["book.txt", "bot.py"]),
        ({"x-1.py": "def f(): ...", "x-2.py": "def g(): ..."}, ["x-1.py", "x-2.py"]),
        ({"x-1.py": "def f(): ...", "x-2.py": "def f(): 1"}, ["x.py"]),
        ({"bot.py": "", "x-1.dat": "", "x-2.dat": ""}, ["bot.py", "x-1.dat", "x-2.dat"]),
    ],
)
def test_canvas_loses_its_own_suffixes_only(uploaded, own, read):
    named = {f"li_101_{9000 + n}_{name}": text for n, (name, text) in enumerate(uploaded.items())}
    assert [sorted(files) for _, files in read(named)] == [own]


def test_of_code_that_canvas_has_twice_the_later_upload_counts(read):
    found = read({"li_101_999_bot-9.py": "old", "li_101_1000_bot-10.py": "new"})
    assert found == [("li", {"bot.py": "new"})]


@pytest.mark.parametrize("part", [part.name for made in EXERCISES.values() for part in made()])
def test_no_upload_replaces_one_with_a_part_of_an_exercise_that_it_lacks(part, read):
    first, second = f"def hulp(): ...\ndef {part}(): ...", "def hulp(): ..."
    found = read({"li_101_999_deel-1.py": first, "li_101_1000_deel-2.py": second})
    assert found == [("li", {"deel-1.py": first, "deel-2.py": second})]


@pytest.mark.parametrize("folder", ["/", " - "])
@pytest.mark.parametrize(
    ("name", "content", "counted"),
    [
        *((name, "", "bot.py") for name in ("foto.HEIC", "a.ppt", "a.svg", "a.mov", "a.tex")),
        ("report.zip", zipped({"report/a.pdf": "", "report/a.png": ""}), "bot.py"),
        ("empty.zip", zipped({}), "bot.py"),
        ("new.zip", zipped({"new.py": ""}), "new.py"),
        ("new.py.txt", "", "new.py.txt"),
        ("new.zip", "damaged", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_last_attempt_with_more_than_documents_counts(folder, name, content, counted, read):
    attempt = "1-500 - Ann Appel - Jan 9, 2030 {}00 PM" + folder
    [(_, found)] = read({attempt.format(1) + "bot.py": "", attempt.format(2) + name: content})
    assert counted in found


def test_who_handed_in_no_program_is_found_too(read):
    found = read(
        {
            "anon_Xy3Kq_9001_bot.py": "a",
            "LATE_anon_B7cD2_9002_bot.py": "b",
            "claescy_103_9004_report.pdf": "c",
            "dewitdi_104_text.html": "",
            "by mail.py": "e",
        }
    )
    assert dict(found) == {
        "anon_Xy3Kq": {"bot.py": "a"},
        "anon_B7cD2": {"bot.py": "b"},
        "claescy": {"report.pdf": "c"},
        "dewitdi": "only a text or a link was handed in, and no file",
        "by mail": {"by mail.py": "e"},
    }


def test_a_lone_paper_is_a_students_unless_it_is_the_assignment_or_beside_a_program(read):
    found = read(dict.fromkeys(["ann.py", "Ann report.pdf", "Opdracht 2.pdf", "dana.pdf"], ""))
    assert [name for name, _ in found] == ["ann", "dana"]


def test_one_students_folder_is_not_taken_for_the_class(read):
    found = read({f"Ann_11_assignsubmission_file/{path}": text for path, text in ANN.items()})
    assert found == [("Ann", ANN)]


@pytest.mark.parametrize(
    "names",
    [
        ["ann_2030_11_bot", "bob_2030_12_bot"],
        ["team_1_2030_bot", "team_2_2030_bot"],
        ["bot_1_1_ann", "bot_1_2_bob"],
        ["bot_1_100_ann", "bot_1_200_bob"],
        ["ann_12_345_final", "bob", "cy"],
        ["12-3 - Ann - first", "12-3 - Ann - second"],
        ["bot_ann_backup_2030-01-10-10-00-00_a", "bot_ann_backup_2030-01-11-10-00-00_b"],
    ],
)
def test_names_that_only_look_like_a_sites_stay(names, read):
    assert [name for name, _ in read({f"{name}.py": "" for name in names})] == names


def test_attempts_whose_order_is_unclear_are_not_guessed_at(read):
    folders = ["1-5 - Ann - 01-02-2030 1000", "1-5 - Ann - 02-01-2030 1000"]
    ann, bo = read({f"{it}/a.py": "" for it in (*folders, "2-5 - Bo - 01-02-2030 1000")})
    assert "not clear which" in ann[1]
    assert bo == ("Bo", {"a.py": ""})


@pytest.mark.parametrize(
    "text",
    [
        *("Aug 1, 2030 205 PM", "August 1, 2030 2_05\u202fp.m.", "1 August, 2030 1405"),
        *("01 aug. 2030 14.05", "1 augustus 2030 om 14u05", "1er août 2030 14 h 05"),
        "2030-08-01 1405",
    ],
)
def test_a_moment_however_it_is_written(text):
    assert moment_in(text) == datetime(2030, 8, 1, 14, 5)


def test_a_source_file_is_a_collection_of_one(tmp_path):
    with collection.opened(write_folder(tmp_path, {"ann.py": "a"}) / "ann.py") as ((ann,), _):
        assert (ann.name, ann.read()) == ("ann", as_files({"ann.py": "a"}))
