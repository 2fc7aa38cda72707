"""A second family of seeded logs, written from the targets alone, without sight of the miner or `logs.py`.

They are files, as a host exports them, so they also pass through the default vocabulary and the gate.
"""

import json
import random
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import accumulate, groupby, pairwise

from habitus.log.actions import Kind

NOISES = ("uniform", "zipf", "bursty", "mixed")
NEVER_STEPS = ("selection.", "view.change", "chat.", "model.unload", "extension.", "flavor.")
COUNTS = {
    "model.load": "entityCount",
    "query.run": "resultCount",
    "export.run": "entityCount",
    "selection.change": "count",
}
TYPES = (
    "Wall Slab Door Window Beam Column Space Roof Stair Ramp Pile Plate Member Railing Covering Footing"
).split()
NOUNS = "photo layer note clip track chart sheet page mask brush board card frame shape table cell".split()
VERBS = "open crop merge rotate tag share align group split paint sort pin lock trim copy scale".split()


def kind(intent, key="", value=""):
    return Kind(intent, ((key, value),) if key else ())


@dataclass
class Case:
    """A piece of a session is one stray action or one whole routine, so planting never splits another."""

    sessions: list
    routines: list = field(default_factory=list)


def viewer_actions(rng):
    lenses, types, formats = rng.choice([(4, 3, 2), (6, 6, 3), (12, 8, 4), (30, 16, 4)])
    return [
        *(kind("model.load", "schema", schema) for schema in ("IFC4", "IFC2X3")[: rng.randint(1, 2)]),
        *(kind("lens.apply", "id", f"lens-{rng.choice(NOUNS)}-{n}") for n in range(lenses)),
        *(kind("query.run", "type", f"Ifc{name}") for name in TYPES[:types]),
        *(kind("export.run", "format", name) for name in ("csv", "json", "ifc", "bcf")[:formats]),
        *(kind("script.execute", "templateId", name) for name in NOUNS[: rng.randint(1, 4)]),
        *(kind(intent) for intent in ("lens.clear", "section.apply", "model.unload", "selection.change")),
        *(kind("view.change", "mode", mode) for mode in ("2d", "3d")),
        kind("chat.message", "intent", "query"),
        kind("extension.enable", "id", "com.example.tool"),
    ]


def invented_actions(rng, intents):
    names = rng.sample([f"{noun}.{verb}" for noun in NOUNS for verb in VERBS], intents)
    actions = []
    for n, intent in enumerate(names):
        values = rng.sample(NOUNS, rng.randint(3, 8)) if n % 3 == 0 else []
        actions += [kind(intent, "name", value) for value in values] or [kind(intent)]
    return actions


def some_app(rng):
    return viewer_actions(rng) if rng.random() < 0.6 else invented_actions(rng, rng.choice([8, 12, 25, 60]))


