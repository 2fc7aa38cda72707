"""Vector retrieval, on a real mongod whose search process is a stand-in."""

import json
from contextlib import closing

import pytest

from habitus import HabitusError
from habitus.adapters.mongodb.connection import Connection
from habitus.adapters.mongodb.vectors import VectorSearch
from habitus.adapters.openai_embeddings import OpenAIEmbeddings
from habitus.model.endpoint import Endpoint
from tests.cli.designing import design_json, write_task
from tests.model.mock import mock_endpoint
from tests.mongod import Mongod
from tests.mongot import mock_mongot

MEANINGS = {
    "light": [1, 0, 0.1],
    "Cut the mass.": [0.9, 0.1, 0],
    "Paint it.": [0, 1, 0],
    "Thin it.": [1, 1, 0],
}
LESSONS = ["Paint it.", "Cut the mass.", "Thin it."]


def embeddings(body):
    vectors = [MEANINGS.get(text, [1, len(text) / 100, 1]) for text in body["input"]]
    return {"data": [{"index": at, "embedding": vector} for at, vector in enumerate(vectors)][::-1]}


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    with mock_mongot() as mongot, Mongod(tmp_path_factory.mktemp("search"), *mongot.options) as server:
        mongot.client = server.client
        yield server, mongot


@pytest.fixture
def mongot(deployment):
    mongot = deployment[1]
    mongot.indexes = [{"name": "lessons", "queryable": True}]
    mongot.searches, mongot.found, mongot.lags, mongot.refuses = [], 0, False, False
    return mongot


@pytest.fixture
def url(deployment):
    url = deployment[0].new_url()
    deployment[0].database(url).create_collection("embeddings")
    return url


@pytest.fixture
def endpoint():
    with mock_endpoint(embeddings) as server:
        yield server


@pytest.fixture
def search(url, endpoint):
    embed = OpenAIEmbeddings(Endpoint(url=endpoint.url, model="small", key="sk-private-key")).embed
    with closing(Connection(url)) as connection:
        yield VectorSearch(connection, "lessons", embed, "small")


async def test_lessons_are_ranked_by_meaning_and_alike_while_the_index_lags(search, mongot, endpoint):
    scores = await search("light", LESSONS)
    assert scores == pytest.approx([0, 1, 0.7115], abs=1e-3)
    assert mongot.found == 3
    mongot.lags = True
    assert await search("light", LESSONS) == scores
    assert [request["body"]["input"] for request in endpoint.requests] == [["light", *LESSONS]]


@pytest.mark.parametrize(
    ("fault", "message", "paid"),
    [
        ({"indexes": []}, "no vector index “lessons”", 0),
        ({"indexes": [{"name": "lessons", "queryable": False}]}, "not ready", 0),
        ({"refuses": True}, "with 3 dimensions, and the filter field", 1),
    ],
)
async def test_an_index_that_cannot_serve_is_named(search, mongot, endpoint, fault, message, paid):
    vars(mongot).update(fault)
    with pytest.raises(HabitusError, match=message):
        await search("light", LESSONS)
    assert len(endpoint.requests) == paid


@pytest.mark.parametrize("answer", [401, b"<html>", {"data": []}, {"data": [{"index": 0, "embedding": "x"}]}])
async def test_a_failing_embedding_endpoint_is_named_without_its_key(search, mongot, endpoint, answer):
    endpoint.answer = answer
    with pytest.raises(HabitusError, match="embedding endpoint") as caught:
        await search("light", LESSONS)
    assert "sk-private" not in str(caught.value)


def test_a_run_retrieves_by_vectors_or_records_why_not(capsys, tmp_path, url, mongod, mongot, endpoint):
    task, local = write_task(tmp_path), ("--local", tmp_path / "local")
    vectors = ("--vector-index", "lessons", "--embedding-model", "small", "--embedding-url", endpoint.url)

    def fallbacks(store, *options):
        result = design_json(capsys, "run", task, "--store", store, *local, *options)
        assert result["status"] == "finished"
        return " ".join(it["message"] for it in result["events"] if it["kind"] == "retrieval-fallback")

    assert "needs a vector index and an embedding endpoint" in fallbacks(url)
    assert fallbacks(url, *vectors) == ""
    assert mongot.found > 0
    assert "meets every limit" in json.dumps(endpoint.requests[0]["body"]["input"])
    assert "offers no vector search" in fallbacks(mongod.new_url(), *vectors)
    assert "needs a MongoDB store" in fallbacks(tmp_path / "folder", *vectors)
    assert fallbacks(tmp_path / "folder") == ""
