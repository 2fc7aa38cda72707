"""The operations of IdeasService."""

from habitus.context import Context
from habitus.log.service import LogService


class IdeasService:
    def __init__(self, context: Context, log: LogService) -> None:
        self._context = context

    async def refresh(self) -> None:
        raise NotImplementedError
