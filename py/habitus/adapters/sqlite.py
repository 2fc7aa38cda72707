"""A store in one SQLite file."""

import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from habitus.errors import StorageError
from habitus.ports.store import Record

_UNDER = "key >= :prefix AND key < :prefix || char(1114111)"


class SqliteStore:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "habitus.sqlite"
        with self._reporting():
            folder.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(self._path, timeout=30, isolation_level=None)
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute(
                "CREATE TABLE IF NOT EXISTS records (key TEXT PRIMARY KEY, value, revision TEXT)"
            )

    async def read(self, key: str) -> Record | None:
        with self._reporting():
            row = self._db.execute("SELECT * FROM records WHERE key = ?", (key,)).fetchone()
        return Record(*row) if row else None

    async def scan(self, prefix: str) -> list[Record]:
        with self._reporting():
            rows = self._db.execute(f"SELECT * FROM records WHERE {_UNDER} ORDER BY key", {"prefix": prefix})
            return [Record(*row) for row in rows]

    async def commit(
        self,
        writes: Mapping[str, str | bytes | None],
        expect: Mapping[str, str | None],
        clear: Sequence[str] = (),
    ) -> bool:
        with self._reporting(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            for key, revision in expect.items():
                row = self._db.execute("SELECT revision FROM records WHERE key = ?", (key,)).fetchone()
                if (row[0] if row else None) != revision:
                    return False
            for prefix in clear:
                self._db.execute(f"DELETE FROM records WHERE {_UNDER}", {"prefix": prefix})
            for key, value in writes.items():
                if value is None:
                    self._db.execute("DELETE FROM records WHERE key = ?", (key,))
                else:
                    self._db.execute(
                        "REPLACE INTO records VALUES (?, ?, ?)", (key, value, os.urandom(8).hex())
                    )
        return True

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise StorageError(f"The store {self._path} cannot be used: {error}.") from None
