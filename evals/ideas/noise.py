"""Sessions that hold no routine. Each kind of noise gives a function that draws one session."""

from collections.abc import Callable
from itertools import accumulate
from random import Random

from habitus.log.actions import Kind

Draw = Callable[[int], list[Kind]]


def uniform(random: Random, kinds: list[Kind]) -> Draw:
    return lambda length: random.choices(kinds, k=length)


def zipf(random: Random, kinds: list[Kind]) -> Draw:
    ranked = random.sample(kinds, len(kinds))
    exponent = random.uniform(0.8, 1.3)
    weights = list(accumulate(rank**-exponent for rank in range(1, len(kinds) + 1)))
    return lambda length: random.choices(ranked, cum_weights=weights, k=length)


def bursty(random: Random, kinds: list[Kind]) -> Draw:
    """Runs of one action, of one intent with any value, or of a few actions in any order."""
    base = random.choice([uniform, zipf])(random, kinds)
    siblings = {kind: [other for other in kinds if other.intent == kind.intent] for kind in kinds}
    pool_of = random.choice([lambda kind: [kind], siblings.__getitem__, lambda kind: [kind, *base(2)]])
    stay = random.uniform(0.3, 0.75)

    def draw(length: int) -> list[Kind]:
        session: list[Kind] = []
        while len(session) < length:
            session += base(1)
            pool = pool_of(session[-1])
            while random.random() < stay:
                session.append(random.choice(pool))
        return session[:length]

    return draw


def mixed(random: Random, kinds: list[Kind]) -> Draw:
    """Each session has its own mix: fresh weights, a fresh handful, or one of a few recurring topics."""
    topics = [random.sample(kinds, random.randint(3, 8)) for _ in range(random.randint(3, 12))]
    style = random.choice(["weights", "handful", "topic"])

    def draw(length: int) -> list[Kind]:
        if style == "weights":
            return random.choices(kinds, [random.gammavariate(0.3, 1) + 1e-9 for _ in kinds], k=length)
        pool = random.choice(topics) if style == "topic" else random.sample(kinds, random.randint(3, 8))
        return random.choices(pool, k=length)

    return draw


NOISES = {noise.__name__: noise for noise in (uniform, zipf, bursty, mixed)}
