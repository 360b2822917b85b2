"""Projects as editors and students lay them out. Nothing is compiled here."""

import pytest

from ketting import InvalidInput
from ketting_client.entries import files
from ketting_client.entries.entry import Entry
from ketting_client.entries.languages import go, own_sources
from tests.support.entries import FIRST_LEGAL, as_files, write_folder, zipped

C = "int main(void) { getchar(); return best(); }"
BEST = "int best(void) { return 0; }"
IDLE_C = "int main(void) { return 0; }"
READING = "import sys\nprint(sys.stdin.read())\n"
READER = "import sys\ndef read():\n    return sys.stdin.read()\n"
GUARDED = READER + "if __name__ == '__main__':\n    print(read())\n"
JS = "console.log(require('fs').readFileSync(0))"
RUST = "fn main() { std::io::stdin(); }"
GO = "package main\nfunc main() { fmt.Scan(); best() }\n"
GO_BEST = "package main\nfunc best() {}\n"
CARGO = "[package]\nname = 'my-bot'\n"


def java(name, body="System.in.read();", before=""):
    return f"{before} public class {name} {{ public static void main(String[] a) {{ {body} }} }}"


# What is to be taken, with the main file first, and what is to be left out.
LAYOUTS = {
    "C with a test of any name": (
        {"src/bot.c": C, "src/ai.c": BEST},
        {"proef.c": IDLE_C, "src/proef_help.c": "void check(void) { fail(); }"},
    ),
    "C with old copies": (
        {"bot.c": C, "ai.c": BEST},
        {"bot_old.c": C, "ai - Copy.c": BEST, "v1/ai.c": BEST, "v1/bot.c": C, "x.c": "to do"},
    ),
    "C with a test that includes the bot": (
        {"bot.c": C + BEST},
        {"all.c": f'#include "bot.c"\n#include <check.h>\n{IDLE_C}'},
    ),
    "C with a tool on the same reader": (
        {"a.c": "int main() { ask(); }", "io.c": "int ask() { getchar(); }\nint show() {}"},
        {"b.c": "int main() { show(); }"},
    ),
    "C with a helper that can test itself": (
        {"a.c": C, "b.c": f"{BEST}\n#ifdef TRY\n{C}\n#endif\n#if 0\n{C}\n#endif"},
        {},
    ),
    "C with globals": (
        {
            "a.c": '#include "all.h"\n' + C,
            "all.h": "extern int board[9][9], seat;\nextern int (*pick)(void);",
            "b.c": "int board[9][9] = {{0}};",
            "c.c": "int (*pick)(void) = 0;",
        },
        {"d.c": "static int best(void) {}"},
    ),
    "a Makefile chooses": (
        {"v2.c": C, "smart.c": BEST},
        {"v1.c": C, "dumb.c": BEST, "Makefile": "bot: v2.o smart.o\n# v1.c"},
    ),
    "CLion": (
        {
            "src/play.cpp": "#include <ai/tree.hpp>\nint main() { std::cin >> t; Tree(); }",
            "include/ai/tree.hpp": "struct Tree { Tree(); };",
            "src/node.cpp": "namespace ai { Tree::Tree() : a{1} {} }",
            "src/print.cpp": "ostream& operator<<(ostream& o, const Tree& t) { return o; }",
            "src/greedy.cpp": "static Registrar greedy(1);",
        },
        {"main.cpp": IDLE_C, "src/t.cpp": "#include <gtest/gtest.h>\nTEST(A, B) { Tree(); }"},
    ),
    "Visual Studio": (
        {"Bot/Bot.cpp": f'#include "..\\Lib\\AI.h"\n{C}', "lib/ai.h": BEST},
        {"Try/Try.cpp": C, "Bot/Bot.vcxproj": '<ClCompile Include="Bot.cpp" />'},
    ),
    "Java with JUnit 3, 4 and 5": (
        {"src/p/Main.java": java("Main", "In.read();", "package p; import q.*;")}
        | {"src/q/In.java": "package q; public class In { int read() { System.in.read(); } }"},
        {
            "A.java": java("A", "p.Main.main(a);", "import junit.framework.*;"),
            "src/p/B.java": "package p; import static org.junit.Assert.*; class B {}",
            "src/p/C.java": "package p; import org.junit.jupiter.api.Test; class C {}",
            "src/module-info.java": "module p { requires junit; }",
            "src/r/In.java": "package r; public class In {}",
            "api/search.js": "function search() {}",
        },
    ),
    "BlueJ with a trial of the bot": (
        {"Bot.java": java("Bot", "new Board(System.in);"), "Board.java": "class Board {}"},
        {"Trial.java": java("Trial", "Bot.best();"), "Board (1).java": "public class Board {}"},
    ),
    "Java with a helper that has a main": (
        {
            "A.java": java("A", "B.ask();"),
            "B.java": "class B { Scanner in = new Scanner(System.in);\n"
            "static void ask() { in.next(); }\npublic static void main(String[] a) { ask(); } }",
        },
        {},
    ),
    "Java that looks a class up": (
        {"A.java": java("A", 'Class.forName("B"); System.in.read();'), "B.java": "class B {}"},
        {"C.java": "import org.junit.Test; class C {}"},
    ),
    "Maven chooses": (
        {"src/B.java": java("B")},
        {"src/A.java": java("A"), "pom.xml": "<mainClass>B</mainClass>"},
    ),
    "PyCharm": (
        {"src/bot.py": FIRST_LEGAL},
        {
            "main.py": "print('Hi')",
            "proef.py": "import unittest\nfrom src.bot import choose\nunittest.main()",
            "trial.py": "from src.bot import choose\nprint(choose(None))",
            "referee.py": "p = Popen('bot', stdin=PIPE)  # not sys.stdin\np.stdin.write('')",
            "reader.py": READER,
        },
    ),
    "Python with a helper that reads": ({"a.py": "import b\nprint(b.read())", "b.py": GUARDED}, {}),
    "Python with a tool on the bot": ({"b.py": GUARDED}, {"a.py": "import b\nprint(b.best())"}),
    "Python with a referee": (
        {"a.py": FIRST_LEGAL},
        {"b.py": "import a\nfrom x.c import choose\nif True: play()", "x/c.py": FIRST_LEGAL},
    ),
    "Python with a slip in its main file": ({"a.py": "import b\nb.read(", "b.py": GUARDED}, {}),
    "Go with a package at the top": (
        {"cmd/a/a.go": 'import "x"\nfunc main() { x.Ask() }', "x.go": "func Ask() { os.Stdin }"},
        {"go.mod": "module x", "cmd/b/b.go": "func main() {}"},
    ),
    "Python with its tests in it": (
        {"a.py": f"import unittest\n{FIRST_LEGAL}"},
        {"more/random_bot.py": FIRST_LEGAL},
    ),
    "npm": (
        {"src/a.js": "import {ask} from './io'\nask()", "src/io/index.js": f"let ask = () => {JS}"},
        {"jest.config.js": "", "b.js": "require('./src/a')\ntest('it', f)", "dist/a.js": JS},
    ),
    "package.json chooses": (
        {"b.js": JS},
        {"a.js": JS, "package.json": '{"scripts": {"start": "node ./b.js"}}'},
    ),
    "Cargo": (
        {"src/bin/play/main.rs": "fn main() { my_bot::ask() }", "src/lib.rs": "mod io;"}
        | {"src/io.rs": "fn ask() { stdin() }\nfn best() {}"},
        {"Cargo.toml": CARGO, "src/main.rs": "fn main() { my_bot::best() }"}
        | dict.fromkeys(("build.rs", "examples/a.rs", "benches/a.rs", "tests/a.rs"), RUST),
    ),
    "Cargo chooses": (
        {"src/bin/b.rs": RUST},
        {"Cargo.toml": CARGO + "default-run = 'b'", "src/bin/a.rs": RUST},
    ),
    "Go": (
        {"x/cmd/a/a.go": GO, "x/cmd/a/b.go": GO_BEST, "x/cmd/a/c.go": "func init() {}"},
        {"x/go.mod": "module x", "x/cmd/a/a_old.go": GO, "x/cmd/a/a_test.go": GO_BEST}
        | {"x/cmd/a/b_old.go": GO_BEST, "x/gen.go": "func main() {}"},
    ),
    "a manifest chooses": ({"x/b.c": C}, {"a.c": C, "ketting.toml": "main = '.\\x\\b.c'"}),
}


