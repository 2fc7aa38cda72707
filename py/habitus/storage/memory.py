"""A store that lasts as long as the process."""

from collections.abc import Mapping, Sequence
from os import urandom

from habitus.ports.store import Record


class MemoryStore:
    def __init__(self) -> None:
        self._records: dict[str, Record] = {}

    async def read(self, key: str) -> Record | None:
        return self._records.get(key)

    async def scan(self, prefix: str) -> list[Record]:
        return [self._records[key] for key in sorted(self._records) if key.startswith(prefix)]

    async def commit(
        self,
        writes: Mapping[str, str | bytes | None],
        expect: Mapping[str, str | None],
        clear: Sequence[str] = (),
    ) -> bool:
        for key, revision in expect.items():
            record = self._records.get(key)
            if (record.revision if record else None) != revision:
                return False
        for key in [key for key in self._records if key.startswith(tuple(clear))]:
            del self._records[key]
        for key, value in writes.items():
            if value is None:
                self._records.pop(key, None)
            else:
                self._records[key] = Record(key, value, urandom(8).hex())
        return True
