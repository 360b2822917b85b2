"""An entry that is ready to be built."""

from dataclasses import dataclass

from ketting_client.entries.files import Files, within
from ketting_client.entries.languages import recipe_for
from ketting_client.entries.recipe import Recipe


@dataclass(frozen=True)
class Entry:
    """A program that was handed in: the files of its working folder, and its recipe."""

    files: Files
    recipe: Recipe

    @staticmethod
    def of(files: Files) -> "Entry":
        """Find the program in the files, or raise `InvalidInput` for its author."""
        recipe = recipe_for(files)
        return Entry(within(files | recipe.mended, recipe.folder), recipe)
