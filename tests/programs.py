"""Runs other programs."""

import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parent.parent


def run(program, *arguments, cwd=ROOT, env=None):
    """The output of a program that must succeed."""
    command = [shutil.which(program) or program, *arguments]
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def npx(*arguments, cwd=ROOT):
    return run("npx", "--no", "--", *arguments, cwd=cwd)
