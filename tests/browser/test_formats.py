"""An IndexedDB database of each released format opens in today's page."""

import pytest

from tests.browser.every_loop import HOST
from tests.browser.pages import open_host
from tests.formats.reading import FORMATS, read_fixture

WRITE_DATABASE = """async (text) => {
  const revive = (_, value) => (value?.base64 ? Uint8Array.fromBase64(value.base64) : value);
  const { version, stores } = JSON.parse(text, revive);
  const asked = indexedDB.open("habitus:test", version);
  asked.onupgradeneeded = () => {
    for (const { name, keyPath, rows } of stores) {
      const store = asked.result.createObjectStore(name, { keyPath });
      for (const row of rows) store.put(row);
    }
  };
  await new Promise((resolve, reject) => Object.assign(asked, { onsuccess: resolve, onerror: reject }));
  asked.result.close();
}"""


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: f"format {folder.name}")
async def test_the_overlay_is_there_and_the_tool_runs(folder, profile, site):
    had = read_fixture(folder / "expected.json")["profile"]
    before = await profile.new_page()
    await before.goto(f"{site}habitus/blank.html")
    await before.evaluate(WRITE_DATABASE, (folder / "indexeddb.json").read_text(encoding="utf-8"))

    page = await open_host(profile, site, HOST)
    assert (await page.evaluate("() => habitus.memory.overlay()"))["text"] == had["overlay"]
    assert (await page.evaluate("(id) => habitus.tools.run(id)", had["tools"][0]["id"]))["status"] == "done"
    assert await page.evaluate("() => habitus.repair.check({ again: true })") == []

    await page.evaluate("(id) => habitus.tools.remove(id)", had["tools"][0]["id"])
    exported = list((folder / "tool.iflx").read_bytes())
    review = await page.evaluate("(bytes) => habitus.tools.import(new Uint8Array(bytes))", exported)
    assert await page.evaluate("(id) => habitus.tools.install(id)", review["id"]) == had["tools"][0]["id"]
    assert await page.evaluate("() => warnings") == []
