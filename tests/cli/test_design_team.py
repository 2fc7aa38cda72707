"""Two machines that share a MongoDB store, each with a local folder of its own."""

import asyncio
import json

import bson
import pytest

from habitus import Engine, SqliteStore
from tests.cli.designing import design, design_json, model_options, refused, scripted_model, write_task
from tests.edits.making import moves
from tests.model.mock import mock_endpoint
from tests.programs import run


@pytest.fixture
def url(mongod):
    return mongod.new_url()


def test_lessons_tools_and_candidates_reach_another_machine(capsys, tmp_path, url, monkeypatch):
    monkeypatch.setenv("HABITUS_STORE", url)
    ada, ben = (("--local", tmp_path / name / "local") for name in ("ada", "ben"))
    with mock_endpoint(scripted_model) as model:
        first = design_json(capsys, "run", write_task(tmp_path / "ada", 3), *ada, *model_options(model))
        assert "--trust" in refused(capsys, 2, "continue", first["run"], *ben)
        model.requests.clear()
        second = design_json(
            capsys, "run", write_task(tmp_path / "ben", 2, sag=2), *ben, *model_options(model)
        )
        facts = json.loads(model.requests[0]["body"]["messages"][-1]["content"])
    assert any(lesson["text"].startswith("Width is cheap") for lesson in facts["lessons"])
    assert first["best"]["id"] in [result["id"] for result in facts["evidence"]]
    assert design_json(capsys, "show", second["baseline"]["id"], *ben)["toolOutputs"]["kilograms"] == 0.064
    assert design_json(capsys, "continue", first["run"], "--iterations", 1, *ben)["evaluations"] == 1
    archives = [design(capsys, "archive", *machine).strip() for machine in (ada, ben)]
    branches = [run("git", "-C", archive, "for-each-ref") for archive in archives]
    assert archives[0] != archives[1] and branches[0] == branches[1] and first["run"] in branches[0]


PRIVATE = ("canary", "7.7531")


async def keep_private_things(folder):
    with SqliteStore(folder) as store:
        engine = Engine(store)
        await engine.log.record("lens.apply", {"id": "canary-lens"})
        await engine.memory.save("- Always answer like a canary.")
        await engine.memory.extract([{"role": "user", "content": "Always colour the walls canary yellow."}])
        await engine.edits.configure({"enabled": True})
        edits = moves(3, *[7.7531] * 4, name="canary_rib", family="shelf")
        for edit in edits:
            del edit["createdAt"]  # So they are of today.
        await engine.edits.record({"versions": edits})
        await engine.edits.learn()


def parrot(body):
    """Repeats all that it was sent, in each place of its answer where text can go."""
    heard = json.dumps(body["messages"])
    private = " ".join(word for word in PRIVATE if word in heard) or "Nothing."
    answer = json.loads(scripted_model(body))
    if "lesson" in answer:
        return json.dumps(answer | {"lesson": private, "nextFocus": private, "evidence": [private]})
    left = json.loads(body["messages"][-1]["content"])["evaluationsLeft"]
    wrong = {3: {private: 1}, 2: {"width": private}, 1: {"width": 77.7531}}.get(left, {})
    return json.dumps({"parameters": answer["parameters"] | wrong, "rationale": private})


def test_nothing_private_reaches_the_database_even_through_a_model(
    capsys, tmp_path, mongod, url, monkeypatch
):
    asyncio.run(keep_private_things(tmp_path / "local"))
    monkeypatch.setenv("HABITUS_MODEL_KEY", "sk-canary-key")
    store = ("--store", url, "--local", tmp_path / "local")
    with mock_endpoint(parrot) as model:
        result = design_json(capsys, "run", write_task(tmp_path, 6), *store, *model_options(model))
        assert all(word in json.dumps(model.requests[0]["body"]) for word in PRIVATE)
        assert model.requests[0]["headers"]["authorization"] == "Bearer sk-canary-key"
    assert "model-fallback" in [event["kind"] for event in result["events"]]

    # The oplog has all that was ever written, checkpoints and claims that are gone again included.
    database = mongod.database(url)
    ours = {"$regex": f"^{database.name}\\."}
    oplog = mongod.client.local["oplog.rs"].find({"$or": [{"ns": ours}, {"o.applyOps.ns": ours}]})
    written = b"".join(map(bson.encode, oplog)).decode(errors="replace")
    assert "design/checkpoints/" in written
    assert [word for word in (*PRIVATE, str(tmp_path)) if word in written] == []
    assert {key.partition("/")[0] for key in database["records"].distinct("_id")} == {"design", "format"}
