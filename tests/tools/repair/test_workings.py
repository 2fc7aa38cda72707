"""Which rewrites of a stand-in count as another way of computing a method."""

import pytest

from habitus.sdk import Sdk
from habitus.tools.repair.workings import read_workings

OLD = "const sorted = () => data.sort((a, b) => a - b); return { top: (n) => sorted().slice(0, n) };"


def sdk(body, methods):
    description = {"version": "1.0.0", "methods": {path: {"params": each} for path, each in methods.items()}}
    return Sdk(description=description, source=f"function createSdk(data) {{ {body} }}")


@pytest.mark.parametrize(
    ("old", "new", "comparison"),
    [
        ("(n) =>", "({ count: n }) =>", "same"),
        (
            "(n) => sorted().slice(0, n)",
            "(o) => { if (!o) throw 1; return sorted().slice(0, o.count); }",
            "same",
        ),
        ("a - b", "b - a", "different"),
        ("slice(0, n)", "slice(1, n)", "different"),
        ("top:", "[data.name]:", "unknown"),
    ],
)
async def test_names_and_checks_do_not_count_but_helpers_do(sandbox_host, old, new, comparison):
    body = OLD.replace(old, new).replace("top:", "best:")
    workings = await read_workings(
        sandbox_host, sdk(OLD, {"top": ["n"]}), sdk(body, {"best": [["count"]]}), ()
    )
    assert workings.compare("top", "best") == comparison
