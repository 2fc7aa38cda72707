"""Reads the stored log. It parses a chunk again only when that has changed."""

from collections.abc import Iterator
from typing import NamedTuple

from habitus.log.actions import Action, History, Kind
from habitus.log.chunks import CHUNK_PREFIX, HEAD_KEY, Chunk, Head, Outline
from habitus.log.clock import Clock
from habitus.settings import Settings
from habitus.storage.database import Transaction
from habitus.values import DAY
from habitus.vocabulary import Text


class _Columns(NamedTuple):
    kind: list[int]
    at: list[int]
    failed: list[int]
    earliest: int


async def read_actions(tx: Transaction, since: int) -> Iterator[Action]:
    chunks = await tx.all(CHUNK_PREFIX, Chunk)
    return (action for chunk in chunks for action in chunk.actions() if action.at >= since)


async def window_start(tx: Transaction, settings: Settings, now: int) -> int:
    head = await tx.get(HEAD_KEY, Head)
    clock = head.clock.observe(now) if head else Clock(trusted=now)
    return clock.hide_before(now, settings.max_age_days * DAY)


class HistoryReader:
    """A kind keeps its number from one read to the next, so that the miner can build on its last run."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[str, tuple[tuple[str, Text], ...]], int] = {}
        self._parsed: dict[tuple[str, str], _Columns] = {}

    async def read(self, tx: Transaction, since: int) -> History:
        parsed = {}
        records = await tx.scan(CHUNK_PREFIX)
        if not any((record.key, record.revision) in self._parsed for record in records):
            self._numbers = {}  # Nothing is left of the log that they came from.
        for record in records:
            columns = self._parsed.get((record.key, record.revision))
            if columns is None and (chunk := tx.parse(record, Outline)):
                columns = self._columns(chunk)
            if columns:
                parsed[record.key, record.revision] = columns
        self._parsed = parsed
        history = History([Kind(*kind) for kind in self._numbers])
        for columns in parsed.values():
            kept = columns if columns.earliest >= since else _without_older(columns, since)
            history.failed.update(len(history.at) + index for index in kept.failed)
            history.kind.extend(kept.kind)
            history.at.extend(kept.at)
        return history

    def _columns(self, chunk: Outline) -> _Columns:
        numbers = [self._numbers.setdefault(kind, len(self._numbers)) for kind in chunk.kinds]
        return _Columns([numbers[kind] for kind in chunk.kind], chunk.at, chunk.failed, min(chunk.at))


def _without_older(columns: _Columns, since: int) -> _Columns:
    kept = [index for index, at in enumerate(columns.at) if at >= since]
    failed = set(columns.failed)
    return _Columns(
        [columns.kind[index] for index in kept],
        [columns.at[index] for index in kept],
        [position for position, index in enumerate(kept) if index in failed],
        since,
    )
