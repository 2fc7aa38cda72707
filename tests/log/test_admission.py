from random import Random
from string import ascii_letters, ascii_lowercase, digits, hexdigits

import pytest

from habitus import Vocabulary
from habitus.privacy.parameters import is_label
from tests.support import Device

NOTES = Vocabulary.model_validate(
    {"intents": {"note.open": {"wording": "open {folder}", "params": {"folder": {"kind": "id"}}}}}
)


@pytest.mark.parametrize(
    ("intent", "params"),
    [
        ("model.load", {"schema": "IFC4X3_ADD2", "entityCount": 12, "sizeBytes": 230_000_000}),
        ("query.run", {"type": "IfcWall", "filter": "IsExternal=true"}),
        ("query.run", {"type": "IfcBuildingElementProxy", "filter": "Pset_WallCommon.LoadBearing=false"}),
        ("lens.apply", {"id": "fire-rating"}),
        ("lens.apply", {"id": "lens-65184d3d"}),
        ("lens.apply", {"id": "lens-12345678"}),
        ("export.run", {"format": "csv", "filter": "walls"}),
        ("script.execute", {"templateId": "count-walls", "durationMs": 12.5}),
        ("chat.message", {"intent": "one-shot"}),
        ("extension.install", {"id": "com.example.door-count"}),
        ("flavor.activate", {"id": "flv.default"}),
        ("ids.validate", {"id": "structural-load-bearing"}),
        ("query.run", {"type": "IFCBUILDINGELEMENTPROXYTYPE", "filter": "Fire-Rated!=true"}),
        ("query.run", {"type": "IfcBSplineCurveWithKnots", "filter": "Brandschutzklassifizierung"}),
        ("flavor.activate", {"id": "flv.default.imported-1764518400000"}),
        ("extension.install", {"id": "com.example.export.csv"}),
        ("script.execute", {"templateId": "edit.cut"}),
        ("script.execute", {"templateId": "zoom.in"}),
        ("lens.apply", {"id": "2d_plan_with_dimension"}),
        ("ids.validate", {"id": "EN1992-1-1.v2"}),
    ],
)
async def test_declared_parameters_are_kept(intent, params):
    device = Device()
    await device.do([(intent, params)])
    assert [(event["intent"], event["params"]) for event in await device.events()] == [(intent, params)]
    assert device.warnings == []


@pytest.mark.parametrize("name", ["type", "filter", "resultCount", "undeclared"])
@pytest.mark.parametrize(
    "content",
    [
        "tower-rev42.ifc",
        "Tower.IFCZIP",
        "C:\\jobs\\acme",
        "/home/jo/acme",
        "jo@example.com",
        "https://example.com/a",
        "files.example.com",
        "10.0.0.12",
        "2O2Fr$t4X7Zf8NOew3FLOH",
        "3f2b8c1e-9a4d-4e7b-8c21-5d6e7f8a9b0c",
        "sk-proj-abcdefgh12345678",
        "q8Zr2LmX9vKp4TnB",
        "12 Harbour Street",
        "Name=Acme",
        "Owner:Acme",
        "+44-20-7946-0000",
        "tower.rvt.0001",
        "tower.ifc-copy",
        "tower.ifc.",
        "org.chart.2024.pdf",
        "dev.example.com",
        "www.example.museum",
        "localhost:8080",
        "2001:DB8::8A2E:370:7334",
        "00-1A-2B-3C-4D-5E",
        "tel:5550123",
        "555-0123",
        "4111_1111_1111_1111",
        "12-Harbour-Street",
        "password:hunter2",
        "kqzvwr7tnbxm4hsdplgc",
    ],
)
async def test_content_is_dropped_and_the_rest_is_kept(name, content):
    if (name, content) == ("type", "Owner:Acme"):
        content = "Owner: Acme"  # A label may be namespaced; only a filter may not.
    device = Device()
    await device.do([("query.run", {"type": "IfcWall", name: content})])
    [event] = await device.events()
    assert event["params"] == ({} if name == "type" else {"type": "IfcWall"})
    assert len(device.warnings) == 1
    assert content not in device.warnings[0] + await device.everything_stored()


async def test_an_unknown_intent_is_not_stored_and_content_in_its_name_is_not_repeated():
    device = Device()
    await device.do([("wall.paint", {}), ("open tower-rev42.ifc", {})])
    assert await device.events() == []
    assert "wall.paint" in device.warnings[0]
    assert "tower" not in device.warnings[1]


async def test_an_id_is_stored_as_a_hash_that_differs_between_devices():
    hashes = []
    for device in (Device(NOTES), Device(NOTES)):
        await device.do([("note.open", {"folder": "Divorce papers"})] * 2)
        first, second = (event["params"]["folder"] for event in await device.events())
        assert first == second
        assert "Divorce" not in await device.everything_stored()
        hashes.append(first)
    assert hashes[0] != hashes[1]


async def test_the_host_names_a_hashed_id_and_the_name_is_not_stored():
    device = Device(NOTES)
    device.answers["names"] = {"a b": "Letters", "c d": "Bills"}
    await device.sittings(4, [("note.open", {"folder": folder}) for folder in ("a b", "c d")])
    assert [idea.wording for idea in await device.engine.ideas.mine()] == ["Open Letters → open Bills"]
    assert "Letters" not in await device.everything_stored()


@pytest.mark.parametrize("alphabet", [ascii_letters + digits, ascii_lowercase + digits, hexdigits[:16]])
def test_nearly_every_random_key_is_refused(alphabet):
    random = Random(1)
    assert sum(is_label("".join(random.choices(alphabet, k=32))) for _ in range(1000)) < 20


def test_a_null_in_a_vocabulary_counts_as_absent():
    intent = {"wording": "open", "step": None, "params": {"how": {"kind": "label", "names": None}}}
    vocabulary = Vocabulary.model_validate({"intents": {"note.open": intent}, "fixture": None})
    assert vocabulary.is_step("note.open")


@pytest.mark.parametrize(
    "intent",
    [
        {"wording": "open {missing}"},
        {"wording": "open", "parms": {}},
        {"wording": "open", "params": {"how": {"kind": "choice"}}},
        {"wording": "open", "params": {"how": {"kind": "text"}}},
    ],
)
def test_a_mistake_in_a_vocabulary_is_refused(intent):
    with pytest.raises(ValueError, match=r"note\.open"):
        Vocabulary.model_validate({"intents": {"note.open": intent}})
