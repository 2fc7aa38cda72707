"""When the stand-ins' behaviour outweighs a rewritten method and a changelog that may be misread."""

import pytest

from habitus.ifclite.vocabulary import default_vocabulary
from habitus.ports.sandbox import Sandbox
from habitus.sdk import Sdk
from habitus.tools.repair.bench import Upgrade
from habitus.tools.repair.repairer import repair
from tests.tools.repair.shop import tool

ITEMS = [{"id": 1, "kg": 4, "tare": 0}, {"id": 2, "kg": 7, "tare": 1}, {"id": 3, "kg": 9, "tare": 2}]
CHATTY = "- `shop.act` is now `shop.run`. People read the old name as a promise, and it looked odd."
FIND = "items.find((each) => each.id === id)"
INDEXED = "new Map(items.map((each) => [each.id, each])).get(id)"


@pytest.fixture
def outcome(sandbox_host):
    def sdk(version, name, params, body, capability, changelog=""):
        code = f"{name}({', '.join(params)}) {{ {body} }}"
        method = {"params": params, "capability": capability}
        return Sdk(
            description={"version": version, "methods": {f"shop.{name}": method}},
            source=f"function createSdk(items) {{ const kept = {{}}; return {{ shop: {{ {code} }} }}; }}",
            fixtures={"shop": ITEMS},
            changelog=changelog,
        )

    async def run(before, after, changelog=CHATTY, capability="model.read", params=("id",), args="1"):
        old = sdk("1.0.0", "act", list(params), before, capability)
        new = sdk("1.1.0", "run", list(params), after, capability, changelog)
        upgrade = await Upgrade.between(sandbox_host, Sandbox(sandbox_host, default_vocabulary()), old, new)
        return await repair(upgrade, tool(f"ctx.bim.shop.act({args})", capabilities=[capability]))

    return run


@pytest.mark.parametrize(
    ("after", "status"),
    [
        (f"return {INDEXED}.kg", "repaired"),
        (f"const {{ kg }} = {INDEXED}; return kg", "repaired"),
        # The tool's own call gives the same in all of these.
        (f"const {{ kg, tare }} = {INDEXED}; return kg - tare", "needs-review"),
        (f"const {{ kg, lost }} = {INDEXED}; return lost ? 0 : kg", "needs-review"),
        (f"return Math.min({INDEXED}.kg, 500)", "needs-review"),
    ],
)
async def test_a_rewrite_is_harmless_if_no_input_could_show_it(outcome, after, status):
    assert (await outcome(f"return {FIND}.kg", after)).status == status


async def test_plain_words_overrule_the_stand_ins(outcome):
    said = f"{CHATTY}\n- `shop.run` now returns the net weight."
    found = await outcome(f"return {FIND}.kg", f"return {INDEXED}.kg", said)
    assert (found.status, found.category) == ("needs-review", "meaning-changed")


@pytest.mark.parametrize(
    ("after", "status"),
    [
        (f"kept.weight = {INDEXED}.kg", "repaired"),
        (f"kept.weight = {INDEXED}.kg - {INDEXED}.tare", "needs-review"),
    ],
)
async def test_a_method_that_returns_nothing_is_judged_by_what_it_stores(outcome, after, status):
    assert (await outcome(f"kept.weight = {FIND}.kg", after, capability="model.create")).status == status


async def test_another_stored_number_needs_no_word_in_the_changelog(outcome):
    found = await outcome("kept.at = id; return 1", "kept.at = id + 1; return 1", CHATTY[:32], "model.create")
    assert found.reason == "shop.run now makes other numbers of the same arguments."


@pytest.mark.parametrize(
    ("args", "status"),
    [
        ("1, 'high'", "repaired"),
        ("1, Date.now() >= 0 ? 'high' : undefined", "needs-review"),
        ("1, ['high'][1]", "needs-review"),
    ],
)
async def test_a_new_default_concerns_an_argument_that_may_be_unset(outcome, args, status):
    said = f"{CHATTY[:32]}\n- The default `priority` of `shop.run` is now low."
    before, after = (f"kept[id] = priority ?? '{each}'" for each in ("normal", "low"))
    assert (await outcome(before, after, said, "model.create", ("id", "priority"), args)).status == status


async def test_an_unannounced_change_is_found_on_other_parts_of_the_data(outcome):
    after = f"const {{ kg, tare }} = {FIND}; return tare ? tare : kg"
    found = await outcome(f"return {FIND}.kg", after, CHATTY[:32])
    assert found.reason == "With other arguments, shop.run gives a different result: it was 7 and is now 1."
