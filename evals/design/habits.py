"""Known problems again, as evaluators with other habits of reporting would give them."""

from evals.design.engineering import ENGINEERING
from evals.design.targets import PRESSURE_VESSEL, WELDED_BEAM
from evals.design.tuning import TUNING

_KNOWN = {benchmark.name: benchmark for benchmark in (*TUNING, *ENGINEERING)}


def _retold(benchmark, habit, formulas):
    return benchmark._replace(name=f"{benchmark.name}, {habit}", formulas=formulas, fails=lambda *_: False)


def with_a_penalty(benchmark, is_invalid):
    def formulas(*variables):
        if is_invalid(*variables):
            return 1e9, [(1e9, *limit[1:]) for limit in benchmark.formulas(*benchmark.start)[1]]
        return benchmark.formulas(*variables)

    return _retold(benchmark, "1e9 if invalid", formulas)


def with_a_flag(benchmark, is_invalid):
    def formulas(*variables):
        objective, limits = benchmark.formulas(*variables)
        return objective, [*limits, (float(not is_invalid(*variables)), ">=", 1)]

    return _retold(benchmark, "a flag if valid", formulas)


def as_violations(benchmark):
    def formulas(*variables):
        objective, limits = benchmark.formulas(*variables)
        excesses = [value - bound if operator == "<=" else bound - value for value, operator, bound in limits]
        return objective, [(max(0, excess), "<=", 0) for excess in excesses]

    return _retold(benchmark, "violations only", formulas)


def _is_slender(h, _, t, b):
    return h > 1.2 * b or t > 45 * b


HABITS = [
    with_a_penalty(WELDED_BEAM, _is_slender),
    with_a_penalty(_KNOWN["thrust bearing"], _KNOWN["thrust bearing"].fails),
    with_a_flag(WELDED_BEAM, _is_slender),
    with_a_flag(PRESSURE_VESSEL, lambda shell, _, radius, length: shell < 0.015 * radius),
    *map(as_violations, (WELDED_BEAM, PRESSURE_VESSEL, _KNOWN["spring"], _KNOWN["speed reducer"])),
]
