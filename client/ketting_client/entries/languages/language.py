"""What Ketting has to know of a language to find a program in it."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from ketting_client.entries.files import Files
from ketting_client.entries.recipe import Recipe
from ketting_client.entries.sources import code_of, reached, texts_of, without_comments, words_in

NOTHING = re.compile("(?!)")


class Language(ABC):
    """An entry's sources in one language. It goes by their text, and runs nothing."""

    suffixes: ClassVar[tuple[str, ...]]
    #: Any file can be run, so that it says little if one can.
    is_scripted: ClassVar[bool] = False
    main_function: ClassVar[re.Pattern[str]] = re.compile("")
    standard_input: ClassVar[re.Pattern[str]]
    test_framework: ClassVar[re.Pattern[str]] = NOTHING
    #: The start of a function or a global, with its name as the last group that matched.
    definition: ClassVar[re.Pattern[str]]

    def __init__(self, files: Files) -> None:
        self.files = files
        self.texts = texts_of(files, self.suffixes)

    @abstractmethod
    def sources(self, main: str) -> list[str]:
        """List a main file, and the files that it reaches."""

    @abstractmethod
    def recipe(self, main: str, sources: list[str]) -> Recipe: ...

    @cached_property
    def mains(self) -> list[str]:
        return [path for path, code in self.code.items() if self.main_function.search(code)]

    @cached_property
    def code(self) -> dict[str, str]:
        """The texts without comments and strings."""
        return {path: code_of(text) for path, text in self.texts.items()}

    @cached_property
    def uncommented(self) -> dict[str, str]:
        return {path: without_comments(text) for path, text in self.texts.items()}

    @cached_property
    def readers(self) -> set[str]:
        """The files that have to do with the standard input."""
        return {p for p, text in self.uncommented.items() if self.standard_input.search(text)}

    @cached_property
    def tests(self) -> set[str]:
        return {p for p, text in self.uncommented.items() if self.test_framework.search(text)}

    def endorsement(self, path: str) -> int:
        """Tell how plainly the project's own files name this one, from 0 for not at all."""
        return 0

    def may_play(self, main: str, sources: list[str]) -> bool:
        """Tell whether a program could learn the position at all."""
        return not self.readers.isdisjoint(sources)

    def plays_by_itself(self, main: str) -> bool:
        return main in self.readers

    def calls_a_reader(self, main: str, sources: list[str]) -> bool:
        """Tell whether the names that a main file uses lead to one that reads the input."""
        if self.plays_by_itself(main):
            return True
        uses: defaultdict[str, set[str]] = defaultdict(set)
        for path in sources[1:]:
            for name, words in self._definitions.get(path, {}).items():
                uses[name] |= words
        text = self.uncommented[main]
        others = words_in(text) - self._definitions[main].keys()
        return "" in reached(others | set(re.findall(r"\.(\w+)", text)), uses.__getitem__)

    def definitions_in(self, text: str) -> Iterator[re.Match[str]]:
        return self.definition.finditer(text)

    @cached_property
    def _definitions(self) -> dict[str, dict[str, set[str]]]:
        """By file and by name, the words in each definition. An empty word stands for reading."""
        found: dict[str, dict[str, set[str]]] = {path: {} for path in self.uncommented}
        for path, text in self.uncommented.items():
            starts = list(self.definitions_in(text))
            for start, end in zip(starts, [*(s.start() for s in starts[1:]), None], strict=False):
                body = text[start.end() : end]
                words = found[path].setdefault(start[start.lastindex or 0], set())
                words |= words_in(body) | ({""} if self.standard_input.search(body) else set())
        return found
