"""Scores the extractor on labelled chat turns, each of which is a transcript of its own."""

import json
from collections import defaultdict
from dataclasses import dataclass, field

from habitus.ifclite.terms import TERMS
from habitus.memory.extraction.extractor import Extractor
from habitus.memory.transcript import Turn

WANTED = ("preference", "everyday")


@dataclass
class Tally:
    hits: int = 0
    """Preferences found with all their key words, or other turns that gave a proposal."""
    total: int = 0
    faults: list = field(default_factory=list)

    @property
    def rate(self):
        return self.hits / self.total

    def __str__(self):
        return f"{self.hits}/{self.total} = {self.rate:.1%}"


def read_cases(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def score(cases, group=lambda case: case["label"]):
    extractor, tallies = Extractor(TERMS), defaultdict(Tally)
    for case in cases:
        texts = [proposal.text for proposal in extractor.extract([Turn(role="user", content=case["text"])])]
        said = " ".join(texts).casefold()
        hit = bool(texts) and all(word.casefold() in said for word in case.get("keywords") or ())
        tally = tallies[group(case)]
        tally.total += 1
        tally.hits += hit
        if hit != (case["label"] in WANTED):
            tally.faults.append((case["text"], texts, extractor.filter.objection(case["text"])))
    return dict(tallies)
