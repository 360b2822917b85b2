import re
from pathlib import Path

import pytest

from ketting.kits import KITS
from ketting_client.entries import files
from ketting_client.entries.entry import Entry
from tests.support.entries import write_folder
from tests.support.needs import ROOT


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize("language", KITS)
async def test_it_writes_an_entry_that_lives_for_a_game(ketting, monkeypatch, language):
    monkeypatch.setenv("PATH", "")
    done = await ketting("new", language)
    assert done.status == 0
    assert Path(re.search(r"bot is (\S+)\. ", done.out)[1]).is_file()
    assert f"    cd {language}-bot\n    ketting check .\n" in done.out

    entry = Entry.of(files.read(Path(f"{language}-bot")))
    assert entry.recipe.kind == ("file" if language == "python" else "pipe")
    zipped = files.read_upload("kit.zip", KITS[language].zipped())
    assert Entry.of(zipped) == entry


@pytest.mark.parametrize("folder", [".", "year 1/Zoë", "new/../other"])
async def test_it_writes_beside_other_files_and_in_new_folders(ketting, folder):
    Path("notes.txt").write_text("mine")
    assert (await ketting("new", "C++", folder)).status == 0
    assert Path(folder, "test/vectors.txt").is_file()
    assert Path("notes.txt").read_text() == "mine"


@pytest.mark.parametrize("mine", ["bot", "bot/turn.json", "bot/src", "bot/README.md/mine"])
async def test_it_writes_nothing_if_anything_is_in_the_way(ketting, mine):
    write_folder(Path(), {mine: "mine"})
    before = everything()
    done = await ketting("new", "rust", "bot")
    assert done.status == 1
    assert f"in the way: {mine.removesuffix('/mine')}. Nothing was written" in done.err
    assert everything() == before


async def test_a_link_to_nothing_is_in_the_way_too(ketting):
    Path("go.mod").symlink_to("elsewhere")
    assert "in the way: go.mod." in (await ketting("new", "go", ".")).err
    assert [*everything()] == [Path("go.mod")]


async def test_a_failure_halfway_leaves_nothing(ketting):
    # The path has room for the first files' names, but not for chain/testdata/vectors.txt.
    folder = "/".join(["x" * 203] * 20)[:4075]
    done = await ketting("new", "go", folder)
    assert (done.status, "too long" in done.err) == (1, True)
    assert everything() == {}


async def test_an_unknown_language_gets_the_list(ketting):
    done = await ketting("new", "cobol")
    assert done.status == 2
    assert "no kit for cobol, only for python, javascript, java, cpp, rust, go" in done.err


async def test_without_a_sandbox_the_next_steps_trust_the_bot(ketting, monkeypatch):
    monkeypatch.setattr("ketting_client.cli.new._HAS_SANDBOX", False)
    assert "    ketting check . --trust\n" in (await ketting("new", "java")).out


async def test_the_page_has_a_command_that_works_and_each_kits_file(ketting):
    page = (ROOT / "docs/kits.md").read_text("utf-8")
    _, *args = re.search(r"```sh\n(.*)", page)[1].split()
    assert (await ketting(*args)).status == 0
    rows = re.findall(r"^\| `(\w+)` \|.*\| `(\S+)` \|", page, re.MULTILINE)
    assert rows == [(kit.language, kit.bot) for kit in KITS.values()]
