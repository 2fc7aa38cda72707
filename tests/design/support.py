"""A shelf to optimise, on a device whose evaluator and model a test can script, watch and crash."""

import json

from habitus import Engine
from habitus.ports.model import ModelReply, Usage
from tests.support import Device

TASK = """version: 1
object: {slug: shelf, name: Shelf}
task: {template: custom, path: shelf}
objective: {metric: mass, direction: minimize}
constraints:
  - {metric: sag, operator: "<=", value: %s, unit: mm}
run: {iterations: %d, seed: %d%s}
"""

SIZE = {"type": "number", "minimum": 1, "maximum": 10}
PROBLEM = {
    "name": "shelf",
    "baseline": {"width": 8, "depth": 8, "wood": "oak"},
    "parameters_schema": {"properties": {"width": SIZE, "depth": SIZE, "wood": {"enum": ["oak", "pine"]}}},
    "metrics": {"mass": "g", "sag": "mm"},
}
FILES = {"task.json": json.dumps(PROBLEM), "evaluate.py": "# The device evaluates."}
USAGE = Usage(input_tokens=1000, output_tokens=100)


def task(iterations=8, sag=1, seed=3, more=""):
    return TASK % (sag, iterations, seed, more and f", {more}")


def shelf(width, depth, wood):
    density, stiffness = {"oak": (1, 1), "pine": (0.6, 0.8)}[wood]
    return {"metrics": {"mass": density * width * depth, "sag": 100 / (stiffness * width * depth**3)}}


class Crash(BaseException):
    """The worker's death: nothing in the engine may handle it."""


class Workshop(Device):
    def __init__(self, model=None):
        self.evaluate = shelf
        self.model = model
        """From the facts of a request to the answer: text, a value for JSON, or an error to raise."""
        self.evaluated, self.requests, self.phases = [], [], []
        self.during_evaluation = None
        super().__init__()

    @property
    def design(self):
        return self.engine.design

    def tab(self):
        workshop = self

        class Connected(Engine):
            async def _connected_model(self):
                return workshop if workshop.model else None

        return Connected(self.store, host=self, now=lambda: self.time)

    async def call(self, name, payload=None):
        if name == "design.isAlive":
            return True
        if name != "design.runEvaluator":
            return None
        self.evaluated.append(payload["parameters"])
        if self.during_evaluation:
            await self.during_evaluation()
        return self.evaluate(**payload["parameters"])

    def emit(self, event, detail=None):
        if event == "design.progress":
            self.phases.append((detail["iteration"], detail["phase"]))

    async def complete(self, request):
        self.requests.append(json.loads(request.prompt))
        answer = self.model(self.requests[-1])
        if isinstance(answer, BaseException):
            raise answer
        return ModelReply(text=answer if isinstance(answer, str) else json.dumps(answer), usage=USAGE)

    async def run(self, text=None, files=FILES, **options):
        return await self.finish(await self.design.create(text or task(), files, **options))

    async def finish(self, run):
        await self.design.resume(run.id)
        return await self.design.detail(run.id)

    @property
    def proposal_requests(self):
        return [facts for facts in self.requests if "latest" not in facts]


def scripted(parameters=None, **reflection):
    """A model whose answer depends on the request alone. It tests control flow, never quality."""

    def answer(facts):
        left = facts["evaluationsLeft"]
        if "latest" in facts:
            return {"lesson": f"Width is cheap to lose ({left}).", "nextFocus": "Depth.", **reflection}
        usual = {"width": 2 + left / 2, "depth": 5, "wood": "oak"}
        return {"parameters": parameters or usual, "rationale": "Narrower."}

    return answer


def best(detail):
    return next(each for each in detail.candidates if each.id == detail.run.best_id)


def history(detail):
    """All that a run found, without its ids and times."""
    found = [
        (each.parameters, each.metrics, each.origin, each.usage, each.lesson and each.lesson.text)
        for each in detail.candidates
    ]
    return found, round(detail.run.spent_usd, 9)


def said(detail):
    return " ".join(event.message for event in detail.events)
