"""`habitus design`."""

import argparse
import asyncio
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from habitus.cli.console import Commands, at_least, naming, say, say_json

if TYPE_CHECKING:
    from habitus.adapters.task_files import TaskFiles
    from habitus.design.records import RunDetail
    from habitus.ports.store import Store


def register(commands: Commands) -> None:
    design = commands.add_parser("design", help="improve a design against an independent evaluator")
    actions = design.add_subparsers(title="commands", metavar="COMMAND", required=True)
    parser = actions.add_parser("run", help="run tasks, or resume their unfinished runs")
    parser.add_argument("tasks", nargs="+", type=Path, metavar="TASK", help="a YAML task")
    parser.add_argument("--store", type=Path, default=Path(".habitus"), help="a folder (default: .habitus)")
    parser.add_argument(
        "--time-limit",
        type=at_least(1),
        default=60,
        metavar="SECONDS",
        help="for one call of a task's evaluate.py (default: 60)",
    )
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each task")
    parser.set_defaults(run=lambda arguments: asyncio.run(_run(arguments)))


async def _run(arguments: argparse.Namespace) -> None:
    from habitus.adapters.sqlite import SqliteStore
    from habitus.adapters.task_files import load_task
    from habitus.engine import Engine

    tasks = []
    for path in arguments.tasks:  # All are checked before the first takes its time.
        with naming(path):
            task = load_task(path)
            await Engine().design.check(task.text, task.files)
        tasks.append((path, task))
    with closing(SqliteStore(arguments.store)) as store:
        for path, task in tasks:
            with naming(path):
                detail = await _run_task(store, task, arguments)
            if arguments.json:
                say_json(_summary(detail))
            else:
                _report(detail)


async def _run_task(store: "Store", task: "TaskFiles", arguments: argparse.Namespace) -> "RunDetail":
    from habitus.adapters.design_host import design_host
    from habitus.engine import Engine

    async with design_host(task.folder, arguments.time_limit) as host:
        design = Engine(store, host=host).design
        run = await design.create(task.text, task.files)
        if not arguments.json:
            say(f"{run.task.object.name}: {'resuming' if run.evaluations else 'starting'} run {run.id}")
        await design.resume(run.id)
        return await design.detail(run.id)


def _summary(detail: "RunDetail") -> dict[str, Any]:
    best = next((each for each in detail.candidates if each.id == detail.run.best_id), None)
    return {
        "run": detail.run.id,
        "evaluations": detail.run.evaluations,
        "best": best and {"id": best.id, "parameters": best.parameters, "metrics": best.metrics},
    }


def _report(detail: "RunDetail") -> None:
    summary, baseline = _summary(detail), detail.candidates[0]
    say(f"{detail.run.evaluations} evaluations. {detail.run.reason}")
    if not summary["best"]:
        last = detail.candidates[-1]
        say(f"No candidate was feasible. The last: {last.failure or '; '.join(last.violations)}")
        return
    say(f"Baseline → best ({summary['best']['id']}); every metric is an estimate:")
    for name, value in summary["best"]["parameters"].items():
        say(f"  {name}: {baseline.parameters[name]} → {value}")
    for name, value in summary["best"]["metrics"].items():
        before = f"{baseline.metrics[name]:.6g}" if name in baseline.metrics else "failed"
        say(f"  {name}: {before} → {value:.6g} {detail.run.problem.metrics.get(name, '')}".rstrip())
