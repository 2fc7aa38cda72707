"""A real mongod on loopback."""

import os
import shutil
import socket
import subprocess
import time

import pymongo
import pytest


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Mongod:
    """A one-node replica set, unless it is `standalone`. It can be killed and started again."""

    def __init__(self, folder, *options, standalone=False):
        program = shutil.which("mongod")
        if not program:
            pytest.skip("there is no mongod on PATH (conda-forge's mongodb package has one)")
        self.port, self._folder, self._standalone = free_port(), folder, standalone
        self.host = f"127.0.0.1:{self.port}"
        self._command = [
            *(program, "--dbpath", folder, "--bind_ip", "127.0.0.1", "--port", str(self.port)),
            *("--wiredTigerCacheSizeGB", "0.25", "--setParameter", "diagnosticDataCollectionEnabled=false"),
            *([] if os.name == "nt" else ["--nounixsocket"]),
            *([] if standalone else ["--replSet", "habitus", "--oplogSize", "64"]),
            *options,
        ]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        log = self._folder / "mongod.log"
        is_new = not log.exists()
        with log.open("wb") as output:
            self._process = subprocess.Popen(self._command, stdout=output, stderr=subprocess.STDOUT)
        try:
            wait_until(lambda: b"Waiting for connections" in log.read_bytes() or self._process.poll())
            assert self._process.poll() is None, log.read_text()[-2000:]
            self.client = pymongo.MongoClient(self.host, directConnection=True)
            if is_new and not self._standalone:
                members = [{"_id": 0, "host": self.host}]
                self.client.admin.command("replSetInitiate", {"_id": "habitus", "members": members})
            wait_until(lambda: self.client.admin.command("hello")["isWritablePrimary"])
        except BaseException:
            self._process.kill()
            raise

    def kill(self):
        self.client.close()
        self._process.kill()
        self._process.wait()

    def new_url(self):
        """Of an empty database."""
        return f"mongodb://{self.host}/test_{os.urandom(4).hex()}"

    def database(self, url):
        return self.client[url.rpartition("/")[2].partition("?")[0]]
