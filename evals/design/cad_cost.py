"""What a CAD evaluation costs once its frames are running, against the first one in a page."""

import asyncio
from statistics import median
from time import perf_counter

from habitus.adapters.headless import headless_host
from habitus.design.templates import template
from habitus.ports.evaluator import Evaluator


async def seconds(evaluator: Evaluator) -> float:
    began, parameters = perf_counter(), evaluator.problem.baseline
    solid = await evaluator.build(parameters)
    await evaluator.evaluate(parameters, solid.step)
    return perf_counter() - began


async def main() -> None:
    for name in ("sensor", "gripper", "vtol"):
        async with headless_host("habitus/design/cad.js", "habitus/design/blank.html") as host:
            evaluator = template(name, host)
            first, *later = [await seconds(evaluator) for _ in range(16)]
        print(f"{name}: first {first:.2f} s, later {median(later):.2f} s, ratio {first / median(later):.1f}")


if __name__ == "__main__":
    asyncio.run(main())
