"""The built-in proposer: a constraint-aware optimiser for evaluations that are few and dear."""

import math
import random
from collections.abc import Callable, Iterable

from habitus.design.goal import Goal, Metrics
from habitus.design.search.archive import Archive, Search, Trial, Wanted, moved
from habitus.design.search.descent import Descent
from habitus.design.space import Point, Space
from habitus.design.variables import Choice
from habitus.ports.evaluator import Parameters

_COARSE, _FINE = 1e-3, 1e-6
_SHARE_FOR_FLIPS = 0.2
_RADIUS = 0.2
_SAMPLES = 3
_FRUITLESS_ROUNDS = 30


class Optimiser:
    """Ask it for a design, tell it the result, and repeat.

    It flips each choice alone, then descends by a trust-region method on local models of the objective
    and of each limit, after Powell's COBYLA (1994). From each local optimum it tries the neighbouring
    integers and the other choices, refitting the rest, and then starts again elsewhere. It never asks
    twice for one design.

    What it asks depends only on its arguments and on what it has been told, so a run resumes exactly by
    asking and telling again. `earlier` holds results of other runs under the same evaluator: they guide
    the search, but the best of them is measured again before it counts.
    """

    def __init__(
        self,
        space: Space,
        goal: Goal,
        *,
        evaluations: int,
        seed: int,
        normalise: Callable[[Parameters], Parameters] = lambda parameters: parameters,
        earlier: Iterable[tuple[Parameters, Metrics | None]] = (),
    ) -> None:
        self._archive = Archive(space, goal, normalise)
        self._archive.remaining = evaluations
        self._random = random.Random(seed)
        self._unconfirmed = {
            self._archive.add(*result).point: result[0] for result in earlier if space.reaches(result[0])
        }
        self._search: Search[None] | None = None
        self._wanted: Wanted | None = None
        self._tried: dict[tuple[float, ...], bool] = {}
        """For each discrete move that was tried: whether with patience."""
        self._promise: dict[tuple[float, ...], float] = {}
        self._refitted: set[Point] = set()
        """The sets of options under which the other variables have been refitted."""

    def ask(self) -> Wanted | None:
        """None once no new design can be found. Tell it the baseline first."""
        if self._unconfirmed:
            best = self._archive.best()
            if best.feasible and best.point in self._unconfirmed:
                return Wanted(self._unconfirmed[best.point], "The best design of earlier runs for this task.")
        if not self._wanted:
            self._search = self._search or self._run()
            self._wanted = next(self._search, None)
        return self._wanted

    def tell(self, parameters: Parameters, metrics: Metrics | None) -> None:
        """`metrics` is None if the evaluation failed. The design need not be the one asked for."""
        archive = self._archive
        archive.remaining -= 1
        if archive.space.reaches(parameters) or (self._wanted and self._wanted.parameters == parameters):
            remembered = archive.find(archive.space.point(parameters))
            trial = archive.add(parameters, metrics)
            if (
                remembered
                and self._unconfirmed.pop(remembered.point, None)
                and not self._agree(remembered, trial)
            ):
                # The evaluator depends on something that its digest does not cover.
                archive.forget(self._unconfirmed)
                self._unconfirmed, self._search = {}, None
        if self._wanted and self._wanted.parameters != parameters:
            self._search = None
        self._wanted = None

    def _agree(self, a: Trial, b: Trial) -> bool:
        return bool(a.metrics) == bool(b.metrics) and all(
            math.isclose(a.metrics.get(name, 0), b.metrics.get(name, 0), rel_tol=1e-3, abs_tol=1e-9)
            for name in self._archive.goal.metrics
        )

    def _run(self) -> Search[None]:
        archive = self._archive
        fruitless = rounds = 0
        settled: Trial | None = None
        if len(archive.trials) == 1 and archive.measured():
            yield from self._flip_choices(archive.best())
        while fruitless < _FRUITLESS_ROUNDS:
            before = archive.remaining
            best = archive.best()
            if not best.metrics:
                yield from archive.measure(
                    self._scattered(best.point, rounds), "Looks for a design that works."
                )
            elif best is not settled:
                yield from self._settle(best)
                settled = archive.best()
            else:
                yield from self._refit_other_options(best)
                if archive.best() is best:
                    yield from self._restart(best, rounds)
                if archive.best() is best:
                    yield from self._try_neighbours(best, patient=True, most=3)
            rounds += 1
            fruitless = fruitless + 1 if archive.remaining == before else 0

    def _flip_choices(self, best: Trial) -> Search[Trial]:
        """Tries each other option at one evaluation apiece, and keeps those that win as they are.

        It comes first because a part that is switched off takes its sizes out of the search.
        """
        archive = self._archive
        variables = archive.space.variables
        reserve = archive.remaining * (1 - _SHARE_FOR_FLIPS)
        flips = [
            (axis, to) for axis in archive.choices for to in variables[axis].neighbours(best.point[axis])
        ]
        self._random.shuffle(flips)
        while flips:
            start, blocked = best, []
            for axis, to in flips:
                if archive.remaining <= reserve:
                    return best
                reason = f"Tries {variables[axis].name} = {variables[axis].value(to)} alone."
                trial = yield from archive.measure(moved(best.point, axis, to), reason)
                if trial.cost < best.cost and not trial.feasible:
                    blocked.append((axis, to))
                best = archive.best([best, trial])
            # A saving that broke a limit may not do so after the other flips.
            flips = blocked if best is not start else []
        return best

    def _settle(self, start: Trial) -> Search[None]:
        """Descends roughly, improves the discrete variables, and only then spends on the last digits."""
        archive = self._archive
        descent = Descent(archive, start, _RADIUS * self._random.uniform(0.85, 1.15))
        yield from descent.run(_COARSE)
        while True:
            best = archive.best()
            yield from self._try_neighbours(best, patient=False)
            if archive.best() is best:
                break
            descent = Descent(archive, archive.best(), _RADIUS / 2)
            yield from descent.run(_COARSE)
        descent.radius = max(descent.radius, 0.01)
        yield from descent.run(_FINE)

    def _try_neighbours(self, best: Trial, patient: bool, most: int | None = None) -> Search[None]:
        """Makes one discrete move at a time and refits the rest, until one of them wins."""
        archive = self._archive
        variables = archive.space.variables
        moves = []
        for axis, variable in enumerate(variables):
            for to in variable.neighbours(best.point[axis]):
                point = archive.settle(moved(best.point, axis, to))
                key = (axis, *(x for x, each in zip(point, variables, strict=True) if each.discrete))
                if point[axis] != best.point[axis] and self._tried.get(key, -1) < patient:
                    moves.append((axis, point, key))
        self._random.shuffle(moves)
        moves.sort(key=lambda move: self._promise.get(move[2], 0))
        if not patient:
            moves.sort(key=lambda move: move[0] not in archive.choices)
        for axis, point, key in moves[:most]:
            self._tried[key] = patient
            variable = variables[axis]
            reason = f"Tries {variable.name} = {variable.value(point[axis])}, and will refit the rest."
            start = yield from archive.measure(point, reason)
            if not start.metrics and patient:
                start = yield from archive.measure(
                    moved(self._scattered(point, 0), axis, point[axis]), reason
                )
            self._promise[key] = start.cost
            if start.metrics:
                self._refitted.add(archive.options(start))
                descent = Descent(archive, start, _RADIUS, pinned=[axis])
                yield from descent.run(_COARSE, best, patient)
                self._promise[key] = descent.promise
            if archive.best() is not best:
                return

    def _refit_other_options(self, best: Trial) -> Search[None]:
        """Descends under options that looked better but broke a limit, and that no descent has had yet.

        They may be several moves from the best, as when one material pays only with another.
        """
        archive = self._archive
        self._refitted.add(archive.options(best))
        starts = [
            trial
            for trial in archive.measured()
            if (trial.cost < best.cost or not best.feasible) and archive.options(trial) not in self._refitted
        ]
        if starts:
            start = archive.best(starts)
            self._refitted.add(archive.options(start))
            yield from Descent(archive, start, _RADIUS).run(_COARSE, best, patient=True)

    def _restart(self, best: Trial, round_: int) -> Search[None]:
        archive = self._archive
        starts = []
        for _ in range(_SAMPLES):
            point = self._scattered(best.point, 10 if round_ % 2 else 2)
            starts.append((yield from archive.measure(point, "Looks elsewhere for a better local optimum.")))
        start = archive.best(starts)
        if start.metrics:
            start = yield from self._flip_choices(start)
            while True:
                end = yield from Descent(archive, start, _RADIUS).run(_COARSE, best, patient=True)
                start = yield from self._flip_choices(end)
                if start is end:
                    break

    def _scattered(self, around: Point, boldness: int) -> Point:
        """A random point: near `around` at first, and anywhere from a boldness of 5."""
        spread = 0.1 * (1 + boldness)
        point = []
        for variable, here in zip(self._archive.space.variables, around, strict=True):
            if isinstance(variable, Choice):
                changed = self._random.random() < 1.5 * spread
                point.append(int(self._random.random() * len(variable.options)) if changed else here)
            elif boldness >= 5:
                point.append(self._random.random())
            else:
                point.append(self._random.uniform(max(here - 1.5 * spread, 0), min(here + 1.5 * spread, 1)))
        return tuple(point)
