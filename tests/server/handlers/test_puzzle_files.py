from base64 import b64encode
from random import Random

from tests.support.workbooks import ods, xlsx

PIECE = 45_000


async def send(client, data, game="sums", last=True, **options):
    """The reply to the last piece, or to the first that is refused."""
    for offset in range(0, len(data), PIECE):
        piece = b64encode(data[offset : offset + PIECE]).decode()
        more = offset + PIECE < len(data) or not last
        fields = {"game": game, "data": piece, "offset": offset, "more": more}
        reply = await client.ask("read_puzzles", **fields, **options)
        if reply["type"] == "error":
            break
    return reply


def with_picture(size):
    return xlsx([[1, 2], [1, 2]], extra={"xl/media/1.png": Random(1).randbytes(size)})


async def test_a_workbook_of_many_frames_gives_puzzles_that_a_room_takes(shared_server, connect):
    ann = await connect(shared_server, "uploader")
    read = await send(ann, with_picture(400_000))
    assert read["puzzles"] == [{"kind": "sums", "table": [[1, 2], [1, 2]]}]

    words = ods([["de appel"], ["de peer"], ["ice cream"]])
    read = await send(ann, words, "words", rounds=4)
    assert (read["words"], len(read["puzzles"])) == (["DEAPPEL", "DEPEER", "ICECREAM"], 4)
    room = await ann.ok("create", game="words", settings={"puzzles": read["puzzles"]})
    assert room["state"]["puzzle"] == read["puzzles"][0]


async def test_what_cannot_be_read_is_refused_with_the_cause(shared_server, connect):
    ann = await connect(shared_server, "clumsy")
    for data, options, cause in [
        (b"1 2\n3 x", {}, "line 2, column 2: 'x' is not a number"),
        (b"cat\ndog", {"game": "words"}, "a list needs 3 different words"),
        (b"cat", {"game": "words", "rounds": 51}, "1 to 50 rounds"),
        (b"1", {"game": "chain"}, "only sums and words"),
        (b"1 " * 140_000, {}, "limit of 256 KiB"),
        (with_picture(4 * 2**20), {}, "limit of 4 MiB"),
        ((b"1000 " * 100 + b"\n") * 200, {}, "limit of 63 KiB"),
    ]:
        refusal = await send(ann, data, **options)
        assert refusal["code"] == "bad_settings" and cause in refusal["message"]
    assert await ann.refused("read_puzzles", game="sums", data="é") == "bad_message"
    assert await ann.refused("read_puzzles", game="sums", data="MQ==", offset=5) == "bad_settings"


async def test_the_preview_says_which_tables_have_no_solution(shared_server, connect):
    ann = await connect(shared_server, "doubter")
    large = b"1 5 2 6 3 7 4 8\n" * 8
    read = await send(ann, b"1 2\n1 2\n\n1 2\n1 3\n\n1 2 3\n6 5 4\n\n1 2 3\n4 5 6\n\n" + large)
    assert (read["unsolvable"], read["unsure"]) == ([2, 4], [5])


async def test_a_teacher_picks_the_columns_of_a_roster(shared_server, connect):
    ann = await connect(shared_server, "picker")
    data = b64encode(b"Student ID,Name,Alias\n007,Mei Li,mei\n,Bo Berg,bo").decode()
    read = await ann.ok("read_roster", data=data)
    assert (read["ids"], read["name_columns"], read["id_column"]) == (["007", None], [1], 0)
    assert read["columns"][2] == {"heading": "Alias", "sample": "mei"}
    read = await ann.ok("read_roster", data=data, name_columns=[2], id_column=-1)
    assert (read["names"], read["ids"]) == (["mei", "bo"], [None, None])
    assert await ann.refused("read_roster", data=data, name_columns=[3]) == "bad_settings"


async def test_unfinished_files_count_until_their_connection_closes(start_server, connect):
    server = start_server("--limit", "upload_bytes_per_address=1000")
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    assert (await send(ann, b"1 " * 500, last=False))["type"] == "ok"
    assert (await send(bob, b"1 2"))["code"] == "rate_limited"
    await ann.socket.close()
    await bob.settle()
    assert (await send(bob, b"1 2"))["type"] == "puzzles"


async def test_a_qr_code_has_its_three_corner_marks(shared_server, connect):
    visitor = await connect(shared_server, "projector")
    rows = (await visitor.ok("draw_qr", text="https://example.org/?room=abcdef"))["rows"]
    assert rows[0][:8] == rows[-1][:8] == rows[0][:-9:-1] == "11111110"
    assert await visitor.refused("draw_qr", text="x" * 301) == "bad_message"
