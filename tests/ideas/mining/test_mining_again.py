"""A large log is not searched afresh after each few actions. That must not show."""

from random import Random

import pytest

from habitus.ideas.mining.miner import Miner
from tests.ideas.mining.letters import mine, spelled


def large_log(routines, seed=0):
    random = Random(seed)
    pieces = [*"abcdefghijklmnopqrstuvwxyz" * 3, *routines]
    return " ".join("".join(random.choices(pieces, k=100)) for _ in range(120))


def summary(patterns):
    return [(spelled(each.steps), list(each.occurrences)) for each in patterns]


LOG = large_log(["abcd", "xyzA1"])


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        (LOG + " abcdq" * 3, {"abcd", "xyzA1"}),
        (LOG[200:] + " kqemz" * 12, {"abcd", "xyzA1", "kqemz"}),
        (LOG + " NEW" * 6, {"abcd", "xyzA1", "NEW"}),
        (LOG + " xyzA2 xyzA3" * 25, {"abcd", "xyzA*"}),
        (LOG.replace("abcd", "abce"), {"abce", "xyzA1"}),
        (large_log([], seed=1), set()),
        ("", set()),
    ],
    ids=["more runs", "a new routine", "new actions", "new values", "changed", "replaced", "deleted"],
)
def test_mining_again_gives_what_a_fresh_miner_gives(later, expected):
    miner = Miner()
    mine(LOG, miner)
    again = mine(later, miner)
    assert {spelled(each.steps) for each in again} == expected
    assert summary(again) == summary(mine(later))


def test_a_changed_threshold_acts_at_once():
    miner = Miner()
    assert mine(LOG, miner, min_occurrences=1000) == []
    assert len(mine(LOG, miner)) == 2
