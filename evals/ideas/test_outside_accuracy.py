"""The same targets, on the second set of generators."""

from collections import Counter

import pytest

from evals.ideas.accuracy import LOGS_BY_SIZE, outside_scores

FIRST_SEED = 1_000
FEW = {60: 60, 300: 60, 2_000: 10}

pytestmark = pytest.mark.parametrize(
    "sizes", [pytest.param(FEW, id="few"), pytest.param(LOGS_BY_SIZE, id="all", marks=pytest.mark.extended)]
)


def total(family, sizes):
    return sum(outside_scores(family, sizes, FIRST_SEED).values(), Counter())


@pytest.mark.parametrize("family", ["noise only", "everyday, shuffled"])
def test_logs_without_a_routine_give_no_idea(family, sizes):
    result = total(family, sizes)
    assert result["quiet"] >= 0.98 * result["logs"] > 0


@pytest.mark.parametrize(
    ("family", "recall"),
    [
        ("clean", 0.98),
        ("interrupted", 0.95),
        ("with a slot", 0.95),
        ("conditional", 0.95),
        ("long routines", 0.95),
    ],
)
def test_finds_planted_routines_and_little_else(family, recall, sizes):
    result = total(family, sizes)
    assert result["right"] >= 0.95 * result["shown"]
    assert result["right"] >= recall * result["planted"] > 0


def test_every_everyday_log_gives_ideas(sizes):
    result = total("everyday", sizes)
    assert result["quiet"] == 0 < result["logs"]
