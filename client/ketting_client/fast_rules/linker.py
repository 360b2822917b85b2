"""Turns the object file into functions that Python can call."""

from collections.abc import Callable
from ctypes import CFUNCTYPE, c_int
from typing import Any

import llvmlite.binding as llvm  # type: ignore[import-untyped]

EXPORTS = ("place", "play_games")


def target_machine() -> Any:
    """For the plainest processor of this family, so that the code runs on every one."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)


def link(code: bytes) -> list[Callable[..., int]]:
    """The `EXPORTS`. They release the GIL."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    addresses = [engine.get_function_address(f"ketting_{name}") for name in EXPORTS]
    engine.detach()  # The code stays for good, as a thread may be in it when Python exits.
    # Arrays and C ints need no `argtypes`, which would take longer than an explosion.
    return [CFUNCTYPE(c_int)(address) for address in addresses]
