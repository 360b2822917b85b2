"""JavaScript: a file for Node, and those that it imports."""

import re
from functools import cached_property

from ketting_client.entries.languages.language import Language
from ketting_client.entries.recipe import Recipe
from ketting_client.entries.sources import beside, folders_above, in_utf8, reached, texts_of

_IMPORT = re.compile(r"""\b(?:require|from|import)[\s(]*+["'`](\.[^"'`\n]*)["'`]""")
_ENDS = ("", ".js", ".cjs", ".mjs", "/index.js")
_MODULE_SYNTAX = re.compile(r"^(import\b(?! *\()|export\b)", re.MULTILINE)
_STARTED = re.compile(r'"(?:main|bin|start)"\s*:\s*"(?:node +(?:-\S+ +)*)?([^"\s]+)')


class JavaScript(Language):
    suffixes = (".js", ".mjs", ".cjs")
    is_scripted = True
    standard_input = re.compile(
        r"""process["')]*\.stdin|(?<![.\w])stdin\b(?!:)|(read\w*Sync|readFile)\(\s*0|/dev/fd/0"""
    )
    test_framework = re.compile(
        r"""["'](node:test|@jest/globals|vitest|mocha|chai|ava|tape)["']"""
        r"""|^(describe|test|it)\(["'`]""",
        re.MULTILINE,
    )
    definition = re.compile(
        r"^(?:export |default |async ){0,3}(?:function\*?|class|const|let|var) +(\w+)"
        r"|^(?:module\.)?exports\.(\w+)",
        re.MULTILINE,
    )

    def sources(self, main: str) -> list[str]:
        return reached([main], self._imports.__getitem__)

    def recipe(self, main: str, sources: list[str]) -> Recipe:
        mended = in_utf8(self.texts)
        has_package = any(f"{folder}package.json" in self.files for folder in folders_above(main))
        if main.endswith(".js") and _MODULE_SYNTAX.search(self.code[main]) and not has_package:
            mended["package.json"] = b'{"type": "module"}'  # which only a recent Node works out
        run, check = ("node", f"./{main}"), ("node", "--check", f"./{main}")
        return Recipe("JavaScript", "exec", run, (check,), ("node",), mended)

    def calls_a_reader(self, main: str, sources: list[str]) -> bool:
        """Count an import too, unless the file that reads checks whether it is the main one."""
        texts = (self.uncommented[path] for path in self.readers.intersection(sources))
        is_guarded = all(re.search(r"require\.main|import\.meta", text) for text in texts)
        return not is_guarded or super().calls_a_reader(main, sources)

    def endorsement(self, path: str) -> int:
        return int(path in self._started)

    @cached_property
    def _started(self) -> set[str]:
        packages = texts_of(self.files, ("package.json",)).items()
        return {beside(path, each) for path, text in packages for each in _STARTED.findall(text)}

    @cached_property
    def _imports(self) -> dict[str, set[str]]:
        return {
            path: self.texts.keys()
            & {beside(path, each + end) for each in _IMPORT.findall(text) for end in _ENDS}
            for path, text in self.uncommented.items()
        }
