import pytest

from ketting import InvalidInput
from ketting.kits import KITS
from ketting_client.cli.roster_options import RosterOptions
from ketting_client.coursework import students
from ketting_client.coursework.results_folder import folder_names
from ketting_client.coursework.same_code import fingerprint
from tests.support.entries import as_files, write_folder


@pytest.fixture
def enrol(tmp_path):
    def enrol(names, roster=None):
        """Hand in a file under each name, and return the students by name."""
        folder = write_folder(tmp_path / "in", {name: f"x = {n}" for n, name in enumerate(names)})
        file = roster and write_folder(tmp_path, {"roster.csv": roster}) / "roster.csv"
        with students.opened(folder, RosterOptions(file).listed()) as course:
            return {each.name: each for each in course.students}

    return enrol


def sources(found):
    return {name: each.hand_in and each.hand_in.source for name, each in found.items()}


def moodle(name, key):
    return f"{name}_{key}_assignsubmission_file_bot.py"


def test_canvas_squeezed_names_find_their_lines_and_its_own_numbers_mislead_nobody(enrol):
    names = ["devriesjan_102_9001_a.py", "müllerzoë_LATE_103_9002_a.py", "guest_101_9003_a.py"]
    found = enrol(names, "Student ID,Name\n101,Zoe Muller\n102,Bo Berg\n103,Jan de Vries")
    assert sources(found) == {
        "Jan de Vries": names[0],
        "Zoe Muller": names[1],
        "guest": names[2],
        "Bo Berg": None,
    }
    assert [(each.student_id, each.late, each.doubt) for each in found.values()] == [
        ("102", None, None),
        (None, False, "is not on the roster"),
        ("103", False, None),
        ("101", True, None),
    ]
    with pytest.raises(InvalidInput, match="nothing was handed in"):
        found["Bo Berg"].read()


def test_canvas_own_number_settles_a_name_that_has_lost_its_accented_letters(enrol):
    roster = 'Student,ID,SIS User ID\n"Müller, Jörg",113,r0000013\n"Berg, Bo",114,r0000014'
    found = enrol(["mllerjrg_113_9001_a.py"], roster)
    assert sources(found) == {"Müller, Jörg": "mllerjrg_113_9001_a.py", "Berg, Bo": None}


def test_a_number_or_a_user_name_goes_before_a_name(enrol):
    names = [f"Bot_{it}_attempt_2030-01-10-09-00-00_a.py" for it in ("mli2", "s0123456")]
    roster = "Name,Username,Student ID\nMei Li,mli,123456\nMei Li,mli2,654321"
    assert sources(enrol(names, roster)) == {
        "Mei Li (654321)": names[0],
        "Mei Li (123456)": names[1],
    }


@pytest.mark.parametrize(
    "named",
    ["{}_502_assignsubmission_file/bot.py", "102-77 - {} - Oct 1, 2030 1200 PM/bot.py"],
)
def test_two_names_with_one_number_of_the_site_are_two_students(named, enrol):
    found = enrol([named.format("Bo Berg"), named.format("Jan de Vries")])
    assert {name: each.read() for name, each in found.items()} == {
        "Bo Berg": {"bot.py": b"x = 0"},
        "Jan de Vries": {"bot.py": b"x = 1"},
    }


def test_nobody_whose_work_lies_in_a_subfolder_is_said_to_have_handed_in_nothing(enrol):
    names = ["Mei Li.py", "late/Bo Berg.py", "late/r0000013/bot.py"]
    roster = (
        "Student ID,Name\nr0000011,Mei Li\nr0000012,Bo Berg\nr0000013,Jan Smit\nr0000014,Zoe Maes"
    )
    found = enrol(names, roster)
    assert "may hold work of Bo Berg and Jan Smit" in found["late"].doubt
    assert "may be theirs" in found["Bo Berg"].problem
    assert "may be theirs" in found["Jan Smit"].problem
    assert found["Zoe Maes"].problem == students.NOTHING


def test_a_gradebook_parts_namesakes_by_the_sites_own_number(enrol):
    names = ["limei_71_9001_a.py", "limei_72_9002_a.py"]
    roster = 'Student,ID,SIS User ID\n"Li, Mei",72,500001\n"Li, Mei",71,500002'
    assert sources(enrol(names, roster)) == {
        "Li, Mei (500002)": names[0],
        "Li, Mei (500001)": names[1],
    }


