import pytest

from ketting_client.atomic import write_atomically


def test_a_file_is_replaced_unless_the_first_writer_is_to_win(tmp_path):
    path = tmp_path / "new" / "file"
    write_atomically(path, b"first", overwrite=False)
    write_atomically(path, b"second", overwrite=False)
    assert path.read_bytes() == b"first"
    write_atomically(path, b"third")
    assert path.read_bytes() == b"third"
    assert list(path.parent.iterdir()) == [path]


def test_only_a_private_file_is_closed_to_others(tmp_path):
    write_atomically(private := tmp_path / "private", b"", private=True)
    write_atomically(shared := tmp_path / "shared", b"")
    (usual := tmp_path / "usual").touch()
    assert private.stat().st_mode & 0o077 == 0
    assert shared.stat().st_mode == usual.stat().st_mode


def test_a_failed_write_leaves_no_draft(tmp_path):
    (folder := tmp_path / "folder").mkdir()
    with pytest.raises(OSError):
        write_atomically(folder, b"content")
    assert list(tmp_path.iterdir()) == [folder]
