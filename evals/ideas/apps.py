"""The apps that the generated logs come from: the steps that each offers."""

from random import Random

from habitus.log.actions import Kind

NOT_STEPS = [Kind("selection.change"), Kind("view.change", (("mode", "2d"),))]


def is_step(intent: str) -> bool:
    return intent not in ("selection.change", "view.change")


def ifclite(random: Random) -> list[Kind]:
    """Few intents, so routines and noise have many steps in common."""
    values = {
        ("model.load", "schema"): 2,
        ("query.run", "type"): random.randint(3, 8),
        ("lens.apply", "id"): random.randint(3, 6),
        ("export.run", "format"): random.randint(3, 5),
        ("script.execute", "templateId"): random.randint(2, 5),
        ("ids.validate", "id"): 2,
    }
    kinds = [
        Kind(intent, ((name, f"v{n}"),)) for (intent, name), count in values.items() for n in range(count)
    ]
    return [*kinds, Kind("lens.clear"), Kind("section.apply")]


def small(random: Random) -> list[Kind]:
    """A dozen steps, so that chance makes every short routine many times over."""
    kinds = [Kind(f"plain.p{n}") for n in range(random.randint(4, 6))]
    return kinds + [Kind(f"choose.c{n}", (("id", f"v{v}"),)) for n in range(3) for v in range(2 + n % 2)]


def plain(random: Random) -> list[Kind]:
    """No parameters."""
    return [Kind(f"command.c{n}") for n in range(random.randint(14, 60))]


def office(random: Random) -> list[Kind]:
    """Intents with no parameter, with up to 20 values of one, and with two."""
    kinds = [Kind(f"plain.p{n}") for n in range(random.randint(4, 12))]
    for n in range(random.randint(5, 10)):
        kinds += [
            Kind(f"choose.c{n}", (("id", f"v{v}"),)) for v in range(random.choice([2, 3, 4, 6, 10, 20]))
        ]
    return kinds + [Kind("cell.copy", (("column", column), ("sheet", s))) for column in "ABC" for s in "xy"]


def suite(random: Random) -> list[Kind]:
    """Hundreds of commands, most under a few intents, as in a CAD program."""
    intents = ["tool.select", "command.run", "menu.choose"]
    kinds = [Kind(random.choice(intents), (("id", f"v{n}"),)) for n in range(random.randint(150, 400))]
    return kinds + [Kind(f"plain.p{n}") for n in range(40)]


APPS = {app.__name__: app for app in (ifclite, small, plain, office, suite)}
