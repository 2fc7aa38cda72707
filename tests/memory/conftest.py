import pytest

from tests.support import Device


@pytest.fixture
def device():
    return Device()


@pytest.fixture
def memory(device):
    return device.engine.memory
