"""Measures `habitus mine` on a log and on one ten times as long."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from evals.ideas.exports import export_of
from evals.ideas.logs import Scene, clean

# A child starts with its parent's peak memory, so a small process stands between.
MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)"""


class Cost(NamedTuple):
    seconds: float
    """Of CPU time."""
    mebibytes: float


def cost_of_mining(size: int) -> Cost:
    with TemporaryDirectory() as folder:
        path = Path(folder, "log.json")
        path.write_text(export_of(clean(Scene(1, size, "office", "zipf")).actions()), encoding="utf-8")
        command = [sys.executable, "-c", MEASURE, sys.executable, "-m", "habitus", "mine", "--json", path]
        seconds, peak = map(float, subprocess.run(command, check=True, capture_output=True).stdout.split())
    return Cost(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))
