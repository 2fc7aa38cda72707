import asyncio
import hashlib
import random
import socket
import string
from contextlib import closing
from datetime import UTC, datetime
from urllib.parse import quote

import pytest
from bson import ObjectId
from gridfs import GridFSBucket
from pymongo import MongoClient

from habitus import HabitusError, InputError
from habitus.adapters.mongodb import transactions
from habitus.adapters.mongodb.connection import Connection
from habitus.adapters.mongodb.store import MongoStore
from tests.mongod import Mongod
from tests.storage.contract import StoreContract, contents


@pytest.fixture
def connection(mongod):
    with closing(Connection(mongod.new_url())) as connection:
        yield connection


@pytest.fixture
async def store(connection):
    return await MongoStore.open(connection)


@pytest.fixture
def silent_host():
    """A port of our own, on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def files(connection):
    """The names in GridFS. No chunk is without its file."""
    found = list(connection.database["artifacts.files"].find())
    assert set(connection.database["artifacts.chunks"].distinct("files_id")) == {it["_id"] for it in found}
    return sorted(it["filename"] for it in found)


def digest(data):
    return hashlib.sha256(data).hexdigest()


async def refusal(url):
    with pytest.raises(HabitusError) as caught, closing(Connection(url)) as connection:
        await (await MongoStore.open(connection)).commit({"a": "1"}, {})
    return caught.value


class TestMongoStore(StoreContract):
    pass


async def test_bytes_of_any_size_are_in_gridfs_by_their_hash_and_leave_with_their_record(store, connection):
    large = random.Random(1).randbytes(17 * 2**20)
    await store.commit({"a": large}, {})
    assert (
        GridFSBucket(connection.database, "artifacts").open_download_stream_by_name(digest(large)).read()
        == large
    )
    assert (await store.read("a")).value == large
    await store.commit({"a": b"new", "b/1": b"other"}, {})
    assert not await store.commit({"c": b"refused"}, {"a": None})
    assert files(connection) == sorted([digest(b"new"), digest(b"other")])
    await store.commit({"a": None}, {}, ["b/"])
    assert files(connection) == []


async def test_a_deletion_also_drops_old_uploads_that_no_record_names(store, connection):
    bucket, database = GridFSBucket(connection.database, "artifacts"), connection.database
    abandoned, named = (ObjectId.from_datetime(datetime(2020, 1, day, tzinfo=UTC)) for day in (1, 2))
    bucket.upload_from_stream_with_id(abandoned, "abandoned", b"1")
    bucket.upload_from_stream_with_id(named, "named", b"2")
    database["records"].insert_one({"_id": "old", "file": named, "revision": "1"})
    bucket.upload_from_stream("on its way", b"3")
    await store.commit({}, {}, ["nothing/"])
    assert files(connection) == ["named", "on its way"]


async def test_a_lost_file_takes_no_other_record_with_it(store, connection):
    await store.commit({"a": b"lost", "b": "kept"}, {})
    connection.database["artifacts.chunks"].delete_many({})
    assert await contents(store) == [("a", b""), ("b", "kept")]


async def test_of_two_commits_that_each_expect_the_others_key_absent_one_fails(store):
    for a, b in ((f"a{n}", f"b{n}") for n in range(10)):
        done = await asyncio.gather(store.commit({a: "1"}, {b: None}), store.commit({b: "1"}, {a: None}))
        assert sorted(done) == [False, True]


async def test_a_commit_that_expects_the_format_does_not_pass_one_that_changes_it(store):
    for n in range(5):
        await store.commit({"format": "1"}, {}, [""])
        old = {"format": (await store.read("format")).revision}
        done = await asyncio.gather(
            store.commit({f"{n}": "old"}, old), store.commit({"format": "2"}, old, [""])
        )
        assert done[1] and await contents(store) == [("format", "2")]


async def test_a_wrong_password_is_named_and_not_shown(mongod):
    error = await refusal(f"mongodb://ada:hunter2-secret@{mongod.host}/team")
    assert f"{mongod.host}/team" in str(error) and "refused the user name or the password" in str(error)
    assert "hunter2" not in str(error)


async def test_a_plain_user_can_work_and_get_past_a_dead_workers_open_transaction(tmp_path, monkeypatch):
    """The server checks rights here, and would keep the transaction for an hour."""
    monkeypatch.setattr(transactions, "IDLE_SECONDS", 0.5)
    key, password = tmp_path / "key", "p@ss:/?#%é"
    key.write_text("onlyfortests")
    key.chmod(0o600)
    with Mongod(
        tmp_path, "--keyFile", key, "--setParameter", "transactionLifetimeLimitSeconds=3600"
    ) as server:
        server.client.admin.command("createUser", "owner", pwd="owner", roles=["root"])
        with MongoClient(f"mongodb://owner:owner@{server.host}") as owner:
            owner.team.command("createUser", "ada", pwd=password, roles=["readWrite"])
        assert "may not read and write" in str(await refusal(f"mongodb://{server.host}/team"))
        url = f"mongodb://ada:{quote(password, safe='')}@{server.host}/team?appName=Cluster0"
        with closing(Connection(url)) as dead, closing(Connection(url)) as live, MongoClient(url) as other:
            store = await MongoStore.open(live)
            await store.commit({"a": b"saved"}, {}, [""])
            left_open, unrelated = dead.client.start_session(), other.start_session()
            for session in (left_open, unrelated):
                session.start_transaction()
            other.team.notes.insert_one({}, session=unrelated)
            dead.database["records"].delete_many({}, session=left_open)
            assert await store.commit({"a": b"later"}, {"a": (await store.read("a")).revision})
            assert await contents(store) == [("a", b"later")]
            unrelated.commit_transaction()  # Another program's is left alone.


async def test_a_standalone_server_is_told_what_it_lacks(tmp_path):
    with Mongod(tmp_path, standalone=True) as server:
        assert "--replSet" in str(await refusal(server.new_url()))


async def test_no_password_is_in_the_error_however_it_is_typed(recwarn, silent_host):
    chance, host, kinds = random.Random(2), silent_host, set()
    for _ in range(60):
        password = "zqx" + "".join(chance.choices(string.punctuation + " é1", k=chance.randint(0, 2))) + "xqz"
        form = chance.choice(["ada:{0}@{1}/team?", "{1}/?tlsCertificateKeyFilePassword={0}&", "{1}/?w{0}&"])
        error = await refusal(f"mongodb://{form.format(password, host)}serverSelectionTimeoutMS=1")
        shown = str(error) + "".join(str(warning.message) for warning in recwarn)
        assert "zqx" not in shown and "xqz" not in shown
        assert ("percent-encoded" if isinstance(error, InputError) else "could not be reached") in shown
        kinds.add(type(error))
    assert len(kinds) == 2