def noise_sessions(rng, actions, noise, events, session_length=None):
    """Uniform noise is even over the actions in some logs, and over the intents in others."""
    actions = rng.sample(actions, len(actions))
    if noise == "zipf":
        power = rng.uniform(0.9, 1.3)
        weights = [rank**-power for rank in range(1, len(actions) + 1)]
    elif rng.random() < 0.5:
        weights = [1 / sum(other.intent == action.intent for other in actions) for action in actions]
    else:
        weights = [1] * len(actions)
    session_length = session_length or min(rng.choice([15, 40, 100, 250]), max(3, events // 5))
    repeat, keeps_value, spread = rng.uniform(0.3, 0.7), rng.random() < 0.6, rng.choice([0.2, 0.5, 1])
    siblings = {
        action.intent: [other for other in actions if other.intent == action.intent] for action in actions
    }
    sessions = []
    while events > 0:
        length = min(events, rng.randint(session_length // 2 + 1, session_length * 3 // 2))
        mix = [weight * rng.gammavariate(spread, 1) for weight in weights] if noise == "mixed" else weights
        session = rng.choices(actions, cum_weights=list(accumulate(mix)), k=length)
        for at in range(1, length):
            if noise == "bursty" and rng.random() < repeat:
                session[at] = session[at - 1] if keeps_value else rng.choice(siblings[session[at - 1].intent])
        sessions.append([[action] for action in session])
        events -= length
    return sessions


def plant(rng, sessions, pieces):
    for piece in pieces:
        session = rng.choice(sessions)
        session.insert(rng.randint(0, len(session)), piece)


def pick_routine(rng, actions, length, taken):
    """Steps of different intents, with no two in a row that another routine also has in a row."""
    steps = [action for action in actions if not action.intent.startswith(NEVER_STEPS)]
    while True:
        routine = []
        while len(routine) < length:
            action = rng.choice(steps)
            if all(action.intent != other.intent for other in routine):
                routine.append(action)
        if taken.isdisjoint(pairwise(routine)):
            taken.update(pairwise(routine))
            return routine


def noise_case(rng, events, noise):
    return Case(noise_sessions(rng, some_app(rng), noise, events))


def routine_case(rng, events, noise, *, interrupted=False, slot=False):
    actions, taken, pieces, truth = some_app(rng), set(), [], []
    for _ in range(min(rng.randint(1, 3), max(1, events // 100))):
        routine = pick_routine(rng, actions, rng.randint(3, 5), taken)
        steps = [[action] for action in routine]
        repeats = 8 + (rng.randint(events // 500, events // 150) if events > 500 else 0)
        copies = [list(routine) for _ in range(repeats)]
        if slot:
            values = [[other for other in actions if other.intent == action.intent] for action in routine]
            open_steps = [at for at, choices in enumerate(values) if len(choices) >= 3]
            if not open_steps:
                return routine_case(rng, events, noise, slot=True)
            at = rng.choice(open_steps)
            choices = rng.sample(values[at], min(len(values[at]), rng.randint(3, 6)))
            for n, copy in enumerate(copies):
                copy[at] = choices[n] if n < 3 else rng.choice(choices)
            steps[at] = choices
        for copy in copies:
            for at in range(len(copy) - 1, 0, -1):
                if interrupted and rng.random() < 0.25:
                    copy.insert(at, rng.choice(actions))
        pieces += copies
        truth.append(steps)
    sessions = noise_sessions(rng, actions, noise, max(20, events - sum(map(len, pieces))))
    plant(rng, sessions, pieces)
    return Case(sessions, truth)


def conditional_case(rng, events, noise):
    """B follows four or more of five As, and a third action is a quarter of the log but follows nothing."""
    actions = some_app(rng)
    first, second, common = pick_routine(rng, actions, 3, set())
    share = rng.uniform(0.8, 0.95)
    in_noise = rng.random() < 0.5
    rest = actions if in_noise else [action for action in actions if action != first]
    sessions = noise_sessions(rng, rest, noise, events * 2 // 3)
    plant(rng, sessions, [[common] for _ in range(events // 4)])
    plant(rng, sessions, [[first] for _ in range(12 + events // 150)])
    triggers = [piece for session in sessions for piece in session if piece == [first]]
    for piece in rng.sample(triggers, round(share * len(triggers))):
        piece.append(second)
    return Case(sessions, [[[first], [second]]])


def long_case(rng, events, noise):
    actions = invented_actions(rng, rng.choice([60, 150]))
    routines = []
    for _ in range(rng.randint(1, 4)):
        length = rng.randint(10, 90)
        routines.append(rng.sample(actions, length) if rng.random() < 0.5 else rng.choices(actions, k=length))
    sessions = noise_sessions(rng, actions, noise, events)
    plant(rng, sessions, [list(routine) for routine in routines for _ in range(rng.randint(8, 25))])
    # An action done twice in a row is one step.
    return Case(sessions, [[[action] for action, _ in groupby(steps)] for steps in routines])


def everyday_case(rng, events, noise, *, shuffled=False):
    """Hundreds of actions and short sessions, in which an action often leads to one of a few others."""
    actions = invented_actions(rng, rng.choice([100, 250]))
    leads_to = {action: rng.sample(actions, 3) for action in actions}
    sessions = noise_sessions(rng, actions, noise, events, session_length=rng.choice([6, 12, 25]))
    for session in sessions:
        for before, piece in pairwise(session):
            if rng.random() < 0.3:
                piece[0] = rng.choice(leads_to[before[0]])
    for _ in range(4):
        routine = pick_routine(rng, actions, rng.randint(3, 4), set())
        plant(rng, sessions, [list(routine) for _ in range(8 + events // 400)])
    if shuffled:
        flat = [[[action] for piece in session for action in piece] for session in sessions]
        sessions = [rng.sample(session, len(session)) for session in flat]
    return Case(sessions)


def exported(rng, case):
    """The log as IFClite exports it. Some stray actions fail."""
    now, events, fails = datetime(2026, 3, 2, 8, tzinfo=UTC), [], rng.choice([0, 0.03])
    for session in case.sessions:
        now += timedelta(minutes=rng.uniform(35, max(60, 60_000 / len(case.sessions))))
        for piece in session:
            for action in piece:
                now += timedelta(seconds=rng.uniform(1, 40))
                params = dict(action.params)
                if action.intent in COUNTS:
                    params[COUNTS[action.intent]] = rng.randrange(5000)
                stamp = now.isoformat(timespec="milliseconds").replace("+00:00", "Z")
                success = len(piece) > 1 or rng.random() >= fails
                events.append(
                    {
                        "seq": len(events) + 1,
                        "ts": stamp,
                        "intent": action.intent,
                        "params": params,
                        "success": success,
                    }
                )
    return json.dumps({"version": 1, "generatedAt": events[-1]["ts"], "events": events}).encode()


FAMILIES = {
    "noise": noise_case,
    "clean": routine_case,
    "interrupted": lambda *how: routine_case(*how, interrupted=True),
    "slot": lambda *how: routine_case(*how, slot=True),
    "conditional": conditional_case,
    "long": long_case,
    "everyday": everyday_case,
    "shuffled": lambda *how: everyday_case(*how, shuffled=True),
}


def make(family, events, seed):
    """A log file and the routines planted in it."""
    rng = random.Random(f"{family} {events} {seed}")
    case = FAMILIES[family](rng, events, NOISES[seed % len(NOISES)])
    return exported(rng, case), case.routines
