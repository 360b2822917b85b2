"""Every text of the page is in every language. These tests read the files, without a browser."""

import ast
import json
import re
from pathlib import Path

import pytest

import ketting
import ketting_server
from ketting.chain import MAPS
from ketting.protocol import Code
from ketting.protocol.names import HOUSE_LEVELS
from ketting.puzzles import LEVELS

JS = Path(ketting_server.__file__).parent / "web" / "js"
LANGUAGES = ("nl", "fr")
SERVER = "server: "
SCRIPTS = {
    path.relative_to(JS).as_posix(): path.read_text("utf-8")
    for path in JS.rglob("*.js")
    if path.stem not in LANGUAGES
}
CALL = re.compile(r'\b(?:t|rich)\(\s*("(?:[^"\\]|\\.)*")\s*[,)]')
USED = {json.loads(text) for script in SCRIPTS.values() for text in CALL.findall(script)}
# What is capitalised in the scripts without being meant for a reader in one language.
NO_TEXTS = {"Enter", "Escape", "Files", "Tab", "Ketting", "English", "Nederlands"}

each_language = pytest.mark.parametrize("language", LANGUAGES)


def entries(language):
    lines = (JS / "language" / f"{language}.js").read_text("utf-8").splitlines()
    body = lines[lines.index("export default {") + 1 : -1]
    return [json.loads(f"{{{line.removesuffix(',')}}}").popitem() for line in body]


def placeholders(text):
    return set(re.findall(r"\{(\w+)\}", text))


def plurals(text):
    return set(re.findall(r"\{(\w+)\|[^{|}]*\|[^{|}]*\}", text))


def python_texts():
    """The strings in the server's source, with `{}` for whatever is filled in."""
    for package in (ketting, ketting_server):
        for path in Path(package.__file__).parent.rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                parts = node.values if isinstance(node, ast.JoinedStr) else [node]
                yield "".join(str(p.value) if isinstance(p, ast.Constant) else "{}" for p in parts)


@each_language
def test_a_catalogue_has_the_texts_that_are_used_and_no_others(language):
    translated = {english for english, text in entries(language) if text.strip()}
    refusals = {key for each in LANGUAGES for key, _ in entries(each) if key.startswith(SERVER)}
    assert not (USED | refusals) - translated, "these have no translation"
    assert not translated - USED - refusals, "nothing uses these"


@each_language
def test_a_catalogue_is_sorted(language):
    keys = [english for english, _ in entries(language)]
    assert keys == sorted(set(keys))


@each_language
def test_a_translation_has_the_same_placeholders(language):
    for english, text in entries(language):
        assert text.count("{") == len(re.findall(r"\{\w+(\|[^{|}]*\|[^{|}]*)?\}", text)), english
        assert plurals(text) <= placeholders(english) | plurals(english), english
        # In a refusal, `what` stands for English words.
        left_out = {"what"} if english.startswith(SERVER) else set()
        assert placeholders(text) == placeholders(english) - left_out, english


def test_no_text_goes_around_the_catalogues():
    for name, script in SCRIPTS.items():
        rest = re.sub(r"/\*.*?\*/|^\s*//[^\n]*", "", CALL.sub("", script), flags=re.S | re.M)
        worded = re.findall(r'["`]([A-Z][a-z]+(?:[ ,.?!’…:][^"`\n]*)?)["`]', rest)
        assert not set(worded) - NO_TEXTS, f"{name} has texts outside t()"
        if not name.startswith("language/"):
            assert not re.search(r"\b(t|rich)\(", rest), f"{name} gives t() no plain literal"


def test_the_translated_refusals_are_the_servers():
    refusals = [key for key, _ in entries(LANGUAGES[0]) if key.startswith(SERVER)]
    expected = {re.sub(r"\{\w+\}", "{}", key.removeprefix(SERVER)) for key in refusals}
    assert not expected - set(python_texts())


@pytest.mark.parametrize(
    ("script", "words"),
    [("language/refusals.js", list(Code)), ("ui/format.js", [*MAPS, *LEVELS, *HOUSE_LEVELS])],
)
def test_the_servers_words_have_a_text(script, words):
    assert not [word for word in words if not re.search(rf"\b{word}: t\(", SCRIPTS[script])]
