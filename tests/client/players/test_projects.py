"""Whole projects, compiled in the sandbox. Each plays (2, 3) if all its parts were found."""

import pytest

from ketting_client.players.building import account_in
from tests.client.players.test_building import first_move
from tests.support.entries import built, working_sandbox
from tests.support.needs import program

PACKAGE = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"\n'
PROJECTS = {
    "g++": {
        "src/main.cpp": """
            #include <cstdio>
            #include <bot/x.hpp>
            #include "Y.H"
            int main() { getchar(); printf("%d %d\\n", bot::X().get(), y()); }""",
        "include/bot/x.hpp": "namespace bot { struct X { int get(); static int all; }; }",
        "src/get.cpp": '#include "bot/x.hpp"\nint bot::X::get() { return all; }',
        "src/all.cpp": '#include "bot/x.hpp"\nint bot::X::all = 2;',
        "lib/y.h": 'extern "C" int y();',
        "lib/y.c": "#include <math.h>\nint y(void) { volatile int new = 9; return sqrt(new); }",
        "lib/y_old.c": "int y(void) { return 1; }",
        "proef.cpp": "#include <gtest/gtest.h>\nint main() {}",
    },
    "javac": {
        "src/main/java/bot/Main.java": """package bot; import spare.*;
            public class Main { public static void main(String[] a) throws Exception {
                System.in.read(); System.out.println(at("/x.txt") + " " + at("y.txt")); }
            static char at(String name) throws Exception {
                return (char) Main.class.getResourceAsStream(name).read(); } }""",
        "src/main/java/spare/Draft.java": "package spare; class Draft { unfinished }",
        "src/main/java/bot/y.txt": "3",
        "src/main/resources/x.txt": "2",
        "src/test/resources/x.txt": "1",
        "src/test/java/bot/All.java": "class All extends junit.framework.TestCase {}",
    },
    "cargo": {
        "x/Cargo.toml": '[workspace]\nmembers = ["play", "rules"]\nresolver = "2"',
        "x/play/Cargo.toml": PACKAGE.format("play")
        + 'rust-version = "1.999"\n[dependencies]\nrules = { path = "../rules" }\n'
        + '[dev-dependencies]\ncriterion = "0.5"',
        "x/play/src/bin/bot.rs": 'fn main() { std::io::stdin(); println!("2 {}", rules::Y) }',
        "x/play/src/main.rs": "fn main() { unfinished }",
        "x/rules/Cargo.toml": PACKAGE.format("rules") + '[dev-dependencies]\nproptest = "1"',
        "x/rules/src/lib.rs": "pub const Y: u8 = 3;",
    },
    "go": {
        "x/go.mod": "module example.org/bot\n\ngo 1.99.1\n\ntoolchain go1.99.2\n",
        "x/cmd/bot/main.go": """package main\nimport ("fmt"; "example.org/bot/rules")
func main() { var s int; fmt.Scan(&s); fmt.Println(x, rules.Same(3)) }""",
        "x/cmd/bot/x.go": "package main\nconst (\n\tw = 1\n\tx = 2\n)",
        "x/cmd/bot/main_test.go": 'package main\nimport "example.org/assert"',
        "x/rules/rules.go": "package rules\nfunc Same[T any](a T) T { return a }",
        "x/cmd/tune/main.go": "package main\nfunc main() {}",
    },
    "node": {
        "src/bot.js": 'import { y } from "./y.js";\nprocess.stdin; console.log(2, y);',
        "src/y.js": "export const y = 3;",
        "all.js": 'import "./src/bot.js";\ntest("it", () => {});',
    },
}


@pytest.mark.compiler
@pytest.mark.parametrize("tool", PROJECTS)
async def test_a_project_builds_and_plays(tool, tmp_path):
    program(tool)
    spec, log = await built(PROJECTS[tool], tmp_path, working_sandbox())
    assert await first_move(spec) == (2, 3)
    assert account_in(log)[0].startswith("took ")
