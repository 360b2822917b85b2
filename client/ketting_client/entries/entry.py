"""An entry that is ready to be built."""

from dataclasses import dataclass

from ketting_client.entries.files import Files, within
from ketting_client.entries.languages import recipe_for
from ketting_client.entries.recipe import Recipe


@dataclass(frozen=True)
class Entry:
    """`files` are those of its working folder."""

    files: Files
    recipe: Recipe

    @staticmethod
    def of(files: Files) -> "Entry":
        """Raises `InvalidInput` with a cause that its author can put right."""
        recipe = recipe_for(files)
        return Entry(within(files | recipe.mended, recipe.folder), recipe)
