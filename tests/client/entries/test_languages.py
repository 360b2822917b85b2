import pytest

from ketting import InvalidInput
from ketting_client.entries import manifest, python_source
from ketting_client.entries.entry import Entry
from tests.support.entries import FIRST_LEGAL, as_files

READING = "import sys\nsys.stdin.read()\nprint(1, 1)\n"
C_MAIN = "int main(void)\n{ return f(getchar()); }"
C_PART = "int f(int c) { return c; }"
JAVA_MAIN = "public static void main(String[] a) {}"


def entry(files):
    return Entry.of(as_files(files))


@pytest.mark.parametrize(
    ("source", "is_program"),
    [
        (FIRST_LEGAL + "print('loaded')", False),
        ("from mine import best as choose\nprint()", False),
        ("if True:\n    solve = print()", False),
        ("from mine import *\nprint('loaded')", False),
        ("def setup():\n    global choose\n    choose = id\nsetup()", False),
        ("def chose(game): print()", False),
        ("def broken(:", False),
        (READING, True),
        ("def solve():\n    print(input())\nsolve()", True),
        (f"def choose(board, seat): ...\n{READING}", True),
        (f"def choose(game, time_ms, depth=2): ...\n{READING}", False),
        ("print(1)\nprint(1)", True),
        ("from math import *\nseat = input()", True),
        ("class A:\n    def choose(self): ...\nprint(A().choose())", True),
    ],
)
def test_python_is_a_contest_program_unless_it_may_have_choose_or_solve(source, is_program):
    assert python_source.examine(source.encode()).is_program == is_program


@pytest.mark.parametrize(
    ("files", "language", "kind", "last_word"),
    [
        ({"a.py": FIRST_LEGAL, "test_a.py": "from a import choose"}, "Python", "file", "./a.py"),
        ({"a.py": FIRST_LEGAL, "tests/t.py": "from a import choose"}, "Python", "file", "./a.py"),
        ({"a.js": "let x", "a.test.js": "require('./a.js')"}, "JavaScript", "exec", "./a.js"),
        (
            {"a.py": FIRST_LEGAL, "b.py": "X = 1", "t.py": "import a\nprint()"},
            "Python",
            "file",
            "./a.py",
        ),
        ({"a.py": f"import b\n{FIRST_LEGAL}", "b.py": FIRST_LEGAL}, "Python", "file", "./a.py"),
        ({"a.py": f"import b\n{READING}", "b.py": "def solve(): ..."}, "Python", "exec", "./a.py"),
        ({"a.py": FIRST_LEGAL, "old/a.py": FIRST_LEGAL}, "Python", "file", "./a.py"),
        ({"a.c": C_MAIN, "plot.py": "print()", "a.out": b"\x7fELF"}, "C", "exec", "./ketting-bot"),
        ({"a.CPP": C_MAIN, "b.c": f"/* {C_MAIN} */"}, "C++", "exec", "./ketting-bot"),
        (
            {"a.js": "require('./b')", "b.js": "", "node_modules/c.js": ""},
            "JavaScript",
            "exec",
            "./a.js",
        ),
        (
            {"x.java": f"package p.q; class A {{ class B {{}} {JAVA_MAIN} }}"},
            "Java",
            "exec",
            "p.q.A",
        ),
        (
            {"Cargo.toml": "[package]\nname = 'x'", "src/main.rs": "fn main() {}"},
            "Rust",
            "exec",
            "./ketting-cargo/bin/x",
        ),
        ({"a.go": "func main() {}", "a_test.go": "func main() {}"}, "Go", "exec", "./ketting-bot"),
        ({"bot": "#!/bin/sh\r\n"}, "executable", "exec", "./bot"),
    ],
)
def test_the_one_program_is_found(files, language, kind, last_word):
    recipe = entry(files).recipe
    assert (recipe.language, recipe.kind, recipe.run[-1]) == (language, kind, last_word)


def test_only_its_own_sources_are_compiled_with_a_program():
    files = {"a.c": f'#include "in.c"\n{C_MAIN}', "in.c": "", "lib/b.c": C_PART, "old/a.c": C_MAIN}
    (build,) = entry(files | {"old/b.c": C_PART}).recipe.build
    assert [word for word in build if word.endswith(".c")] == ["./a.c", "./lib/b.c"]


def test_sources_and_scripts_are_mended_but_data_is_not():
    java = f"// é\r\npublic final class Bot {{ {JAVA_MAIN} }}"
    files = entry({"ann.java": java.encode("cp1252"), "d.txt": b"\r\n", "b.sh": b"a\r\n"}).files
    assert files["ketting-sources/0/Bot.java"] == java.replace("\r", "").encode()
    assert (files["d.txt"], files["b.sh"]) == (b"\r\n", b"a\n")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.py": FIRST_LEGAL, "b.py": FIRST_LEGAL}, r"2 programs, 'a\.py' and 'b\.py'"),
        ({"a.py": READING, "b.c": C_MAIN}, r"2 programs, 'a\.py' and 'b\.c'.*ketting\.toml"),
        ({"a.c": C_MAIN, "b.cpp": C_MAIN}, "2 programs"),
        ({"a.c": "int f() {}"}, "no main function"),
        ({"a.rar": ""}, r"'a\.rar', but an entry is"),
        ({"a.hs": ""}, "no program in Python"),
    ],
)
def test_an_entry_without_one_program_is_explained(files, cause):
    with pytest.raises(InvalidInput, match=cause):
        entry(files)


def test_a_manifest_decides_and_sets_the_working_folder():
    text = 'build = "make"\r\nrun =\u00a0"./bot\u00a0é"\r\nkind = "Pipe"\r\n'.encode("utf-16")
    found = entry({"x/Ketting.toml.txt": text, "x/a.c": C_MAIN, "b.c": C_MAIN})
    recipe = found.recipe
    assert (recipe.build, recipe.run, recipe.kind) == (("make",), "./bot é", "pipe")
    assert recipe.tools == ("make",)
    assert sorted(found.files) == ["Ketting.toml.txt", "a.c"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "needs a line such as run"),
        ("run = ./bot", "line 1, column 7"),
        ("run = “./bot”", "straight quotes"),
        ("run = ['a']", "one text in quotes"),
        ("run = 'a'\nbiuld = 'b'", "it has 'biuld'"),
        ("build = 'make'\nkind = 'pipe'", "needs a line such as run"),
        ("run = 'a'\nmain = 'a.c'", "not both"),
        ("run = 'a'\nkind = 'file'", "not 'file'"),
        ("run = " + "[" * 5000, "ketting.toml"),
        ("#" * 20_000, "more than 16 KB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_manifest_is_explained(text, cause):
    with pytest.raises(InvalidInput, match=cause):
        manifest.read(text.encode())
