"""Backing up, restoring and deleting, with data from all five loops."""

from playwright.async_api import expect

from tests.browser.every_loop import HOST, used_page
from tests.browser.pages import events, failure, open_host, stored

WHAT_THE_USER_HAS = """async () => ({
  actions: JSON.parse(await habitus.log.export()).events,
  ideas: await habitus.ideas.list(),
  dismissed: await habitus.ideas.dismissed(),
  prompt: await habitus.memory.prompt(),
  suggestions: (await habitus.memory.review()).suggestions,
  tools: await habitus.tools.list(),
  hints: await habitus.edits.prompt("spur_gear"),
  runs: await Promise.all((await habitus.design.runs()).map(({ id }) => habitus.design.detail(id))),
  audit: await habitus.data.audit(),
})"""

SHOW_COMPONENTS = """async () => {
  for (const loop of ["ideas", "memory", "tools", "edits"]) await import(`./components/${loop}.js`);
  for (const name of ["settings", "ideas", "suggestions", "overlay", "overlay-history", "tools", "edits"]) {
    document.body.append(Object.assign(document.createElement(`habitus-${name}`), { habitus }));
  }
}"""

OTHER_STORES = """async () => [
  ...Object.keys(localStorage), ...Object.keys(sessionStorage), ...(await caches.keys()), ...document.cookie,
  ...(await Array.fromAsync((await navigator.storage.getDirectory()).keys())),
  ...(await indexedDB.databases()).map(({ name }) => name).filter((name) => name !== "habitus:test"),
]"""

DELETE_WITH_A_BATCH_UNDER_WAY = """async () => {
  for (let count = 0; count < 2000; count++) habitus.record("selection.change", { count });
  habitus.flush();
  const deleting = habitus.data.deleteEverything();
  habitus.record("lens.clear");
  await Promise.all([habitus.flush(), deleting]);
}"""


async def test_a_backup_restores_into_an_empty_profile_and_deleting_leaves_nothing(new_profile, site):
    old = await used_page(await new_profile(), site)
    had = await old.evaluate(WHAT_THE_USER_HAS)
    assert [name for name, value in had.items() if not value] == []
    backup = await old.evaluate("async () => [...(await (await habitus.data.backup()).bytes())]")

    new = await open_host(await new_profile(), site, HOST)
    await new.evaluate(SHOW_COMPONENTS)
    await expect(new.get_by_text("No tools yet")).to_be_visible()
    await new.evaluate("(bytes) => habitus.data.restore(new Uint8Array(bytes))", backup)
    assert await new.evaluate(WHAT_THE_USER_HAS) == had
    assert (await new.evaluate("() => habitus.settings.get()"))["minSessions"] == 3
    await expect(new.locator("[part=idea]")).to_have_count(1)
    assert (await new.evaluate("(id) => habitus.tools.run(id)", had["tools"][0]["id"]))["status"] == "done"

    review = await new.evaluate("() => habitus.tools.create()")
    await new.evaluate("() => habitus.model.connect()")
    await new.get_by_role("button", name="Delete everything").click()
    await new.get_by_role("button", name="Delete it all").click()
    await expect(new.get_by_text("Everything was deleted.")).to_be_visible()
    assert [name for name, value in (await new.evaluate(WHAT_THE_USER_HAS)).items() if value] == []
    await assert_forgotten(new, review)
    await expect(new.locator("[part=idea]")).to_have_count(0)
    await expect(new.get_by_text("metric units")).to_have_count(0)
    assert (await stored(new), await new.evaluate(OTHER_STORES)) == ({}, [])

    await old.evaluate(DELETE_WITH_A_BATCH_UNDER_WAY)
    assert [event["intent"] for event in await events(old)] == ["lens.clear"]


async def assert_forgotten(page, review):
    assert "connection" not in await page.evaluate("() => habitus.model.status()")
    assert "closed" in (await failure(page, f"habitus.tools.install('{review['id']}')"))["message"]
