"""Asks both stand-ins many variations of an extension's calls, to see whether a method works as before."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Any

from habitus.tools.repair.bench import Bench, Choice
from habitus.tools.repair.layouts import Params
from habitus.tools.repair.probes import script_of, site_calls
from habitus.tools.repair.trials import Trial, finished, on_variant, run_trials
from habitus.tools.repair.values import as_source, is_number, is_telling

_MAX_SEEDS = 6
_MAX_CALLS = 80
_PATH = "sweep.js"


async def works_as_before(bench: Bench, chosen: Choice, method: str, grants: Sequence[str]) -> bool:
    """No variation tells the two apart, and their results or effects show that the stand-ins do the work."""
    upgrade, replacement = bench.upgrade, chosen[method]
    seen = bench.calls("test", "extra", "probe", "guess")
    sites = list(site_calls(bench.own_usages, upgrade.drift.old, seen, method))
    seeds = _distinct([call.args for call in seen if call.method == method and call.error is None])
    results: list[Any] = []
    is_observed = False
    for fixture in bench.probed_fixtures:
        for trial in (plain := Trial("probe", "sweep", _PATH, fixture), on_variant(plain)):
            kin = _Kin([upgrade.old.fixtures[trial.fixture], *(call.result for call in seen[:_MAX_CALLS])])
            varied = _in_turn([kin.of_call(seed, replacement.layout.old) for seed in seeds[:_MAX_SEEDS]])
            tuples = _distinct([*seeds[:_MAX_SEEDS], *islice(varied, 4 * _MAX_CALLS)])[:_MAX_CALLS]
            source = script_of((method, args) for args in [*sites, *map(_spelled, tuples)])
            [(_, old)] = await run_trials(upgrade.sandbox, [trial], {_PATH: source}, grants, upgrade.old)
            source = script_of(
                (replacement.new, _spelled(replacement.layout.apply(c.args))) for c in old.calls
            )
            [(_, new)] = await run_trials(upgrade.sandbox, [trial], {_PATH: source}, grants, upgrade.new)
            if not (finished(old) and finished(new)) or bench.judge(chosen).divergence(trial, old, new):
                return False
            results += [call.result for call in old.calls if call.error is None]
            if trial is plain:
                effects = await upgrade.effects(chosen, fixture, old.calls)
                if effects.differ:
                    return False
                is_observed |= effects.observed
    return is_observed or _vary(results, seeds)


def _vary(results: list[Any], seeds: list[list[Any]]) -> bool:
    """A stand-in that gives one answer to every argument may only be a stub."""
    return any(map(is_telling, results)) and (len(_distinct(results)) > 1 or seeds == [[]])


class _Kin:
    """Values that could stand in a value's place: those that the data holds under the same key."""

    def __init__(self, data: Any) -> None:
        self._by_key: dict[str, dict[str, Any]] = {}
        self._collect(data, "", 0)

    def _collect(self, value: Any, key: str, depth: int) -> None:
        if isinstance(value, list):
            for each in value:
                self._collect(each, key, depth)
            return
        # Records are kin if they have the same fields.
        self._by_key.setdefault(str(list(value)) if isinstance(value, dict) else key, {})[_text(value)] = (
            value
        )
        for name, each in value.items() if isinstance(value, dict) else ():
            self._by_key.setdefault(f"keys at depth {depth}", {})[_text(name)] = name
            self._collect(each, name, depth + 1)

    def of_call(self, args: list[Any], params: Params) -> Iterator[list[Any]]:
        """An argument that is not in the data, as the id of something just made, goes by its parameter."""
        named = [
            iter([[*args[:at], each, *args[at + 1 :]] for each in self._by_key.get(name, {}).values()])
            for at, name in enumerate(params[: len(args)])
            if isinstance(name, str) and not isinstance(args[at], list | dict)
        ]
        return _in_turn([self._nearby(args), *named])

    def _variations(self, value: Any) -> Iterator[Any]:
        """A list or an object varies in one place at a time."""
        text = _text(value)
        groups = [iter(group.values()) for group in self._by_key.values() if text in group]
        kin = (each for each in _in_turn(groups) if type(each) is type(value) or is_number(each))
        return _in_turn([self._nearby(value), kin])

    def _nearby(self, value: Any) -> Iterator[Any]:
        if isinstance(value, list):
            yield from _in_turn([self._at(value, index) for index in range(min(len(value), _MAX_SEEDS))])
        elif isinstance(value, dict) and "$" not in value:
            yield from _in_turn([self._at(value, key) for key in value])
        elif isinstance(value, bool):
            yield not value
        elif is_number(value):
            yield from (value + 1, value * 2, 0, 1)
        elif isinstance(value, str):
            yield from (value.swapcase(), value[1:-1])

    def _at(self, whole: Any, place: Any) -> Iterator[Any]:
        for each in self._variations(whole[place]):
            varied = whole.copy()
            varied[place] = each
            yield varied


def _in_turn(sources: Sequence[Iterator[Any]]) -> Iterator[Any]:
    return (each for each in chain.from_iterable(zip_longest(*sources)) if each is not None)


def _text(value: Any) -> str:
    return json.dumps(value, sort_keys=True)


def _distinct(values: list[Any]) -> list[Any]:
    return list({_text(each): each for each in values}.values())


def _spelled(args: list[Any]) -> list[str]:
    return list(map(as_source, args))
