"""The smallest program for each compiler. Where that doesn't build, the compiler is broken."""

from ketting_client.entries.entry import Entry

_C = {"sample.c": b"#include <stdio.h>\nint main(void) { return 0; }\n"}
_CPP = {"sample.cpp": b"#include <cstdio>\nint main() {}\n"}
_RUST = {"src/main.rs": b"fn main() {}\n"}
_SAMPLES = {
    **dict.fromkeys(("gcc", "cc"), _C),
    **dict.fromkeys(("g++", "c++"), _CPP),
    "javac": {"Sample.java": b"class Sample { public static void main(String[] a) {} }\n"},
    "node": {"sample.js": b"\n"},
    "rustc": _RUST,
    "cargo": _RUST | {"Cargo.toml": b'[package]\nname = "sample"\nversion = "1.0.0"\n'},
    "go": {"sample.go": b"package main\nfunc main() {}\n"},
}


def sample_for(tool: str) -> Entry | None:
    return Entry.of(_SAMPLES[tool]) if tool in _SAMPLES else None
