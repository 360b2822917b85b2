"""How an entry is built and run."""

from dataclasses import dataclass, field
from typing import Literal

from ketting_client.entries.files import Files

#: A line for the system's shell, or the words of a command.
RecipeCommand = str | tuple[str, ...]

#: In a command, this stands for the Python that runs Ketting.
PYTHON = "python3"
#: What a compiler makes.
PROGRAM = "./ketting-bot"


@dataclass(frozen=True)
class Recipe:
    """How to build and run an entry. For a `file`, with `choose` or `solve`, `run` is its path."""

    language: str
    kind: Literal["file", "exec", "pipe"]
    run: RecipeCommand
    build: tuple[RecipeCommand, ...] = ()
    #: What the machine has to have.
    tools: tuple[str, ...] = ()
    #: Sources that a compiler would refuse as they were saved, in a form that it takes.
    mended: Files = field(default_factory=dict, compare=False)
    #: The working folder within the entry.
    folder: str = ""
    #: Sentences for the author about what was taken and left out, if there was a choice.
    account: tuple[str, ...] = ()
