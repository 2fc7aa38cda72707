"""Short ways to write a template's JSON Schema and limits."""

from typing import Any

from habitus.ports.evaluator import Constraint

Schema = dict[str, Any]


def number(minimum: float, maximum: float, description: str) -> Schema:
    return {"type": "number", "minimum": minimum, "maximum": maximum, "description": description}


def record(**properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def at_most(metric: str, value: float) -> Constraint:
    return Constraint(metric=metric, operator="<=", value=value)


def at_least(metric: str, value: float) -> Constraint:
    return Constraint(metric=metric, operator=">=", value=value)
