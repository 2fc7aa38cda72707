"""A small task whose evaluator a test can watch and hold up, and ways to run `habitus design` on it."""

import json
import subprocess
import sys
from contextlib import contextmanager

from tests.mongod import wait_until
from tests.support import run_command

TASK = """version: 1
object: {slug: shelf, name: %s}
task: {template: custom, path: shelf}
objective: {metric: mass, direction: minimize}
constraints:
  - {metric: sag, operator: "<=", value: %s}
run: {iterations: %d, seed: 3}
"""

PROBLEM = {
    "name": "shelf",
    "baseline": {"width": 8, "depth": 8},
    "parameters_schema": {
        "type": "object",
        "properties": {name: {"type": "number", "minimum": 1, "maximum": 10} for name in ("width", "depth")},
    },
    "metrics": {"mass": "g", "sag": "mm"},
}

EVALUATE = """import os, pathlib, time

HERE = pathlib.Path(__file__).parent


def evaluate(parameters, geometry):
    with open(HERE / "calls.txt", "a") as calls:
        print(os.getpid(), parameters, file=calls)
    while (HERE / f"hold-{len((HERE / 'calls.txt').read_text().splitlines())}").exists():
        time.sleep(0.02)
    width, depth = parameters["width"], parameters["depth"]
    return {"mass": width * depth, "sag": 100 / (width * depth**3)}
"""


def write_task(folder, iterations=8, name="Shelf", sag=1, file="task.yaml", code=EVALUATE):
    (folder / "shelf").mkdir(parents=True, exist_ok=True)
    (folder / "shelf" / "task.json").write_text(json.dumps(PROBLEM))
    (folder / "shelf" / "evaluate.py").write_text(code)
    (folder / file).write_text(TASK % (json.dumps(name), sag, iterations))
    return folder / file


def calls(task):
    path = task.parent / "shelf" / "calls.txt"
    return path.read_text().splitlines() if path.exists() else []


def hold(task, call):
    """That call of the evaluator waits until the file that this returns is deleted."""
    path = task.parent / "shelf" / f"hold-{call}"
    path.touch()
    return path


def design(capsys, *arguments):
    status, output, errors = run_command(capsys, "design", *arguments)
    assert (status, errors) == (0, "")
    return output


def design_lines(capsys, *arguments):
    return [json.loads(line) for line in design(capsys, *arguments, "--json").splitlines()]


def design_json(capsys, *arguments):
    (line,) = design_lines(capsys, *arguments)
    return line


def refused(capsys, status, *arguments):
    """The message of a command that must fail."""
    given, _, errors = run_command(capsys, "design", *arguments)
    assert given == status, errors
    return errors


def history(capsys, run, *store):
    """All that a run found, without its ids and times."""
    detail = design_json(capsys, "show", run, *store)
    found = [
        [
            *(it[name] for name in ("parameters", "metrics", "origin", "usage")),
            it["lesson"] and it["lesson"]["text"],
        ]
        for it in detail["candidates"]
    ]
    return found, detail["run"]["spentUsd"]


@contextmanager
def worker(*arguments, until):
    """A real process in its own group, as a terminal's job is, once `until()` holds."""
    command = [sys.executable, "-m", "habitus", "design", *map(str, arguments)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, start_new_session=True) as process:
        try:
            wait_until(lambda: until() or process.poll() is not None)
            assert process.poll() is None, process.communicate()
            yield process
        finally:
            process.kill()


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def scripted_model(body):
    """Its answer depends on the request alone. It tests the flow of control, and nothing of quality."""
    facts = json.loads(body["messages"][-1]["content"])
    left = facts["evaluationsLeft"]
    if "latest" not in facts:
        return json.dumps({"parameters": {"width": 2 + left / 2, "depth": 5}, "rationale": "Narrower."})
    cases = [{"inputs": {"mass": mass}, "expected": mass / 1000} for mass in (1000, 500)]
    tool = {
        "name": "kilograms",
        "description": "The mass in kg.",
        "expression": "mass / 1000",
        "tests": cases,
    }
    return json.dumps({"lesson": f"Width is cheap to lose ({left}).", "nextFocus": "Depth.", "tool": tool})


def model_options(endpoint):
    return "--model", "scripted", "--model-url", endpoint.url
