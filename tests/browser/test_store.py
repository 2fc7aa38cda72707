"""The store contract, on the worker's IndexedDB code."""

import pytest
import pytest_asyncio

from habitus.ports.store import Record
from tests.programs import npx
from tests.storage.contract import StoreContract


class StoreInPage:
    """Bytes cross as lists of numbers."""

    def __init__(self, page):
        self.page = page

    async def read(self, key):
        row = await self.page.evaluate("async (key) => plain(await store.read(key))", key)
        return row and record(*row)

    async def scan(self, prefix):
        rows = await self.page.evaluate("async (prefix) => (await store.scan(prefix)).map(plain)", prefix)
        return [record(*row) for row in rows]

    async def commit(self, writes, expect, clear=()):
        pairs = [[key, list(value) if isinstance(value, bytes) else value] for key, value in writes.items()]
        return await self.page.evaluate(
            "([writes, expect, clear]) => store.commit(writes.map(native), expect.map(native), clear)",
            [pairs, [list(pair) for pair in expect.items()], list(clear)],
        )


def record(key, value, revision):
    return Record(key, value if isinstance(value, str) else bytes(value), revision)


@pytest.fixture(scope="module")
def script():
    return npx("esbuild", "worker/store.ts", "--bundle", "--global-name=bundle")


class TestIndexedDb(StoreContract):
    @pytest_asyncio.fixture
    async def store(self, profile, site, script):
        page = await profile.new_page()
        await page.goto(f"{site}habitus/blank.html")
        await page.evaluate(
            f"""() => {{
              {script}
              window.store = bundle.openStore("test", () => {{}});
              window.plain = (row) => row?.map((cell) => (typeof cell === "string" ? cell : [...cell]));
              window.native = ([key, value]) =>
                [key, Array.isArray(value) ? Uint8Array.from(value) : (value ?? undefined)];
            }}"""
        )
        return StoreInPage(page)
