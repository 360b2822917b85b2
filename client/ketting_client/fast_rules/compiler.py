"""A program that compiles `rules`, and writes the object file on standard output."""

import inspect
import re
import sys
from typing import Any

import llvmlite.binding as llvm  # type: ignore[import-untyped]
import numba
from numba import types
from numba.extending import register_jitable

from ketting_client.fast_rules import rules
from ketting_client.fast_rules.linker import EXPORTS, target_machine

# With all inlined and nothing that can raise, the code calls nothing of Numba's.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "forceinline": True, "_nrt": False}
_pointer_to: Any = types.CPointer
_KINDS = {
    rules.Cells: _pointer_to(types.uint8),
    rules.Work: _pointer_to(types.int64),
    int: types.intc,
}
_cfunc: Any = numba.cfunc
_register: Any = register_jitable


def object_file() -> bytes:
    for _, function in inspect.getmembers(rules, inspect.isfunction):
        _register(**_OPTIONS)(function)
    module, *others = map(_module, EXPORTS)
    for other in others:
        module.link_in(other)
    code: bytes = target_machine().emit_object(module)
    return code


def _module(name: str) -> Any:
    function = getattr(rules, name)
    *arguments, result = (_KINDS[kind] for kind in function.__annotations__.values())
    compiled = _cfunc(result(*arguments), **_OPTIONS)(function)
    source = compiled.inspect_llvm()
    if outside := re.findall(r"^declare .*@(?!llvm\.)(\w+)", source, re.MULTILINE):
        raise SystemExit(f"Numba {numba.__version__} makes code that needs {outside[0]}")
    module = llvm.parse_assembly(source)
    module.get_function(compiled.native_name).name = f"ketting_{name}"
    return module


if __name__ == "__main__":
    sys.stdout.buffer.write(object_file())
