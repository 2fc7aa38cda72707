"""The operations of ModelService."""

from habitus.context import Context
from habitus.ports.model import Model


class ModelService:
    def __init__(self, context: Context) -> None:
        self._context = context

    def connected(self) -> Model | None:
        return None
