"""What the engine needs from Numba and LLVM. Nothing in here knows the game."""

import os

from ketting_client.processor import numba_settings

os.environ.update(numba_settings())
