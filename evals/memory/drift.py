"""A user who chats for many sessions, repeats themselves, changes their mind and accepts everything."""

import random
from dataclasses import dataclass, field

from habitus.ifclite.terms import TERMS
from habitus.memory import overlay as overlays
from habitus.memory.extraction.extractor import Extractor
from habitus.memory.transcript import Turn

# The ways to give an order on each subject, and its values. No value is part of another's sentence.
SUBJECTS = [
    (["use {} units", "work in {}"], ["metric", "imperial"]),
    (["export schedules as {}", "use {} for schedule exports"], ["CSV", "XLSX", "JSON"]),
    (["use {}", "export {}"], ["IFC2x3", "IFC4.3"]),
    (["group quantities by {}", "keep quantities grouped by {}"], ["storey", "material", "zone"]),
    (["colour walls {}", "color the walls in {}"], ["orange", "green", "purple"]),
    (["colour doors {}", "paint doors {}"], ["blue", "yellow"]),
    (["round areas to {} decimals", "give areas to {} decimal places"], ["5", "7"]),
    (["use a clash tolerance of {}", "set the clash tolerance to {}"], ["10 mm", "60 mm"]),
    (["answer in {}", "reply in {}"], ["English", "German", "French"]),
    (["print sheets in {}"], ["landscape", "portrait"]),
    (["{} furniture in counts"], ["include", "skip"]),
]
FRAMES = [
    "Always {}.",
    "From now on, {}.",
    "please always {}",
    "Thanks. By default {}.",
    "Can you {} in future?",
]
TASTES = ["I love {}.", "I really like {}.", "I hate {}.", "I can't stand {}."]
THINGS = "jazz opera cheese sailing chess poetry cycling tennis gardening baking museums thrillers".split()
NOISE = ["List the doors.", "Why is it always so slow?", "For this model, use yards.", "Always copy Priya."]


@dataclass
class Outcome:
    overlay: str = ""
    values: dict = field(default_factory=dict)
    """The last value given for each subject, by its index."""
    tastes: dict = field(default_factory=dict)
    """Whether each thing was last liked."""


def simulate(sessions, seed):
    chance, extractor, outcome = random.Random(seed), Extractor(TERMS), Outcome()
    for _ in range(sessions):
        turns = []
        for _ in range(chance.randint(1, 3)):
            turns.append(Turn(role="user", content=_say(chance, outcome)))
            turns.append(Turn(role="assistant", content=f"Done. Your preferences:\n{outcome.overlay}"))
        outcome.overlay, _ = overlays.apply_all(outcome.overlay, extractor.extract(turns, outcome.overlay))
    return outcome


def _say(chance, outcome):
    roll = chance.random()
    if roll < 0.3:
        return chance.choice(NOISE)
    if roll < 0.5:
        thing, taste = chance.choice(THINGS), chance.randrange(len(TASTES))
        outcome.tastes[thing] = taste < 2
        return TASTES[taste].format(thing)
    subject = chance.randrange(len(SUBJECTS))
    orders, values = SUBJECTS[subject]
    outcome.values[subject] = chance.choice(values)
    return chance.choice(FRAMES).format(chance.choice(orders).format(outcome.values[subject]))
