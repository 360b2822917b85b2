"""A roster: who may enter, read from a school's file, and which of them a player is."""

from ketting.roster.class_list import ClassList, Column, read_class_list, read_roster
from ketting.roster.names import (
    MAX_LISTED_NAME,
    MAX_ROSTER,
    clean_roster,
    find_on_roster,
    lines_of,
    names_within,
    spellings,
)

__all__ = [
    "MAX_LISTED_NAME",
    "MAX_ROSTER",
    "ClassList",
    "Column",
    "clean_roster",
    "find_on_roster",
    "lines_of",
    "names_within",
    "read_class_list",
    "read_roster",
    "spellings",
]
