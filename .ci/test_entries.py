"""Entries in every language, and the sandbox for a user who is not root."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from ketting.chain import Game
from ketting_client.players.budget import Budget
from ketting_client.players.building import NotBuilt
from ketting_client.players.player import Fault
from ketting_client.players.stopwatch import Stopwatch
from tests.support.entries import built, working_sandbox
from tests.support.needs import ROOT, program

# Each reads its seat, has a helper read `move.txt`, and prints both.
ENTRIES = {
    "C": {
        "mijn bot é.c": """
            #include <math.h>
            #include <stdio.h>
            #include "help.h"
            int main(void) { int s; scanf("%d", &s); printf("%d\\n%d\\n", (int)sqrt(s), row()); }
        """,
        "include/help.h": "int row(void);",
        "help.c": """
            #include <stdio.h>
            int row(void) { int y; fscanf(fopen("move.txt", "r"), "%d", &y); return y; }
        """.encode("utf-16"),
    },
    "C++": {
        "Bot.CPP": """\ufeff#include <iostream>\r\n#include <fstream>\r
            auto main() -> int { int s, y; std::cin >> s; std::ifstream("move.txt") >> y;\r
            std::cout << s << "\\n" << y << "\\n"; }""",
    },
    "Java": {
        "Zoë de Wit.java": """package school; // één
            public class Bot { public static void main(String[] args) throws Exception {
                System.out.println(new java.util.Scanner(System.in).nextInt() + " " + Help.row());
            } }""".encode("cp1252"),
        "Help.java": """\ufeffpackage school;
            class Help { static int row() throws Exception {
                return new java.util.Scanner(new java.io.File("move.txt")).nextInt();
            } }""",
    },
    "JavaScript": {
        "bot.js": """const seat = require("fs").readFileSync("/dev/stdin", "utf8")[0];
            console.log(seat, require("./help").row);""",
        "help.js": 'exports.row = +require("fs").readFileSync("move.txt");',
    },
    "Rust": {
        "Zoë de Wit.rs": """mod help;
            fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap();
                println!("{} {}", s.trim(), help::row()); }""",
        "help.rs": 'pub fn row() -> String { std::fs::read_to_string("move.txt").unwrap() }',
    },
    "Cargo": {
        "Cargo.toml": '[package]\nname = "my-bot"\nversion = "0.1.0"\nedition = "2021"',
        "src/main.rs": """fn main() {
            println!("1 {}", std::fs::read_to_string("move.txt").unwrap()) }""",
    },
    "Go": {
        "go.mod": "module bot\ngo 1.18",
        "Zoë de Wit.go": """package main\nimport ("fmt"; "bot/help")
            func main() { var s int; fmt.Scan(&s); fmt.Println(s, help.Row()) }""",
        "help/help.go": """package help\nimport "os"
            func Row() string { text, _ := os.ReadFile("move.txt"); return string(text) }""",
    },
    "make": {
        "ketting.toml": 'build = "make"\r\nrun = "./bot"\r\n',
        "Makefile": b"bot: bot.c\r\n\tcc -o bot bot.c\r\n",
        "bot.c": '#include <stdio.h>\nint main() { puts("1 7"); }',
    },
}
HOGS = {
    "a.java": """class A { public static void main(String[] a) throws Exception {
        byte[][] all = new byte[600][]; for (int i = 0; i < 600; i++) all[i] = new byte[1 << 20];
        Thread.sleep(5000); } }""",
    "a.js": "const all = Buffer.alloc(600 << 20, 1); setTimeout(() => all, 5000);",
    "heap.js": "const all = []; for (;;) all.push(new Array(1 << 16).fill(0.5));",
}
BROKEN = {
    "a.c": ("int f(); int main() { f(); }", "undefined reference to `f'"),
    "a.java": ("class A { static void main() { x } }", "error: not a statement"),
    "a.js": ("let = = 1", "SyntaxError"),
    "a.rs": ("fn main() { x }", "cannot find value `x`"),
    "a.go": ("package main\nfunc main() { x() }", "undefined: x"),
}


async def first_move(files, folder, sandbox):
    spec, _ = await built(files, folder, sandbox)
    async with spec.create("chain") as player:
        return await player.choose_timed(Game(), Budget(20_000), Stopwatch())


@pytest.mark.parametrize("sandboxed", [True, False])
@pytest.mark.parametrize("language", ENTRIES)
async def test_an_entry_builds_and_finds_its_data(language, sandboxed, tmp_path):
    files = ENTRIES[language] | {"move.txt": "7"}
    assert await first_move(files, tmp_path, working_sandbox() if sandboxed else None) == (1, 7)


@pytest.mark.parametrize("name", BROKEN)
async def test_a_failed_build_is_summed_up_by_its_first_error(name, tmp_path):
    source, error = BROKEN[name]
    with pytest.raises(NotBuilt, match=error):
        await built({name: source}, tmp_path, working_sandbox())


@pytest.mark.parametrize("name", HOGS)
async def test_a_runtime_is_stopped_at_the_memory_limit(name, tmp_path):
    # A buffer lies outside the heap, so there the sandbox has to step in.
    cause = "used more than 512 MB" if name == "a.js" else "used up its memory"
    with pytest.raises(Fault, match=cause):
        await first_move({name: HOGS[name]}, tmp_path, working_sandbox())


async def test_javas_garbage_is_not_held_against_it(tmp_path):
    source = """class A { static byte[][] kept = new byte[100][];
        public static void main(String[] a) {
            for (int i = 0; i < 2000; i++) kept[i % 100] = new byte[1 << 20];
            System.out.println("1 1"); } }"""
    assert await first_move({"a.java": source}, tmp_path, working_sandbox()) == (1, 1)


def test_the_sandbox_holds_for_an_ordinary_user(tmp_path):
    assert os.geteuid() == 0
    # Python and the clone may lie in root's home, so that user gets a home with only those in it.
    needed = [path for path in (Path(sys.base_prefix), ROOT) if path.is_relative_to(Path.home())]
    shown = (word for path in needed for word in ("--dir", path.parent, "--ro-bind", path, path))
    command = [
        *(program("bwrap"), "--dev-bind", "/", "/", "--tmpfs", Path.home(), *shown),
        *(
            program("setpriv"),
            "--reuid=12345",
            "--regid=12345",
            "--clear-groups",
            "--inh-caps=-all",
        ),
        *(sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "tests/client/sandbox"),
    ]
    environment = {"PATH": "/usr/bin:/bin", "HOME": "/nonexistent", "USER": "teacher", "CI": "true"}
    subprocess.run(command, cwd=ROOT, env=environment, check=True)
