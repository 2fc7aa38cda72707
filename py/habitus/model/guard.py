"""The promises that hold for every model, whoever serves it."""

import asyncio

from habitus.model.failures import failure
from habitus.ports.model import Model, ModelError, ModelReply, ModelRequest

# Local servers take a dummy such as "none", and removing that would damage ordinary text.
_SHORTEST_REAL_KEY = 8


class GuardedModel:
    """Keeps the key out of prompts and replies, keeps to the time limit, and sends nothing once closed."""

    def __init__(self, model: Model, key: str = "") -> None:
        self._model: Model | None = model
        self._key = key

    def close(self) -> None:
        """A loop may still hold this object, so it lets go of the model and the key."""
        self._model, self._key = None, ""

    async def complete(self, request: ModelRequest) -> ModelReply:
        model, key = self._model, self._key
        if model is None:
            raise ModelError("unavailable", "The model was disconnected.")
        clean = {"system": _without(key, request.system), "prompt": _without(key, request.prompt)}
        try:
            async with asyncio.timeout(request.timeout_seconds):
                reply = await model.complete(request.model_copy(update=clean))
        except TimeoutError:
            raise failure("timeout") from None
        if not reply.text.strip():
            raise failure("bad-answer", reply.usage)
        return ModelReply(text=_without(key, reply.text), usage=reply.usage)


def _without(key: str, text: str) -> str:
    return text.replace(key, "[key removed]") if len(key) >= _SHORTEST_REAL_KEY else text
