"""Prints how many made-up names pass the filter: `uv run --with faker -m evals.memory.made_up_names`."""

import random
from collections import Counter

from faker import Faker

from habitus.ifclite.terms import TERMS
from habitus.privacy.prose import ProseFilter

LOCALES = "en_US en_US en_GB en_IE en_IN de_DE fr_FR es_ES it_IT nl_NL sv_SE pl_PL".split()
KINDS = ("first_name", "last_name", "name", "company", "city")
FRAMES = (
    "Always forward the drawings to {}.",
    "{} wants every report as PDF, so always use that.",
    "{} should always get a copy.",
    "I like working with {}.",
    "Always follow {}'s naming rules.",
    "Never put {} in a legend.",
    "Default to the layout that we made for {}.",
    "I prefer short notes, and so does {}.",
    "Berichte bitte immer an {} schicken.",
    "Mets toujours {} en copie.",
)
SAMPLES = 5000


def main(seed=11):
    Faker.seed(seed)
    chance, prose, leaks = random.Random(seed), ProseFilter(TERMS), Counter()
    fakers = [Faker(locale) for locale in LOCALES]
    for _ in range(SAMPLES):
        text = chance.choice(FRAMES).format(getattr(chance.choice(fakers), chance.choice(KINDS))())
        leaks.update({"capitalised": prose.allows(text), "lower-case": prose.allows(text.lower())})
    for case, count in leaks.items():
        print(f"{case}: {count:d}/{SAMPLES} = {count / SAMPLES:.2%}")


if __name__ == "__main__":
    main()
