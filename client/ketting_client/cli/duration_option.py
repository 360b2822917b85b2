"""An option that takes a duration. It imports little, as `ketting move` starts for every move."""

from typing import Any

import typer

from ketting.durations import DAY_MS, read_duration
from ketting.errors import InvalidInput


def millis(help: str, *flag: str, min: int = 1, max: int = DAY_MS, bare: str = "ms") -> Any:
    """Declare an option that is read into milliseconds. `bare` is the unit of a number alone."""

    def parse(text: str | int) -> int:
        try:
            return read_duration(str(text), min, max, bare)
        except InvalidInput as error:
            raise typer.BadParameter(str(error)) from None

    example = "3d" if max > DAY_MS else "2s"
    return typer.Option(*flag, metavar=f"{bare.upper()}|{example}", help=help, parser=parse)
