"""The operations of MemoryService."""

from habitus.context import Context
from habitus.log.service import LogService


class MemoryService:
    def __init__(self, context: Context, log: LogService) -> None:
        self._context = context

    async def prompt(self) -> str:
        raise NotImplementedError