def test_namesakes_are_never_guessed_at(enrol):
    found = enrol([moodle("Mei Li", 11)], "Name,Student ID\nMei Li,500001\nMei Li,500002")
    assert [each.student_id for each in found.values()] == [None, "500001", "500002"]
    assert "may be Mei Li (500001) or Mei Li (500002)" in found["Mei Li (11)"].doubt
    with pytest.raises(InvalidInput, match="not sure"):
        found["Mei Li (500001)"].read()


def test_a_number_in_the_name_settles_it(enrol):
    name = moodle("Mei Li 500002", 11)
    found = enrol([name], "Name,Student ID\nMei Li,500001\nMei Li,500002")
    assert sources(found) == {"Mei Li (500001)": None, "Mei Li (500002)": name}


def test_two_hand_ins_of_one_student_are_settled_by_keeping_one(enrol):
    names = ["Eva Laat.py", "laateva_15_505_a.py", "maesdirk_14_504_a.py"]
    found = enrol(names, "Student number,Name\n12305,Eva Laat\n12304,Dirk Maes")
    cure = "keep only the one that counts of 'Eva Laat.py' and 'laateva_15_505_a.py'"
    assert found["laateva"].doubt.startswith(f"may be Eva Laat (12305): to settle it, {cure}")


@pytest.mark.parametrize(
    ("name", "listed", "is_sure"),
    [
        ("Ann Ali", "Anna Li", False),
        ("Jan Vanderberg", "Jan van der Berg", True),
        ("de Vries Jan", "Jan Devries", True),
    ],
)
def test_a_name_that_is_split_elsewhere_is_pointed_out(enrol, name, listed, is_sure):
    found = enrol([moodle(name, 11)], f"Name\n{listed}\nBo Berg")
    assert (found[listed].doubt is None) == is_sure and found[listed].hand_in


def test_the_upload_that_counts_is_named(enrol):
    names = ["li_101_9001_bot.py", "li_101_9002_bot-1.py", "li_101_9003_b.py", "bo_102_9004_a-1.py"]
    assert {name: each.notes for name, each in enrol(names).items()} == {
        "li": ["'bot.py' is 'bot-1.py', the last of 2 uploads"],
        "bo": [],
    }


NAMESAKES = "Name,Student ID\nMei Li,500001\nMei Li,500002"
FIRST, LAST = (f"71-500 - Mei Li - Jan {day}, 2030 905 AM" for day in (9, 10))
ATTEMPT = "Bot_mli_attempt_2030-01-10-09-00-00"


@pytest.mark.parametrize(
    "names",
    [
        ["500002 limei_171_9001_a.py", "limei_171_9002_b.py"],
        ["500002_limei_171_9001_a.py", "limei_171_9002_b.py"],
        [f"500002 {ATTEMPT}_a.py", f"{ATTEMPT}_b.py"],
        [f"{FIRST}/old.py", f"500002 {LAST}/a.py", f"500002 {LAST}/b.py"],
        [f"{FIRST}/old.py", f"{LAST} 500002/a.py", f"{LAST} 500002/b.py"],
        [f"500002 {FIRST}/old.py", f"{LAST}/a.py", f"{LAST}/b.py"],
    ],
)
def test_a_number_on_one_name_settles_all_of_a_students_files_and_attempts(enrol, names):
    found = enrol(names, NAMESAKES)
    assert [each.paths for each in found.values()] == [[], ["a.py", "b.py"]]


def test_a_number_in_an_assignments_title_is_nobodys(enrol):
    found = enrol([f"500002 {ATTEMPT}_a.py"], NAMESAKES)
    assert found["Mei Li (500002)"].hand_in is None


def test_the_list_before_the_games_tells_a_damaged_zip_from_no_hand_in(enrol):
    course = students.Course([*enrol(["Ann Appel.zip"], "Ann Appel\nBo Berg").values()], [])
    _, ann, bo = course.lines()
    assert "the zip is damaged" in ann
    assert bo.endswith("nothing was handed in")


def test_moodles_worksheet_parts_namesakes(enrol):
    names = [moodle("Mei Li", 71), moodle("Mei Li", 72)]
    roster = "Identifier,Full name,ID number\nParticipant 72,Mei Li,500001\n"
    found = enrol(names, f"{roster}Participant 71,Mei Li,500002")
    assert sources(found) == {"Mei Li (500001)": names[1], "Mei Li (500002)": names[0]}


