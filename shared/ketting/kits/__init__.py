"""The starter kits: a first bot in each language, as the files of a small project.

A kit is its folder in `templates/`, and the files that are made here for all of them.
"""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path
from string import Template

from ketting.kits import vectors

_TEMPLATES = Path(__file__).parent / "templates"
_WHOLE_GAME = '# The bot is started once, and lives for a whole game.\nkind = "pipe"\n'


@dataclass(frozen=True)
class Kit:
    """What sets a language's kit apart. Its commands are the same in sh and in PowerShell."""

    language: str
    title: str
    needs: str
    #: The one file to edit.
    bot: str
    rules: str
    run: tuple[str, ...]
    test: tuple[str, ...]
    #: What those commands leave behind.
    ignored: tuple[str, ...] = ()
    #: Where the test of the rules looks for its vectors.
    vectors: str | None = "test/vectors.txt"
    manifest: str = _WHOLE_GAME

    @property
    def folder(self) -> str:
        return f"{self.language}-bot"

    def files(self) -> dict[str, bytes]:
        """Every file, by its path with forward slashes."""
        made = {
            "README.md": self._readme(),
            "ketting.toml": self.manifest,
            "turn.json": vectors.sample_turn(),
        }
        if self.ignored:
            made[".gitignore"] = "".join(f"{pattern}\n" for pattern in self.ignored)
        if self.vectors:
            made[self.vectors] = vectors.text()
        files = self._templates() | {path: text.encode() for path, text in made.items()}
        return dict(sorted(files.items()))

    def zipped(self) -> bytes:
        """A zip of the kit's folder. It has no dates, so every server makes the same one."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for path, content in self.files().items():
                member = zipfile.ZipInfo(f"{self.folder}/{path}")
                member.create_system, member.external_attr = 3, 0o100644 << 16  # Unix, rw-r--r--
                archive.writestr(member, content, zipfile.ZIP_DEFLATED)
        return packed.getvalue()

    def _templates(self) -> dict[str, bytes]:
        root = _TEMPLATES / self.language
        return {
            path.relative_to(root).as_posix(): path.read_bytes()
            for path in root.rglob("*")
            # pip compiles every .py that it installs.
            if path.is_file() and path.parent.name != "__pycache__"
        }

    def _readme(self) -> str:
        template = Template((_TEMPLATES / "README.md").read_text(encoding="utf-8"))
        return template.substitute(vars(self), run="\n".join(self.run), test="\n".join(self.test))


_KITS = (
    Kit(
        "python",
        "Python",
        needs="the Python in which Ketting is installed",
        bot="bot.py",
        rules="`ketting.chain`",
        run=("cat turn.json | python bot.py",),
        test=("python -m unittest",),
        ignored=("__pycache__/",),
        vectors=None,
        manifest='# It is loaded once, and lives for a whole game.\nmain = "bot.py"\n',
    ),
    Kit(
        "javascript",
        "JavaScript",
        needs="Node.js 18 or newer",
        bot="bot.js",
        rules="`game.js` and `board.js`",
        run=("cat turn.json | node main.js",),
        test=("node --test",),
    ),
    Kit(
        "java",
        "Java",
        needs="a JDK, 17 or newer",
        bot="Bot.java",
        rules="`Game.java` and `Board.java`",
        run=("javac -d out Main.java", "cat turn.json | java -cp out Main"),
        test=("javac -d out test/RulesTest.java", "java -cp out RulesTest"),
        ignored=("/out/",),
    ),
    Kit(
        "cpp",
        "C++",
        needs="`g++`, which on a Mac comes with Xcode's tools and on Windows with MinGW-w64",
        bot="bot.cpp",
        rules="`game.hpp` and `board.hpp`",
        run=("g++ -std=c++17 -O2 -o bot main.cpp bot.cpp", "cat turn.json | ./bot"),
        test=("g++ -std=c++17 -o rules_test test/rules_test.cpp", "./rules_test"),
        ignored=("/bot", "/rules_test", "*.exe"),
    ),
    Kit(
        "rust",
        "Rust",
        needs="Rust 1.63 or newer, with Cargo",
        bot="src/bot.rs",
        rules="`src/chain/`",
        run=("cat turn.json | cargo run --release",),
        test=("cargo test",),
        ignored=("/target/",),
        vectors="tests/vectors.txt",
    ),
    Kit(
        "go",
        "Go",
        needs="Go 1.19 or newer",
        bot="bot.go",
        rules="`chain/`",
        run=("cat turn.json | go run .",),
        test=("go test ./...",),
        ignored=("/bot", "*.exe"),
        vectors="chain/testdata/vectors.txt",
    ),
)

KITS = {kit.language: kit for kit in _KITS}
