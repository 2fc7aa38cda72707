"""A stand-in for mongot, the search process to which mongod hands $vectorSearch and $listSearchIndexes.

With it a real mongod parses and runs our pipelines. It proves nothing about Atlas's own index.
"""

import math
import socketserver
import struct
import threading
from contextlib import contextmanager, suppress

import bson

_OP_MSG = 2013


class _Handler(socketserver.StreamRequestHandler):
    def handle(self):
        with suppress(ConnectionError):
            while header := self.rfile.read(16):
                length, request, _, _ = struct.unpack("<iiii", header)
                body = self.rfile.read(length - 16)[5:]  # After the flags and the section's kind.
                command = bson.decode(body[: int.from_bytes(body[:4], "little")])
                reply = bytes(5) + bson.encode({"ok": 1.0} | self._answer(command))
                self.wfile.write(struct.pack("<iiii", 16 + len(reply), 0, request, _OP_MSG) + reply)

    def _answer(self, command):
        server, name = self.server, next(iter(command))
        cursor = {"id": bson.Int64(0), "ns": f"{command['$db']}.{command[name]}"}
        if name == "manageSearchIndex":
            wanted = command["userCommand"]["$listSearchIndexes"]["name"]
            return {"cursor": cursor | {"firstBatch": [it for it in server.indexes if it["name"] == wanted]}}
        if name != "vectorSearch":
            return {"ismaster": True, "isWritablePrimary": True, "minWireVersion": 0, "maxWireVersion": 99}
        server.searches.append(command)
        if server.refuses:
            return {"ok": 0.0, "code": 8, "errmsg": "Path 'key' needs to be indexed"}
        indexed = [] if server.lags else server.client[command["$db"]][command[name]].find(command["filter"])
        found = [
            {"_id": it["_id"], "$vectorSearchScore": _score(command["queryVector"], it[command["path"]])}
            for it in indexed
        ]
        found.sort(key=lambda it: -it["$vectorSearchScore"])
        server.found += len(found)
        return {"cursor": cursor | {"nextBatch": found[: command["limit"]]}}


def _score(one, other):
    return (
        1 + sum(a * b for a, b in zip(one, other, strict=True)) / math.hypot(*one) / math.hypot(*other)
    ) / 2


@contextmanager
def mock_mongot():
    """Give its `options` to mongod, and set its `client` to one of that mongod."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Handler) as server:
        server.daemon_threads = True
        server.indexes, server.searches, server.found, server.lags, server.refuses = [], [], 0, False, False
        address = f"127.0.0.1:{server.server_address[1]}"
        settings = (f"mongotHost={address}", f"searchIndexManagementHostAndPort={address}")
        server.options = [f"--setParameter={setting}" for setting in settings]
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
