"""Every text of the page is in every language. These tests read the files, without a browser."""

import json
import re
from pathlib import Path

import pytest

import ketting
import ketting_server
from ketting.chain import MAPS
from ketting.kits import KITS
from ketting.protocol import Code
from ketting.protocol.names import HOUSE_LEVELS
from ketting.puzzles import LEVELS
from ketting.reasons import Reason

JS = Path(ketting_server.__file__).parent / "web" / "js"
LANGUAGES = ("nl", "fr")
REFUSALS = {f"refusal: {reason.name.lower()}": reason.value for reason in Reason}
SCRIPTS = {
    path.relative_to(JS).as_posix(): path.read_text("utf-8")
    for path in JS.rglob("*.js")
    if path.stem not in LANGUAGES
}
CALL = re.compile(r'\b(?:t|rich)\(\s*("(?:[^"\\]|\\.)*")\s*[,)]')
USED = {json.loads(text) for script in SCRIPTS.values() for text in CALL.findall(script)}
# What is capitalised in the scripts without being meant for a reader in one language.
NO_TEXTS = {"Enter", "Escape", "Files", "Tab", "Ketting", "English", "Nederlands"}
NO_TEXTS |= {kit.title for kit in KITS.values()}
IN_ENGLISH = {"league/export-student.js"}  # writes the same files as the terminal

each_language = pytest.mark.parametrize("language", LANGUAGES)


def entries(language):
    lines = (JS / "language" / f"{language}.js").read_text("utf-8").splitlines()
    body = lines[lines.index("export default {") + 1 : -1]
    return [json.loads(f"{{{line.removesuffix(',')}}}").popitem() for line in body]


def placeholders(text):
    return set(re.findall(r"\{(\w+)\}", text))


def plurals(text):
    return set(re.findall(r"\{(\w+)\|[^{|}]*\|[^{|}]*\}", text))


@each_language
def test_a_catalogue_has_the_texts_that_are_used_and_no_others(language):
    translated = {english for english, text in entries(language) if text.strip()}
    assert not (USED | REFUSALS.keys()) - translated, "these have no translation"
    assert not translated - USED - REFUSALS.keys(), "nothing uses these"


@each_language
def test_a_catalogue_is_sorted(language):
    keys = [english for english, _ in entries(language)]
    assert keys == sorted(set(keys))


@each_language
def test_a_translation_has_the_same_placeholders(language):
    for key, text in entries(language):
        english = REFUSALS.get(key, key)
        assert text.count("{") == len(re.findall(r"\{\w+(\|[^{|}]*\|[^{|}]*)?\}", text)), english
        assert plurals(text) <= placeholders(english) | plurals(english), english
        # In a refusal, `what` stands for English words.
        left_out = {"what"} if key in REFUSALS else set()
        assert placeholders(text) == placeholders(english) - left_out, english


def test_no_text_goes_around_the_catalogues():
    for name, script in SCRIPTS.items():
        rest = re.sub(r"/\*.*?\*/|^\s*//[^\n]*", "", CALL.sub("", script), flags=re.S | re.M)
        worded = re.findall(r'["`]([A-Z][a-z]+(?:[ ,.?!’…:][^"`\n]*)?)["`]', rest)
        assert name in IN_ENGLISH or not set(worded) - NO_TEXTS, f"{name} has texts outside t()"
        if not name.startswith("language/"):
            assert not re.search(r"\b(t|rich)\(", rest), f"{name} gives t() no plain literal"


def test_each_reason_is_given_somewhere():
    packages = (Path(package.__file__).parent for package in (ketting, ketting_server))
    source = "".join(path.read_text("utf-8") for each in packages for path in each.rglob("*.py"))
    assert set(re.findall(r"Reason\.(\w+)\(", source)) == set(Reason.__members__)


@pytest.mark.parametrize(
    ("script", "words"),
    [("language/refusals.js", list(Code)), ("ui/format.js", [*MAPS, *LEVELS, *HOUSE_LEVELS])],
)
def test_the_servers_words_have_a_text(script, words):
    assert not [word for word in words if not re.search(rf"\b{word}: t\(", SCRIPTS[script])]
