"""What the rules propose from a user's turns."""

from habitus.ifclite.terms import TERMS
from habitus.memory.extraction.extractor import Extractor
from habitus.memory.transcript import Turn

EXTRACTOR = Extractor(TERMS)


def proposed(*said):
    return [each.text for each in EXTRACTOR.extract([Turn(role="user", content=text) for text in said])]
