import hashlib
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from habitus import Engine, HabitusError, SqliteStore
from tests.storage.contract import StoreContract, contents

SOLID = b"ISO-10303-21; a solid"
DIGEST = hashlib.sha256(SOLID).hexdigest()
KEY = f"design/artifacts/{DIGEST}"


@pytest.fixture
def store(tmp_path):
    with SqliteStore(tmp_path) as store:
        yield store


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


class TestSqliteStore(StoreContract):
    pass


async def test_an_artifact_is_one_file_named_by_its_hash_for_as_long_as_a_record_has_it(store, tmp_path):
    await store.commit({KEY: SOLID, "design/artifacts/twin": SOLID}, {})
    assert [(path.name, path.read_bytes()) for path in (tmp_path / "artifacts").iterdir()] == [
        (DIGEST, SOLID)
    ]
    assert on_disk(tmp_path).count(SOLID) == 1
    (tmp_path / "artifacts" / "notes.txt").write_text("the user's own")
    await store.commit({"design/artifacts/twin": None}, {})
    assert await contents(store) == [(KEY, SOLID)]
    await store.commit({KEY: None}, {})
    assert [path.name for path in (tmp_path / "artifacts").iterdir()] == ["notes.txt"]


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"cut")])
async def test_a_damaged_artifact_is_reported_alone_and_mended_by_writing_it_again(store, tmp_path, damage):
    await store.commit({KEY: SOLID, "other": "kept"}, {})
    damage(tmp_path / "artifacts" / DIGEST)
    with pytest.raises(HabitusError, match="damaged"):
        await Engine(store).design.artifact(DIGEST)
    assert ("other", "kept") in await contents(store)
    await store.commit({KEY: SOLID}, {})
    assert await Engine(store).design.artifact(DIGEST) == SOLID


async def test_a_commit_that_cannot_write_its_artifact_changes_nothing(store, tmp_path):
    (tmp_path / "artifacts").write_text("in the way")
    with pytest.raises(HabitusError, match="cannot be used"):
        await store.commit({"a": "1", KEY: SOLID}, {})
    assert await contents(store) == []


async def test_a_library_keeps_its_data_and_deleting_everything_leaves_no_trace(tmp_path):
    with SqliteStore(str(tmp_path)) as store:
        await Engine(store).log.record("lens.apply", {"id": "fire-rating"})
        await store.commit({KEY: SOLID}, {})
    (tmp_path / "archive.git").mkdir()
    assert b"fire-rating" in on_disk(tmp_path)
    with SqliteStore(tmp_path) as store:
        engine = Engine(store)
        assert "fire-rating" in await engine.log.export()
        backup = await engine.data.backup()
        await engine.data.delete_everything()
        assert not any(trace in on_disk(tmp_path) for trace in (b"fire-rating", SOLID))
        assert not (tmp_path / "archive.git").exists()
        await engine.data.restore(backup)
        assert await engine.design.artifact(DIGEST) == SOLID


COUNT = """
import asyncio, sys, habitus
assert "sqlite3" not in sys.modules

async def count(store):
    for _ in range(40):
        while True:
            found = await store.read("n")
            count = int(found.value) if found else 0
            if await store.commit({"n": str(count + 1)}, {"n": found and found.revision}):
                break

print(flush=True)
input()
asyncio.run(count(habitus.SqliteStore(sys.argv[1])))
"""


async def test_processes_that_make_and_change_one_store_at_once_lose_nothing(tmp_path):
    command, pipe = [sys.executable, "-c", COUNT, tmp_path / "new"], subprocess.PIPE
    processes = [subprocess.Popen(command, stdin=pipe, stdout=pipe) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda process: process.communicate(b"\n"), processes))
    with SqliteStore(tmp_path / "new") as store:
        assert await contents(store) == [("n", "120")]


def test_what_is_not_a_store_is_named_and_left_alone(tmp_path):
    (tmp_path / "habitus.sqlite").write_text("someone's notes " * 100)
    with pytest.raises(HabitusError, match="not a database"):
        SqliteStore(tmp_path)
    with pytest.raises(HabitusError, match="A store is a folder"):
        SqliteStore(tmp_path / "habitus.sqlite")
    assert on_disk(tmp_path) == b"someone's notes " * 100


async def test_a_folder_as_the_first_release_wrote_it_opens(tmp_path):
    with closing(sqlite3.connect(tmp_path / "habitus.sqlite")) as db, db:
        db.execute("CREATE TABLE records (key TEXT PRIMARY KEY, value, file TEXT, revision TEXT NOT NULL)")
        rows = [("bytes", b"\0", None, "1"), (KEY, None, DIGEST, "2"), ("format", "1", None, "3")]
        db.executemany("INSERT INTO records VALUES (?, ?, ?, ?)", rows)
    (tmp_path / "artifacts").mkdir()
    (tmp_path / "artifacts" / DIGEST).write_bytes(SOLID)
    with SqliteStore(tmp_path) as store:
        assert await contents(store) == [("bytes", b"\0"), (KEY, SOLID), ("format", "1")]
