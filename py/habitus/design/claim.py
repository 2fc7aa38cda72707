"""One worker to a run. A claim that a dead worker left behind blocks nobody.

The host answers "design.claimant" with {id, exclusive}, and "design.isAlive" with whether the holder of
an id still lives, or None if it cannot tell. Then a claim lapses unless it is renewed.
"""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from habitus.context import Context
from habitus.design import keys
from habitus.errors import HabitusError
from habitus.storage.database import Transaction
from habitus.values import MINUTE, Value

LEASE = MINUTE
_RENEW_EVERY_SECONDS = 10


class BusyError(HabitusError):
    """Another tab or process is at work."""

    code = "busy"


class Claim(Value):
    claimant: str
    token: str
    run_id: str
    renewed_at: int


class Held(NamedTuple):
    key: str
    token: str

    async def check(self, tx: Transaction) -> Claim:
        """Part of every write, so that a worker that was taken for dead can change nothing."""
        claim = await tx.get(self.key, Claim)
        if not claim or claim.token != self.token:
            raise BusyError("The run was deleted, or another worker has taken it over.")
        return claim


class Claims:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._anonymous = {"id": os.urandom(8).hex(), "exclusive": True}
        self._tokens: set[str] = set()

    @asynccontextmanager
    async def hold(self, run_id: str) -> AsyncIterator[Held]:
        claimant = await self._claimant()
        # The tabs of a browser share one claim. Machines that share a store have one for each run.
        held = Held(keys.CLAIMS + ("any" if claimant["exclusive"] else run_id), os.urandom(8).hex())
        self._tokens.add(held.token)
        try:
            await self._take(held, str(claimant["id"]), run_id)
            renewal = asyncio.ensure_future(self._renew(held))
            try:
                yield held
            finally:
                renewal.cancel()
                with suppress(HabitusError):  # A claim that cannot be released is a dead one.
                    await self._context.db.transact(lambda tx: _release(tx, held))
        finally:
            self._tokens.discard(held.token)

    async def at_work(self) -> set[str]:
        """The runs that a live worker holds."""
        claims = await self._context.db.all(keys.CLAIMS, Claim)
        return {claim.run_id for claim in claims if await self._lives(claim)}

    async def _claimant(self) -> dict[str, object]:
        return await self._context.host.call("design.claimant") or self._anonymous

    async def _take(self, held: Held, claimant: str, run_id: str) -> None:
        found = await self._context.db.get(held.key, Claim)
        if found and await self._lives(found):
            which = "This run" if found.run_id == run_id else f"Run {found.run_id}"
            raise BusyError(f"{which} is already in progress in another tab or process. Stop it, or wait.")

        async def work(tx: Transaction) -> None:
            if await tx.get(held.key, Claim) not in (found, None):
                raise BusyError("Another tab or process has just begun a run. Stop it, or wait.")
            now = self._context.now()
            tx.put(held.key, Claim(claimant=claimant, token=held.token, run_id=run_id, renewed_at=now))

        await self._context.db.transact(work)

    async def _lives(self, claim: Claim) -> bool:
        if claim.claimant == (await self._claimant())["id"]:
            return claim.token in self._tokens  # If not, this page's last worker was killed.
        alive = await self._context.host.call("design.isAlive", {"id": claim.claimant})
        return abs(self._context.now() - claim.renewed_at) < LEASE if alive is None else bool(alive)

    async def _renew(self, held: Held) -> None:
        async def work(tx: Transaction) -> None:
            claim = await held.check(tx)
            tx.put(held.key, claim.model_copy(update={"renewed_at": self._context.now()}))

        while True:
            await asyncio.sleep(_RENEW_EVERY_SECONDS)
            with suppress(HabitusError):  # The run's own next write reports it.
                await self._context.db.transact(work)


async def _release(tx: Transaction, held: Held) -> None:
    await held.check(tx)
    tx.delete(held.key)
