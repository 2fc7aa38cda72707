"""Writes the fixtures of the current format: `python -m tests.formats.make`. It needs Chromium and mongod.

The fixtures of a released format are never made again.
"""

import asyncio
import json
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from bson import json_util

from habitus import Engine, SqliteStore
from habitus.adapters.chromium import chromium
from habitus.adapters.server import built_site, serving
from habitus.storage.migrations import MIGRATIONS, current_format
from tests.browser.every_loop import EDITS, used_page
from tests.cli.designing import model_options, scripted_model, write_task
from tests.formats.reading import contents, design_contents
from tests.model.mock import mock_endpoint
from tests.mongod import Mongod
from tests.programs import run

EXPORTS = {
    "backup.json.gz": "habitus.data.backup()",
    "log.json": "habitus.log.export()",
    "flavor.iflv": "habitus.memory.exportFlavor()",
    "tool.iflx": "habitus.tools.export((await habitus.tools.list())[0].id)",
    "edits.json": "habitus.edits.exportRecords()",
    "run.json.gz": "habitus.design.export((await habitus.design.runs())[0].id)",
}

READ_DATABASE = """async () => {
  const done = (asked) => new Promise((resolve) => (asked.onsuccess = () => resolve(asked.result)));
  const db = await done(indexedDB.open("habitus:test"));
  const stores = [...db.objectStoreNames].map(async (name) => {
    const store = db.transaction(name).objectStore(name);
    return { name, keyPath: store.keyPath, rows: await done(store.getAll()) };
  });
  const plain = (_, value) => (value instanceof Uint8Array ? { base64: value.toBase64() } : value);
  return JSON.stringify({ version: db.version, stores: await Promise.all(stores) }, plain, 1);
}"""


def write(path, text):
    path.write_text(f"{text}\n", encoding="utf-8")


def habitus(*arguments):
    run(sys.executable, "-m", "habitus", *map(str, arguments))


async def from_the_browser(out):
    with serving(built_site()) as site:
        async with chromium() as browser:
            page = await used_page(await browser.new_context(), site)
            for name, call in EXPORTS.items():
                data = await page.evaluate(f"async () => [...(await new Blob([await {call}]).bytes())]")
                (out / name).write_bytes(bytes(data))
            write(out / "indexeddb.json", await page.evaluate(READ_DATABASE))
    engine = Engine()
    await engine.data.restore((out / "backup.json.gz").read_bytes())
    return await contents(engine)


async def from_the_command_line(out, work):
    """A finished run with lessons and a tool, in both stores."""
    write(work / "edits.json", json.dumps(EDITS))
    habitus("learn", work / "edits.json", "--out", out / "learned-patterns.json")

    task = write_task(work, iterations=3)
    (work / "mongod").mkdir()
    with mock_endpoint(scripted_model) as model, Mongod(work / "mongod") as mongod:
        url = mongod.new_url()
        habitus("design", "run", task, "--store", work / "store", *model_options(model))
        habitus("design", "run", task, "--store", url, "--local", work / "local", *model_options(model))
        database = mongod.database(url)
        collections = {name: list(database[name].find()) for name in sorted(database.list_collection_names())}
        write(out / "mongodb.json", json_util.dumps(collections))

    with closing(sqlite3.connect(work / "store" / "habitus.sqlite")) as database:
        write(out / "store.sql", "\n".join(database.iterdump()).replace(str(work), "/tasks"))
    for artifact in work.glob("store/artifacts/*"):
        (out / "artifacts").mkdir(exist_ok=True)
        (out / "artifacts" / artifact.name).write_bytes(artifact.read_bytes())
    with SqliteStore(work / "store") as store:
        return await design_contents(Engine(store).design)


async def make():
    out = Path(__file__).parent / current_format(MIGRATIONS)
    out.mkdir()
    with tempfile.TemporaryDirectory() as work:
        expected = {
            "profile": await from_the_browser(out),
            "commandRuns": await from_the_command_line(out, Path(work)),
            "madeAt": time.time_ns() // 1_000_000,
        }
    write(out / "expected.json", json.dumps(expected, indent=1))


if __name__ == "__main__":
    asyncio.run(make())
