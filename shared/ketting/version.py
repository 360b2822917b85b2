"""Which release this is."""

from functools import cache


@cache
def version() -> str:
    from importlib import metadata  # slow to import, and `ketting move` starts for every move

    return metadata.version("ketting")


def show_version(asked: bool) -> None:
    """Print the version and exit, for `--version`."""
    if asked:
        print(f"ketting {version()}")
        raise SystemExit
