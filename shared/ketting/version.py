"""Which release this is."""

from functools import cache


@cache
def version() -> str:
    from importlib import metadata  # slow to import, and `ketting move` starts for every move

    return metadata.version("ketting")


def show_version(asked: bool) -> None:
    """What `--version` does."""
    if asked:
        print(f"ketting {version()}")
        raise SystemExit
