"""Word values: every letter has a number, and a word is worth the sum of its letters."""

from ketting.words.exercise import isgesorteerd, sorteer, woordwaarde, woordwaarden

__all__ = ["isgesorteerd", "sorteer", "woordwaarde", "woordwaarden"]