def entry(content):
    return Entry.of(as_files(content))


@pytest.mark.parametrize(("taken", "left"), LAYOUTS.values(), ids=LAYOUTS)
def test_the_program_is_taken_with_what_it_reaches(taken, left):
    took = entry(taken | left | {"unused.py": ""}).recipe.account[0]
    main, *parts = taken
    assert took.startswith(f"took '{main}' as the program")
    assert sorted(took.split("'")[3::2]) == sorted(parts)


def test_a_program_may_have_a_helper_with_a_choose_of_another_kind():
    main = "from ai import choose\nfrom b import read\nif True: print(choose(read(), 2))"
    recipe = entry({"a.py": main, "ai.py": "def choose(board, depth): ...", "b.py": READER}).recipe
    assert (recipe.kind, recipe.run[-1]) == ("exec", "./a.py")


def test_an_entrys_own_sources():
    assert own_sources(as_files({"a.c": C, "b.c": BEST, "c.c": IDLE_C})) == ["a.c", "b.c"]
    assert own_sources(as_files({"a.c": C, "b.c": C, "c.txt": ""})) == ["a.c", "b.c"]


def test_the_account_gives_reasons_and_is_empty_without_a_guess():
    assert entry({"a.c": C, "b.c": BEST}).recipe.account == ()
    assert entry({"a.c": C, "b.c": IDLE_C, "c/a.c": C, "d.c": ""}).recipe.account == (
        "took 'a.c' as the program",
        "left out 'b.c': reads no position",
        "left out 'c/a.c': lies deeper than the program",
        "left out 'd.c': not used by the program",
    )


