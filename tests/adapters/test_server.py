from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from habitus import HabitusError
from habitus.adapters.server import serving


@pytest.fixture
def address(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "index.html").write_text("hello")
    (tmp_path / "outside.txt").write_text("private")
    with serving(tmp_path / "site") as url:
        yield urlsplit(url)


@pytest.mark.parametrize(
    ("method", "path", "headers", "status"),
    [
        ("GET", "/", {}, 200),
        ("GET", "/", {"Host": "example.com"}, 403),
        ("POST", "/", {"Origin": "https://example.com"}, 405),
        ("DELETE", "/index.html", {}, 405),
        ("GET", "/../outside.txt", {}, 404),
    ],
)
def test_it_only_reads_its_folder_for_its_own_host(address, method, path, headers, status):
    assert address.hostname == "127.0.0.1"
    connection = HTTPConnection(address.netloc)
    connection.request(method, path, headers=headers)
    assert connection.getresponse().status == status
    connection.close()


def test_a_port_in_use_is_explained(address, tmp_path):
    with pytest.raises(HabitusError, match="--port"), serving(tmp_path, address.port):
        pass
