import runpy
from pathlib import Path

import pytest

import habitus.design
from habitus.adapters.task_files import load_task
from habitus.design.custom import evaluator_for
from habitus.design.taskfile import plan, read_task
from habitus.ports.host import NoHost

EXAMPLES = Path(habitus.design.__file__).parent / "examples"


def planned(name):
    text, files, _ = load_task(EXAMPLES / f"{name}.yaml")
    task = read_task(text)
    return plan(task, evaluator_for(task, files, NoHost()).problem)


@pytest.mark.parametrize("name", ["sensor", "gripper", "vtol", "bracket"])
def test_an_example_is_a_sound_task_and_names_a_method_for_each_metric(name):
    problem = planned(name).problem
    assert problem.methods.keys() == problem.metrics.keys()


def test_the_welded_beam_has_its_published_optimum():
    evaluate = runpy.run_path(str(EXAMPLES / "welded_beam" / "evaluate.py"))["evaluate"]
    beam = planned("welded_beam")
    found = evaluate(
        dict(zip(beam.problem.baseline, (0.205730, 3.470489, 9.036624, 0.205730), strict=True)), None
    )
    assert found.keys() == beam.problem.metrics.keys()
    binding = {"cost": 1.724852, "shear_psi": 13_600, "bending_psi": 30_000, "buckling_lb": 6000}
    assert {name: found[name] for name in binding} == pytest.approx(binding, rel=1e-5)
