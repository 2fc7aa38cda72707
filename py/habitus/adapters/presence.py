"""Tells whether a worker on this machine still lives, by a lock that the system drops when it dies.

A process id would not do: it is reused, and it outlasts the process until someone reaps it.
The lock is SQLite's, which works the same on every system.
"""

import platform
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

_NAME = "habitus-worker.lock"


@contextmanager
def presence() -> Iterator[str]:
    """An id that is alive until the block or the process ends."""
    with TemporaryDirectory(prefix="habitus-") as folder:
        path = Path(folder, _NAME)
        with closing(sqlite3.connect(path)) as lock:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
            yield f"{platform.node()} {path}"


def is_alive(worker: str) -> bool | None:
    """None if the worker is elsewhere, or another user's."""
    machine, _, location = worker.partition(" ")
    path = Path(location)
    if machine != platform.node() or path.name != _NAME or not path.is_absolute():
        return None
    try:
        path.stat()
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=0)) as lock:
            lock.execute("PRAGMA schema_version")
    except FileNotFoundError:
        return False
    except sqlite3.Error as error:
        return True if error.sqlite_errorcode == sqlite3.SQLITE_BUSY else None
    except OSError:
        return None
    return False
