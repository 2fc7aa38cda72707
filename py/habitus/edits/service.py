"""The operations of EditsService."""

from habitus.context import Context


class EditsService:
    def __init__(self, context: Context) -> None:
        self._context = context

    async def idle(self) -> None:
        raise NotImplementedError

    async def prompt(self, family: str) -> str:
        raise NotImplementedError

    async def record(self, records: dict[str, list[dict[str, object]]]) -> None:
        raise NotImplementedError
