"""Which processor Numba compiles for."""

import os
import sys
import sysconfig


def numba_settings() -> dict[str, str]:
    """Return variables that Numba has to find when it is imported.

    LLVM aborts on its own model of the Snapdragon X, and only guesses at other new ARM processors.
    Their generic target has all the vector instructions that we use.
    """
    is_arm = sysconfig.get_platform().endswith(("aarch64", "arm64"))
    if is_arm and sys.platform != "darwin" and "NUMBA_CPU_NAME" not in os.environ:
        return {"NUMBA_CPU_NAME": "generic"}
    return {}
