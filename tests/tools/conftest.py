import pytest
import pytest_asyncio

from habitus.adapters.headless import headless_host
from habitus.ports.sandbox import SANDBOX_MODULE
from tests.tools.app import App


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def sandbox_host():
    """The real sandbox, in one browser for all of these tests."""
    async with headless_host(SANDBOX_MODULE) as host:
        yield host


@pytest.fixture
def app(sandbox_host):
    return App(sandbox_host)
