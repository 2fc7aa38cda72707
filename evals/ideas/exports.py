"""A generated log as a host would hand it over: a vocabulary, and events in IFClite's format."""

import json

from evals.ideas.apps import is_step
from habitus.log.actions import Action


def vocabulary_of(actions: list[Action]) -> dict:
    intents: dict[str, dict] = {}
    for intent, params in dict.fromkeys(action.kind for action in actions):
        declared = intents.setdefault(intent, {"wording": intent, "step": is_step(intent), "params": {}})
        declared["params"] |= {name: {"kind": "label"} for name, _ in params}
    return {"intents": intents}


def export_of(actions: list[Action]) -> str:
    events = [action._replace(seq=seq).exported() for seq, action in enumerate(actions, 1)]
    return json.dumps({"version": 1, "events": events})
