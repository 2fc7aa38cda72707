"""What every store must do. An adapter's test class inherits this, and gives an empty `store` fixture."""

import asyncio

from habitus.storage.database import Database


async def contents(store, prefix=""):
    return [(record.key, record.value) for record in await store.scan(prefix)]


class StoreContract:
    async def test_text_and_bytes_come_back_as_they_went_in(self, store):
        values = {"bytes": bytes(range(256)), "empty": "", "no-bytes": b"", "text": "Größe 日本語 🙂\r\n\0"}
        assert await store.commit(values, {})
        assert {key: (await store.read(key)).value for key in values} == values
        assert await store.read("absent") is None

    async def test_a_scan_takes_its_prefix_literally_and_keeps_key_order(self, store):
        keys = ["a/2", "a/10", "a/B", "a/a", "a/é", "a0", "A/1", "a_1", "a%1", "a.1", "ab1"]
        await store.commit(dict.fromkeys(keys, "x"), {})
        for prefix in ("", "a/", "a_", "a%", "a.", "A", "z"):
            assert [key for key, _ in await contents(store, prefix)] == sorted(
                key for key in keys if key.startswith(prefix)
            )

    async def test_a_commit_on_a_stale_revision_changes_nothing(self, store):
        await store.commit({"a": "1", "b": "1"}, {})
        revision = (await store.read("a")).revision
        assert await store.commit({"a": "2"}, {"a": revision, "c": None})
        for stale in ({"a": revision}, {"a": None}, {"c": revision}):
            assert not await store.commit({"a": "3", "c": "3"}, stale, ["b"])
        assert await contents(store) == [("a", "2"), ("b", "1")]

    async def test_a_revision_never_returns(self, store):
        revisions = set()
        for _ in range(3):
            await store.commit({"a": "same"}, {})
            revisions.add((await store.read("a")).revision)
            await store.commit({"a": None}, {})
        assert len(revisions) == 3
        assert await contents(store) == []

    async def test_clearing_comes_before_writing(self, store):
        await store.commit({"a/1": "old", "a/2": b"old", "b": "kept"}, {})
        await store.commit({"a/2": "new"}, {}, ["a/"])
        assert await contents(store) == [("a/2", "new"), ("b", "kept")]
        await store.commit({}, {}, [""])
        assert await contents(store) == []

    async def test_writers_that_race_lose_no_update(self, store):
        async def increment(tx):
            record = await tx.read("count")
            await asyncio.sleep(0)
            tx.put("count", str(int(record.value if record else 0) + 1))

        await asyncio.gather(*(Database(store, print).transact(increment) for _ in range(8)))
        assert (await store.read("count")).value == "8"
