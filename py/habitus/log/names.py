"""Ids that a user named are stored as keyed hashes. Only the host can turn them back into names."""

import re

from habitus.context import Context
from habitus.storage.fingerprint import Fingerprint, fingerprinter

HASHED_ID = re.compile(r"id-[0-9a-f]{16}")


def hashed_id(value: str, fingerprint: Fingerprint) -> str:
    return f"id-{fingerprint(value)}"


async def display_names(context: Context) -> dict[str, str]:
    """The host's names, by id and by hashed id. They are asked for each time, and never stored."""
    names = await host_names(context)
    fingerprint = await context.db.transact(fingerprinter)
    return names | {hashed_id(value, fingerprint): name for value, name in names.items()}


async def host_names(context: Context) -> dict[str, str]:
    names = await context.host.call("names")
    return (
        {key: name for key, name in names.items() if isinstance(name, str)} if isinstance(names, dict) else {}
    )
