"""The public surface is a promise, so it is written down: one line for each name and each argument."""

from pathlib import Path


def assert_pinned(name, offered):
    path = Path(__file__).with_name(f"{name}.txt")
    pinned = set(path.read_text(encoding="utf-8").splitlines())
    broken, new = sorted(pinned - set(offered)), sorted(set(offered) - pinned)
    assert not broken, "Programs rely on these, and they are gone:\n" + "\n".join(broken)
    assert not new, f"If these are meant to last for ever, add them to {path.name}:\n" + "\n".join(new)
