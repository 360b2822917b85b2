"""What a file in C or C++ defines for others, as far as its text tells."""

import re
from collections.abc import Iterator

from ketting_client.entries.languages.linking import ALWAYS
from ketting_client.entries.sources import words_in

_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)((?:\\\n|.)*)", re.MULTILINE)
_LONE_CONDITION = re.compile(r"\s*+(?:defined\b)?[\s(]*+(0|[A-Z]\w*+)[\s)]*+")
_OPEN_SCOPE = re.compile(r"\bnamespace\s+([\w:]+)$|\bextern$")
_FUNCTION = re.compile(r"(?<![\w:~])(?!__attribute__|decltype)([\w:~]++) ?\((.*)")
_VARIABLE = re.compile(r"(?<!\w)(\w++) ?(?:[,\[=({]|\) ?\(|$)")
_MEMBER = re.compile(r"(?<!\w)(\w++)::\w++ ?(?:[\[=({]|$)")
# A macro may define anything, and what registers itself is mentioned nowhere.
_UNFORESEEABLE = re.compile(r"^[A-Z][A-Z\d_]++ ?\(|[Rr]egist(?!er\b)|Register|\bconstructor\b")
_MAX_HEAD = 1000


def macros_in(code: str) -> set[str]:
    return set(re.findall(r"#[ \t]*define[ \t]+(\w+)", code))


def active(code: str, macros: set[str]) -> str:
    """Drop the directives, and what is under `#if 0` or waits for a macro that nobody defines."""
    kept, is_off, start = [], [False], 0
    for directive in _DIRECTIVE.finditer(code):
        kept.append("" if is_off[-1] else code[start : directive.start()])
        start, word = directive.end(), directive[1]
        if word.startswith("if"):
            lone = word != "ifndef" and _LONE_CONDITION.fullmatch(directive[2])
            is_off.append(is_off[-1] or bool(lone and lone[1] not in macros))
        elif word.startswith("el") and len(is_off) > 1:
            is_off[-1] = is_off[-2]
        elif word == "endif" and len(is_off) > 1:
            is_off.pop()
    return "".join(kept) + code[start:]


def shared_variables(code: str) -> set[str]:
    declarations = re.findall(r"\bextern\b([^;{]{0,1000})", code)
    return {name for each in declarations for name in _VARIABLE.findall(" ".join(each.split()))}


def definitions(code: str, shared: set[str], is_cpp: bool) -> tuple[set[str], set[str]]:
    """Return the names by which others can use a file, and the signatures that are its own."""
    names, functions, variables = set(), set(), set()
    for scope, head, has_body in _statements(code):
        words = words_in(head.partition("(")[0])
        if _UNFORESEEABLE.search(head) and not _FUNCTION.search(head.partition(" ")[2] * has_body):
            names.add(ALWAYS)
        if words & {"static", "typedef", "using"} or ("extern" in words and head.endswith(";")):
            continue
        plain = re.sub(r"<[^<>]*>", "", re.sub(r"<[^<>]*>", "", head)).removesuffix(";")
        function = _FUNCTION.search(plain) if has_body and "=" not in plain.split("(")[0] else None
        if "operator" in words and has_body:
            names |= words_in(head) - {"const", "bool", "int", "std", "operator"}
            functions.add(scope + head)
        elif function:
            names.add(function[1].split("::")[-2:][0])
            if not words & {"inline", "template", "constexpr"}:
                functions.add(scope + (head.replace(" ", "") if is_cpp else function[1]))
        else:
            declared = plain if "," in plain else plain.partition("=")[0].rstrip()
            variables |= shared.intersection(_VARIABLE.findall(declared))
            names.update(_MEMBER.findall(plain.partition("=")[0].rstrip()))
    return names | variables, functions or variables


def _statements(code: str) -> Iterator[tuple[str, str, bool]]:
    """Yield what is outside all functions and classes: namespace, head, and if it has a body."""
    scopes: list[str] = []
    depth = start = 0
    for mark in re.finditer("[{};]", code):
        if depth:
            depth += (mark[0] == "{") - (mark[0] == "}")
        elif mark[0] == "}":
            del scopes[-1:]
        else:
            head = " ".join(code[start : mark.start()].split())[:_MAX_HEAD]
            if mark[0] == "{" and (scope := _OPEN_SCOPE.search(head)):
                scopes.append(scope[1] or "")
            else:
                depth = int(mark[0] == "{")
                yield "".join(scopes[-9:]), head + ";" * (not depth), bool(depth)
        start = mark.end()
