"""The official SDK in the real worker, against a loopback mock. One boot serves it all."""

import json

from playwright.async_api import expect

from tests.browser.pages import assert_accessible, failure, open_host, stored
from tests.model.mock import HANG, mock_endpoint, reply

KEY = "sk-test-0123456789abcdef"
ASK = "habitus.model.complete({ system: '', prompt: 'Hello', timeoutSeconds: %s })"
HOST = """{
  complete(request) {
    window.asked = request;
    if (request.prompt === "busy") throw Object.assign(new Error("sk-secret"), { status: 429 });
    return request.prompt === "slow" ? new Promise(() => {}) : "From the host";
  },
}"""


async def test_a_model_is_connected_by_consent_and_its_failures_are_named(profile, site):
    page = await open_host(profile, site, HOST)
    said = []
    page.on("console", lambda message: said.append(message.text))
    await page.evaluate(
        """async () => {
          await import("./components/model.js");
          const element = Object.assign(document.createElement("habitus-model"), { habitus });
          document.body.innerHTML = "<main><h1>Settings</h1><h2>Model</h2></main>";
          document.querySelector("main").append(element);
        }"""
    )
    assert (await failure(page, ASK % 60))["message"] == "No model is connected."
    await page.get_by_role("button", name="Connect a model").click()
    await expect(page.get_by_text("To find preferences")).to_be_visible()
    await page.get_by_label("An endpoint of my own").check()
    with mock_endpoint(401) as server:
        await connect_through_the_form(page, server)
        await fail_in_each_way(page, server)
    assert KEY not in json.dumps([await stored(page), said, await page.evaluate("() => warnings")])
    await page.get_by_role("button", name="Disconnect").click()
    await use_the_hosts_model(page)


async def connect_through_the_form(page, server):
    await page.get_by_label("Address of").fill(server.url)
    await page.get_by_label("Model name").fill("<b>small</b>")
    await page.get_by_label("Key").fill(KEY)
    await page.get_by_label("Key").press("Enter")
    assert (await page.evaluate("() => habitus.model.status()")).get("connection") is None
    assert server.requests == []  # There is no consent yet.
    await page.get_by_label("Send this to the model").check()
    await page.get_by_label("Key").press("Enter")
    await expect(page.get_by_role("alert")).to_contain_text("Check the key")
    await assert_accessible(page)
    server.answer = "OK"
    await page.get_by_role("button", name="Connect", exact=True).click()
    await expect(page.get_by_text("Connected to <b>small</b>")).to_be_visible()
    assert server.requests[-1]["headers"]["authorization"] == f"Bearer {KEY}"


async def fail_in_each_way(page, server):
    for api in ("chat", "responses"):
        endpoint = {"url": server.url, "model": "m", "api": api, "key": KEY}
        await page.evaluate("(endpoint) => habitus.model.connect(endpoint)", endpoint)
        server.answer = "Grüße"
        assert (await page.evaluate(f"() => {ASK % 60}"))["text"] == "Grüße"
        for server.answer, seconds, words in (
            (reply(api, "No.", "refusal"), 60, "refused"),
            (reply(api, "Hal", "length"), 60, "cut off"),
            (b"<html>", 60, "OpenAI-compatible"),
            (429, 60, "rate limit"),
            (HANG, 0.3, "in time"),
        ):
            error = await failure(page, ASK % seconds)
            assert error["code"] == "model"
            assert words in error["message"]


async def use_the_hosts_model(page):
    assert await page.evaluate("() => window.asked") is None
    await page.get_by_role("button", name="Connect a model").click()
    await page.get_by_label("This app's model").check()
    await page.get_by_label("Send this to the model").check()
    await page.get_by_role("button", name="Connect", exact=True).click()
    await expect(page.get_by_text("Connected to this app's model")).to_be_visible()
    assert (await page.evaluate(f"() => {ASK % 60}"))["text"] == "From the host"
    assert "rate limit" in (await failure(page, ASK.replace("Hello", "busy") % 60))["message"]
    assert "in time" in (await failure(page, ASK.replace("Hello", "slow") % 0.3))["message"]
    await page.wait_for_function("() => asked.signal.aborted")
