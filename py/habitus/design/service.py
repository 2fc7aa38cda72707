"""The operations of DesignService."""

from habitus.context import Context


class DesignService:
    def __init__(self, context: Context) -> None:
        self._context = context
