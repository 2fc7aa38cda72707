"""The operations of RepairService."""

from habitus.context import Context
from habitus.tools.service import ToolsService


class RepairService:
    def __init__(self, context: Context, tools: ToolsService) -> None:
        self._context = context
