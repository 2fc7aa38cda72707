"""One Chromium and one server for the run, and a fresh profile for each test."""

import contextlib

import pytest
import pytest_asyncio

from habitus.adapters.chromium import chromium
from habitus.adapters.server import built_site, serving
from tests.browser.pages import PATIENCE


@pytest.fixture(scope="session")
def site():
    """The URL of the built site. It is served from a sub-path, so every test covers that."""
    with serving(built_site().parent) as url:
        yield f"{url}{built_site().name}/"


@pytest_asyncio.fixture(scope="session")
async def browser():
    async with chromium() as browser:
        yield browser


@pytest_asyncio.fixture
async def new_profile(browser):
    """Makes browser contexts. The test fails if one throws, or asks anything of another machine."""
    faults = []

    def requested(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:", "about:")):
            faults.append(f"request to {request.url}")

    async with contextlib.AsyncExitStack() as stack:

        async def make(**options):
            context = await browser.new_context(**{"service_workers": "block", **options})
            stack.push_async_callback(context.close)
            context.set_default_timeout(PATIENCE)
            context.on("request", requested)
            context.on("weberror", lambda error: faults.append(str(error.error)))
            return context

        yield make
    assert faults == []


@pytest_asyncio.fixture
async def profile(new_profile):
    return await new_profile()
