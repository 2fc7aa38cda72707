import argparse
import inspect

import habitus
from habitus.adapters.bridge import exposed_methods
from habitus.cli import _parser
from tests.surface.pins import assert_pinned

SERVICES = ("log", "settings", "data", "audit", "ideas", "memory", "edits")


def signature(name, function):
    yield name
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.name != "self":
            place = "by name" if parameter.kind is parameter.KEYWORD_ONLY else position
            need = "required" if parameter.default is parameter.empty else "optional"
            yield f"{name}({place}: {parameter.name}, {need})"


def python_surface():
    engine = habitus.Engine()
    yield from habitus.__all__
    yield from signature("Engine", habitus.Engine)
    yield from signature("SqliteStore", habitus.SqliteStore)
    yield from signature("Engine.idle", habitus.Engine.idle)
    yield from signature("Engine.log.record", type(engine.log).record)
    for service in SERVICES:
        for method in exposed_methods(type(getattr(engine, service))).values():
            yield from signature(f"Engine.{service}.{method.__name__}", method)
    for shape, schema in [
        ("Vocabulary", top := habitus.Vocabulary.model_json_schema()),
        *top["$defs"].items(),
    ]:
        yield from (f"vocabulary: {shape}.{key}" for key in schema["properties"])


def command_surface(command, parser):
    yield command
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, subparser in action.choices.items():
                yield from command_surface(f"{command} {name}", subparser)
        elif not isinstance(action, argparse._HelpAction):
            for name in action.option_strings or [action.metavar or action.dest]:
                yield f"{command} {name}{' (required)' if action.required else ''}"


def test_the_python_surface():
    assert_pinned("python", list(python_surface()))


def test_the_command_line_surface():
    assert_pinned("commands", list(command_surface("habitus", _parser())))
