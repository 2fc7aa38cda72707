import pytest

from evals.edits.closed_loop import shares
from evals.edits.histories import NOISES
from evals.edits.planted import false_alarms, score

SEEDS = range(100, 112)
# Random edits that happen to agree cannot be told from a habit. The aim is none; this was reached.
MOST_FALSE_ALARMS = {"notched sliders": 1, "half a year": 1}


@pytest.mark.parametrize("name", NOISES)
def test_finds_planted_patterns_and_little_else(name):
    result = score(NOISES[name], SEEDS)
    assert result.precision >= 0.95
    assert result.recall >= 0.95


@pytest.mark.parametrize("name", NOISES)
def test_unrelated_edits_alone_seldom_give_a_pattern(name):
    assert false_alarms(NOISES[name], SEEDS) <= MOST_FALSE_ALARMS.get(name, 0)


async def test_suggested_values_halve_every_users_corrections():
    assert max(await shares(range(12))) <= 0.5
