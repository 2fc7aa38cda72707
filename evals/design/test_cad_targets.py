"""The sensor and gripper targets, through the command line, with every mass measured from a STEP file."""

import json
from importlib import resources

import pytest

from evals.design.stand_ins import gripper_metrics, sensor_metrics
from tests.support import run_command


@pytest.mark.extended
@pytest.mark.parametrize(
    ("name", "evaluations", "target", "stand_in"),
    [("sensor", 80, 30.63, sensor_metrics), ("gripper", 300, 200, gripper_metrics)],
)
def test_the_example_task_meets_its_target(capsys, tmp_path, name, evaluations, target, stand_in):
    task = resources.files("habitus.design") / "examples" / f"{name}.yaml"
    status, output, errors = run_command(capsys, "design", "run", task, "--store", tmp_path, "--json")
    assert status == 0, errors
    print(output)
    result = json.loads(output)
    assert result["evaluations"] <= evaluations
    assert result["best"]["metrics"]["mass_g"] <= target
    assert result["best"]["metrics"] == pytest.approx(stand_in(result["best"]["parameters"]), rel=1e-3)
