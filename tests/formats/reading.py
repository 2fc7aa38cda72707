"""The fixtures, and what a user can get out of a store, as plain values."""

import json
from pathlib import Path

from pydantic_core import to_jsonable_python

FORMATS = sorted(Path(__file__).parent.glob("[0-9]*"))


def read_fixture(path):
    return json.loads(path.read_bytes())


async def design_contents(design):
    details = [await design.detail(run.id) for run in await design.runs()]
    return to_jsonable_python(details, by_alias=True)


async def contents(engine):
    """All but what is mined or worded anew, which a later release may do better."""
    found = {
        "settings": await engine.settings.get(),
        "actions": json.loads(await engine.log.export())["events"],
        "dismissed": await engine.ideas.dismissed(),
        "overlay": (await engine.memory.overlay()).text,
        "history": await engine.memory.history(),
        "suggestions": (await engine.memory.review()).suggestions,
        "tools": await engine.tools.list_(),
        "edits": json.loads(await engine.edits.export_records()),
        "runs": await design_contents(engine.design),
        "audit": await engine.audit.entries(),
    }
    return to_jsonable_python(found, by_alias=True)


def as_far_as(found, expected):
    """`found` without the keys that have been added since `expected` was written."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {key: as_far_as(value, expected[key]) for key, value in found.items() if key in expected}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return [as_far_as(*pair) for pair in zip(found, expected, strict=True)]
    return found
