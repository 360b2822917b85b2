"""A league that is run from the page alone."""

import asyncio
import csv
import io
import json
import subprocess
import time
from random import Random
from zipfile import ZipFile

from playwright.async_api import expect

from tests.server.web.screen import confirm, downloaded, fits, heading, in_browser, press, sees
from tests.support import leagues
from tests.support.needs import BIN
from tests.support.wire import unique

pytestmark = in_browser

BY_ENGINE = {"best_place", "worst_place", "mean_move_ms", "max_move_ms", "yardstick", "first_fault"}
NARROW = {"viewport": {"width": 320, "height": 640}}


def zipped(**files):
    with ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def unzipped(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


async def terminals_export(server, teacher, code, folder):
    login = ["--server", server.url, "--name", teacher.name, "--token", teacher.token]
    command = [BIN / "ketting", "league", "export", code, folder, *login]
    await asyncio.to_thread(subprocess.run, command, check=True)
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def check_alike(pages, terminals):
    by_engine = ("report.html", "feedback.html", "faults.txt", "losses.txt")
    assert pages.keys() == {path for path in terminals if not path.endswith(by_engine)}
    for path, content in pages.items():
        if path == "results.csv":
            for own, other in zip(rows_of(content), rows_of(terminals[path]), strict=True):
                assert [*own] == [column for column in other if column in own]
                assert other.keys() - own.keys() == BY_ENGINE
                for column, cell in own.items():
                    if column in ("language", "same_as") and not cell:
                        continue  # no worker has told, and the terminal reads the files
                    assert cell == other[column] or float(cell) == float(other[column]), column
        elif path.startswith("games/"):
            assert json.loads(content) == json.loads(terminals[path])
        elif path.endswith("source.zip"):
            assert unzipped(content) == unzipped(terminals[path])
        else:
            assert content == terminals[path], path


async def test_from_nothing_to_the_grades(start_server, visit, peer, tmp_path):
    server = start_server()
    names = ["=Ann Smith", "Bo/b <i>", "con", "Dee Zoë"]
    teacher, ann, bob, con, dee, _ = [await peer(server, it) for it in ("Mr T", *names, "Ms U")]
    page = await visit(server.url, teacher.name, **NARROW)
    await page.get_by_role("button", name="Open a league").click()
    await page.get_by_label("Title").fill("<b>Autumn")
    roster = [f"{name};{number}" for number, name in enumerate([*names, "Eli Absent"], 20260001)]
    await page.get_by_label("Roster").fill("\n".join(["Name;Student number", *roster]))
    await page.get_by_label("Co-organisers").fill("Ms U")
    await page.get_by_label("Width").fill("3")
    await page.get_by_label("Height").fill("2")
    await page.get_by_text("More rules").click()
    await page.get_by_label("Random opening rounds").fill("0")
    await page.get_by_label("Time to start").fill("1,5 s")
    await press(page, "Open the league")
    await expect(heading(page, "<b>Autumn")).to_be_visible()
    league = await teacher.ok("league", league=(code := page.url.partition("=")[2]))
    assert (league["boards"], league["co_organisers"]) == ([["...", "..."]], ["Ms U"])
    assert (league["settings"]["opening"], league["roster_size"]) == (0, 5)
    assert (league["settings"]["start_ms"], league["settings"]["move_ms"]) == (1500, 1000)

    report = zipped(**{"bot.py": "print(2)", "report.pdf": bytes(range(256)) * 400})
    for player, content, file in [
        (ann, b"1", "a:b.py"),
        (bob, report, "B.ZIP"),
        (con, b"3", "c.py"),
    ]:
        await leagues.hand_in(player, code, content, file)
        await leagues.build(teacher, code, log="\x1b[31mbuilt\r\n", language="Python")
    await leagues.hand_in(ann, code, b"no zip", "broken.zip")
    await leagues.build(teacher, code, problem="it is damaged")
    await leagues.hand_in(dee, code, b"fn main() {}", "bot.rs")
    await leagues.build(teacher, code, problem="rustc is not installed", unable=True)
    unable = [(await dee.ok("versions", league=code, name=dee.name))["versions"][0]["entry"]]

    await press(page, "Play the final")
    await sees(page, "Dee Zoë would be left out.")
    await page.get_by_label("Pairing").select_option(index=1)
    await page.get_by_label("Rounds").fill("2")
    await press(page, "Start the final")
    await sees(page, "The final waits for 1 entry")
    assert "seats" not in await leagues.claim(teacher, code, unable=unable)
    await press(page, "Don’t wait for these")
    await expect(page.get_by_text("The final waits")).to_be_hidden()
    while "seats" in (job := await leagues.claim(teacher, code, unable=unable)):
        await leagues.report(teacher, code, job, names)
    await sees(page, "Final standings")
    await sees(page, "1 bye, for 1 of the points")
    assert await fits(page)

    await page.get_by_role("table").get_by_role("link", name="con").click()
    await press(page, "Remove from the league")
    await confirm(page, "Remove")
    await press(page, "Readmit")
    await sees(page, "Remove from the league")
    await page.go_back()
    await press(page, "Export")
    files = unzipped(await downloaded(page, "Download the zip"))
    assert files["entries/Bo_b _i_/versions/1/B.ZIP"] == report
    assert files["entries/=Ann Smith/versions/2/broken.zip"] == b"no zip"
    rows = {row["name"]: row for row in rows_of(files["results.csv"])}
    assert (rows["'=Ann Smith"]["version"], rows["Eli Absent"]["student_id"]) == ("1", "20260005")
    check_alike(files, await terminals_export(server, teacher, code, tmp_path / "grades"))

    await press(page, "Reopen")
    await confirm(page, "Reopen")
    await press(page, "Discard")
    await sees(page, "The hand-in is open")
    await press(page, "Settings")
    await page.get_by_label("Title").fill("Winter")
    await press(page, "Save")
    await expect(heading(page, "Winter")).to_be_visible()
    assert (await teacher.ok("league", league=code))["roster_size"] == 5


async def test_one_who_is_not_on_the_roster_is_told_once(shared_server, visit, peer):
    code = await leagues.opened(await peer(shared_server, unique("Teacher")), roster=["Bo Berg"])
    page = await visit(shared_server.url)
    await page.goto(f"{shared_server.url}/?league={code}")
    file = {"name": "bot.py", "mimeType": "text/plain", "buffer": b"1"}
    await page.locator("input[multiple]").set_input_files(file)
    await page.get_by_role("textbox", name="Your name").fill(unique("Guest"))
    await press(page, "Continue")
    await expect(page.get_by_text("Choose a file")).to_be_hidden()
    await expect(page.locator(".drop-zone")).not_to_have_attribute("aria-busy", "true")
    await expect(page.get_by_text("is not on the roster")).to_have_count(1)


async def test_a_folder_is_handed_in_until_the_servers_deadline(
    shared_server, visit, peer, tmp_path
):
    kept = {"bot.py": "1", "build/é.py": "2", "package.json": "{}"}
    kept |= {f"data/{number}.txt": "" for number in range(120)}
    for path in [*kept, ".git/HEAD", "own/pyvenv.cfg", "node_modules/a.js", "out/CACHEDIR.TAG"]:
        (file := tmp_path / "my bot" / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(kept.get(path, ""))
    teacher, ann = [await peer(shared_server, unique(name)) for name in ("Teacher", "Ann")]
    code = await leagues.opened(teacher, deadline=int(time.time() + 3600) * 1000, late_entry=True)
    page = await visit(shared_server.url, ann.name)
    await page.clock.set_system_time(time.time() + 86_400)
    await page.goto(f"{shared_server.url}/?league={code}")
    await sees(page, "Hand in until")

    (large := tmp_path / "my bot" / "book.bin").write_bytes(Random(0).randbytes(2**23))
    await page.locator("input[webkitdirectory]").set_input_files(tmp_path / "my bot")
    await sees(page, "the largest files are book.bin")
    large.rename(large.with_suffix(".exe"))
    await page.locator("input[webkitdirectory]").set_input_files(tmp_path / "my bot")
    await sees(page, "Left out: .git, node_modules, out and 2 more.")
    browser = await page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(tmp_path / "my bot")], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        await browser.send("Input.dispatchDragEvent", {"type": step, "x": 9, "y": 99, "data": data})
    await sees(page, "Version 2 is handed in")
    await page.get_by_role("link", name="Your versions and games").click()
    for row in (1, 2):
        async with page.expect_download() as pending:
            await press(page.get_by_role("row").nth(row), "my bot.zip")
        found = unzipped((await (await pending.value).path()).read_bytes())
        assert found == {path: text.encode() for path, text in kept.items()}
    await page.go_back()

    await teacher.ok("change_league", league=code, deadline=int(time.time() + 3) * 1000)
    await sees(page, "The hand-in closed on")
    await sees(page, "only if it fails can you hand in another")
    await expect(page.get_by_text("Choose a file")).to_be_hidden()
    for _ in range(2):
        await leagues.build(teacher, code, problem="it did not build")
    await sees(page, "Late entries only")
    await sees(page, "Choose a file")
