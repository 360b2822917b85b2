"""How both commands end: a wrong call exits 2 and any other failure 1, with one line."""

import sys
from collections.abc import Callable
from typing import Any, NoReturn

from ketting.errors import KettingError
from ketting.system import drop_output, is_broken_pipe, set_up_output
from ketting.text import printable


def run(
    app: Callable[..., object],
    program: str,
    args: list[str],
    *,
    usage_error: type[Any],
    abort: type[BaseException],
) -> NoReturn:
    """Call a command-line app and exit.

    The caller names the two exceptions of its parser, so that this package depends on none.
    A `usage_error` has `format_message()` and `exit_code`, and `abort` stands for Ctrl+C.
    """

    def fail(message: str, status: int) -> NoReturn:
        print(f"{program}: {printable(' '.join(message.split()))}", file=sys.stderr)
        sys.exit(status)

    set_up_output()
    try:
        status = app(args, prog_name=program, standalone_mode=False)
    except abort:
        sys.exit(130)
    except usage_error as error:
        fail(error.format_message(), error.exit_code)
    except KettingError as error:
        fail(str(error), 1)
    except OSError as error:
        if is_broken_pipe(error):
            drop_output()
            sys.exit(1)
        fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    sys.exit(status if isinstance(status, int) else 0)