@pytest.mark.parametrize(
    "content",
    [
        {"bot.c": C, "bot_v2.c": C},
        {"bot.c": C, "bot (1).c": C},
        {"bot.py": "def chose(game): ...", "old/bot.py": FIRST_LEGAL},
        {"bot.c": IDLE_C, "examples/random.c": C},
        {"Cargo.toml": CARGO, "src/bin/a.rs": RUST, "src/bin/b.rs": RUST},
    ],
)
def test_a_real_doubt_is_refused_with_its_cure(content):
    with pytest.raises(
        InvalidInput, match=r'2 programs.*ketting\.toml with a line such as main = "'
    ):
        entry(content)


@pytest.mark.parametrize(
    ("content", "kind"),
    [({"x/a.c": C}, "pipe"), ({"x/a.py": READING}, "pipe"), ({"x/a.py": FIRST_LEGAL}, "file")],
)
def test_a_manifest_may_give_only_the_kind(content, kind):
    found = entry(content | {"x/ketting.toml": "kind = 'pipe'"})
    alone = entry({path[2:]: text for path, text in content.items()}).recipe
    assert (found.recipe.kind, found.recipe.run) == (kind, alone.run)
    assert found.recipe.build == alone.build and len(found.files) == 2


def test_data_beside_a_program_is_found_from_the_working_folder():
    bot = FIRST_LEGAL + "open('book/a.txt'), open('b.txt')"
    found = entry({"src/bot.py": bot, "src/book/a.txt": "a", "b.txt": "b"})
    assert (found.files["book/a.txt"], found.files["b.txt"]) == (b"a", b"b")
    assert found.recipe.account == ("copied 'src/book/a.txt' to the working folder",)


@pytest.mark.parametrize(("ours", "line"), [((1, 19), b"1.19"), ((1, 30), b"1.24")])
def test_go_is_asked_for_no_more_than_it_is(ours, line):
    module = {"x/go.mod": b"module x\r\ngo 1.24.2\r\ntoolchain go1.25.0\r\n"}
    assert go.for_version(module, ours)["x/go.mod"].split() == [b"module", b"x", b"go", line]


OWN = as_files({"bot.py": "code", "data/a.txt": "a"})
CLUTTER = {
    "an environment": {"omgeving/pyvenv.cfg": "", "omgeving/lib/x.py": ""},
    "an environment in the project's own folder": {"pyvenv.cfg": "", "Scripts/x.py": ""},
    "conda": {"e/conda-meta/history": "", "e/x/y.py": ""},
    "a cache": {"uit/CACHEDIR.TAG": "", "uit/x/y.rs": ""},
    "CMake": {"x/CMakeCache.txt": "", "x/CMakeFiles/id.c": "", "x/bot": ""},
    "Javadoc": {"data/element-list": "", "data/search.js": "", "data/p/A.html": ""},
}


@pytest.mark.parametrize("clutter", CLUTTER.values(), ids=CLUTTER)
def test_clutter_is_known_by_its_marks(clutter, tmp_path):
    from_folder = files.read(write_folder(tmp_path, OWN | clutter))
    assert from_folder == files.read_upload("a.zip", zipped(OWN | clutter))
    assert from_folder.keys() - {"data/element-list"} == OWN.keys()


def test_clutter_counts_towards_no_limit(monkeypatch):
    monkeypatch.setattr(files, "MAX_FILES", 6)
    needed = {
        "package.json": '{"dependencies": {"a": "1"}, "devDependencies": {"jest": "1"}}',
        "node_modules/a/package.json": '{"dependencies": {"@b/c": "1"}}',
        "node_modules/@b/c/index.js": "",
    }
    bulk = ("e/lib/{}.py", "node_modules/jest/{}.js", ".vs/{}", "x64/Debug/{}.obj")
    clutter = {name.format(n): "" for name in bulk for n in range(7)}
    clutter |= {"e/pyvenv.cfg": "", "e/bin/python": "/usr/bin/python3"}
    inner = zipped(OWN | needed | clutter, links=["e/bin/python"])
    read = files.read_upload("a.zip", zipped({"work.zip": inner, "screenshot.png": ""}))
    assert read == OWN | as_files(needed)
    monkeypatch.setattr(files, "_MAX_LISTED_FILES", 20)
    with pytest.raises(InvalidInput, match="more than 6 files"):
        files.read_upload("a.zip", inner)


def test_a_binary_that_a_manifest_runs_is_no_clutter():
    sent = {"ketting.toml": "run = './out/bot'", "out/bot": "", "out/CMakeCache.txt": ""}
    assert sorted(files.read_upload("a.zip", zipped(sent))) == ["ketting.toml", "out/bot"]