def test_a_part_of_a_name_is_said_and_a_slip_only_suggested(enrol):
    names = [moodle("Ann Appel", 1), moodle("Bo Bergh", 2), moodle("Cy Claes 500009", 3)]
    found = enrol(names, "Name,Student ID\nAnn Marie Appel,500001\nBo Berg,500002\nCy Claes,500003")
    assert "only a part of the name" in found["Ann Marie Appel"].doubt
    assert "may be Bo Berg" in found["Bo Bergh"].doubt
    assert found["Bo Berg"].hand_in is found["Cy Claes"].hand_in is None


def test_a_slip_in_a_number_gives_nobody_anothers_work(enrol):
    roster = "Name,Student ID,Born\nAnn Appel,500001,2011\nBo Berg,500002,2012"
    found = enrol(["Ann Appel 500002.py", "guest 2012.py"], roster)
    assert found["Ann Appel"].hand_in is found["Bo Berg"].hand_in is None
    assert "may be Bo Berg (500002) or Ann Appel (500001)" in found["Ann Appel 500002"].doubt


def test_two_hand_ins_for_one_line_are_both_kept(enrol):
    found = enrol([moodle("Ann Appel", 1), "Appel, Ann.py"], "Ann Appel\nBo Berg")
    assert sum("may be Ann Appel" in (each.doubt or "") for each in found.values()) == 2


def test_with_a_roster_a_paper_is_a_students_only_by_their_name(enrol):
    names = ["Ann Appel bot.py", "Ann Appel.pdf", "Bo Berg.pdf", "week 3.pdf"]
    found = enrol(names, "Ann Appel\nBo Berg")
    assert sources(found) == {"Ann Appel": "Ann Appel bot.py", "Bo Berg": "Bo Berg.pdf"}


def test_namesakes_get_names_and_folders_of_their_own(enrol):
    long = "Maria " * 12 + "Li"
    found = enrol([moodle(long, 11), moodle(long, 12), moodle("Bo", 13), "bo.py"])
    assert list(found)[:2] == ["bo", "Bo (13)"]
    assert [it[-7:] for it in folder_names(found).values()][2:] == ["Li (11)", "Li (12)"]


PYTHON = {
    "bot.py": "import helper\ndef choose(bot):\n    return helper.f('#')\n",
    "helper.py": "f = 1",
}
COPY = {
    "ann.py": '"""Mine."""\r\nimport aid  # yes\r\n\r\ndef choose( bot ):\r\n\treturn aid.f("#")',
    "aid.py": "\ufefff=1\n",
    "__init__.py": "",
    "scratch.py": "x = 1",
    "test_ann.py": "assert True",
    "README.md": "All my own work",
}
JAVA = {"Bot.java": "class Bot { Bot() { int x = 1; } }"}


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        (PYTHON, COPY, True),
        (JAVA, {"src/Ann.java": "/* Ann */ class Ann {\n  Ann() {\n int x=1; // one\n}}"}, True),
        (JAVA, {"Bot.java": "class Bot { Bot() { int x = 2; } }"}, False),
        (PYTHON, PYTHON | {"helper.py": "f = 2"}, False),
        ({"a.py": "x = 7 // 2"}, {"a.py": "x = 7 // 3"}, False),
        ({"a.py": "x = '# a'"}, {"a.py": "x = '# b'"}, False),
        ({"a.c": "#define N 1"}, {"a.c": "#define N 2"}, False),
    ],
)
def test_the_same_code(one, other, is_same):
    assert (fingerprint(as_files(one)) == fingerprint(as_files(other))) == is_same


@pytest.mark.parametrize("kit", KITS.values(), ids=KITS)
def test_a_starter_kit_is_told_from_work_on_it(kit, tmp_path):
    worked = kit.files() | {kit.bot: kit.files()[kit.bot] + b"\nmore = 1"}
    for name, content in {"a": kit.files(), "b": worked}.items():
        write_folder(tmp_path / name, content)
    with students.opened(tmp_path) as ((lazy, busy), _):
        assert (lazy.notes, busy.notes) == (["it is the starter kit, unchanged"], [])
        assert busy.same_as is None


def test_copies_name_each_other_but_papers_do_not(tmp_path):
    content = {"a.py": "x = 1", "b.py": "x=1", "c.py": "x = 2", "d/r.pdf": "", "e/r.pdf": ""}
    with students.opened(write_folder(tmp_path, content)) as course:
        assert [each.same_as for each in course.students] == ["b", "a", None, None, None]
