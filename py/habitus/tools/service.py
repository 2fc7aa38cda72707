"""The operations of ToolsService."""

from habitus.context import Context


class ToolsService:
    def __init__(self, context: Context) -> None:
        self._context = context
