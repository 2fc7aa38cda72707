"""The design loop's host outside a page. It starts a browser only when a task asks for CAD."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

from habitus.adapters.evaluate_process import EvaluateProcess
from habitus.adapters.presence import is_alive, presence
from habitus.ports.host import Host, NoHost

TIME_LIMIT_SECONDS = 60


class DesignHost(NoHost):
    def __init__(self, stack: AsyncExitStack, process: EvaluateProcess) -> None:
        self._stack, self._process = stack, process
        self._id = stack.enter_context(presence())
        self._cad: Host | None = None
        self.on_progress: Callable[[dict[str, Any]], None] = lambda detail: None

    async def call(self, name: str, payload: Any = None) -> Any:
        if name == "design.claimant":
            return {"id": self._id, "exclusive": False}
        if name == "design.isAlive":
            return is_alive(payload["id"])
        if name == "design.runEvaluator":
            return await self._process.evaluate(**payload)
        if not name.startswith("cad."):
            return None
        if not self._cad:
            from habitus.adapters.headless import headless_host

            page = headless_host("habitus/design/cad.js", "habitus/design/blank.html")
            self._cad = await self._stack.enter_async_context(page)
        return await self._cad.call(name, payload)

    def emit(self, event: str, detail: Any = None) -> None:
        if event == "design.progress":
            self.on_progress(detail)


@asynccontextmanager
async def design_host(
    folder: Path | None = None, seconds: float = TIME_LIMIT_SECONDS
) -> AsyncIterator[DesignHost]:
    """`folder` is a custom task's, and `seconds` is the time that its evaluate.py has for one candidate."""
    async with AsyncExitStack() as stack:
        process = EvaluateProcess(folder, seconds)
        stack.push_async_callback(process.close)
        yield DesignHost(stack, process)
