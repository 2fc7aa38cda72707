"""The process in which a task's evaluate.py runs. It reads requests and writes answers, a JSON line each.

It is started as a script and imports nothing of Habitus, so that it starts quickly.
The design page calls `answerer` in a sealed worker.
"""

import inspect
import json
import math
import os
import queue
import signal
import sys
import threading
import traceback
import types
from collections.abc import Callable
from typing import Any, TextIO


def main(folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, and is no candidate's failure.
    requests, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # What the evaluator prints must not mix with the answers.
    lines: queue.Queue[str] = queue.Queue()
    threading.Thread(target=_listen, args=(requests, lines), daemon=True).start()
    respond = answerer(folder)
    while True:
        print(respond(lines.get()), file=answers, flush=True)


def answerer(folder: str) -> Callable[[str], str]:
    """Gives the function from a request to its answer. The first request loads the task's code."""
    sys.path.insert(0, folder)
    os.chdir(folder)  # So that a run finds its data files wherever it is resumed from.
    path = os.path.join(folder, "evaluate.py")
    evaluate = None

    def respond(line: str) -> str:
        nonlocal evaluate
        request = json.loads(line)
        answer: dict[str, Any]
        try:
            evaluate = evaluate or _load(path, request["source"])
            answer = {"metrics": _numbers(evaluate(request["parameters"], request["geometry"]))}
        except BaseException as error:
            answer = {"failure" if evaluate else "broken": _describe(error, path)}
        sys.stdout.flush()
        return json.dumps(answer)

    return respond


def _listen(requests: TextIO, lines: "queue.Queue[str]") -> None:
    for line in requests:
        lines.put(line)
    # The parent is gone, perhaps killed, and an evaluation or a solver that it started may never end.
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


def _load(path: str, source: str) -> Callable[[Any, Any], Any]:
    module = sys.modules["evaluate"] = types.ModuleType("evaluate")
    module.__file__ = path
    exec(compile(source, path, "exec"), module.__dict__)
    function: Callable[[Any, Any], Any] | None = getattr(module, "evaluate", None)
    if not (callable(function) and _takes_two(function)):
        raise LookupError("it defines no function evaluate(parameters, geometry)")
    return function


def _takes_two(function: Callable[..., Any]) -> bool:
    try:
        inspect.signature(function).bind(None, None)
    except TypeError:
        return False
    except ValueError:  # A compiled function need not tell.
        pass
    return True


def _numbers(result: Any) -> dict[str, float]:
    """NumPy's numbers and decimals count. Text, lists and numbers that are not finite do not."""
    if not hasattr(result, "items"):
        raise TypeError(f"evaluate() returned {type(result).__name__}, not a dictionary of metrics")
    numbers = {}
    for name, value in result.items():
        try:
            if math.isfinite(value):
                numbers[str(name)] = float(value)
        except (TypeError, ValueError, OverflowError):
            continue
    return numbers


def _describe(error: BaseException, path: str) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    return f"{type(error).__name__}: {error}" + (f" (evaluate.py, line {lines[-1]})" if lines else "")


if __name__ == "__main__":
    main(sys.argv[1])
