"""The worker has only the files that worker/packs lists, which no test in CPython would notice."""

import json
from collections import Counter
from fnmatch import fnmatch

from tests.programs import ROOT

PACKAGE = ROOT / "py" / "habitus"
NOT_FOR_THE_WORKER = ("habitus/__main__.py", "habitus/adapters/*", "habitus/cli/*", "habitus/_site/*")


def modules(roots, omitted):
    paths = (path for root in roots for path in (root, *root.rglob("*")) if path.suffix == ".py")
    names = (path.relative_to(PACKAGE.parent).as_posix() for path in paths)
    return {name for name in names if not any(fnmatch(name, pattern) for pattern in omitted)}


def test_every_module_of_a_loop_is_in_exactly_one_pack():
    packed = Counter()
    for path in ROOT.glob("worker/packs/*.json"):
        pack = json.loads(path.read_bytes())
        roots = [root for pattern in pack["modules"] for root in PACKAGE.glob(pattern)]
        packed.update(modules(roots, pack.get("omit", [])))
    assert {name: packed[name] for name in modules([PACKAGE], NOT_FOR_THE_WORKER) if packed[name] != 1} == {}
