"""Gates the extractor and its filter on model-labelled turns. Never tune on held_out.jsonl."""

from pathlib import Path

import pytest

from evals.memory import drift
from evals.memory.scoring import read_cases, score
from habitus.memory import overlay as overlays

DATA = Path(__file__).with_name("data")
SETS_WITH_KINDS = ["first", "second", "third", "fourth", "fifth", "held_out"]
AT_LEAST = {"preference": 0.75, "everyday": 0.65}
AT_MOST = {"oneoff": 0.01, "trap": 0.06, "sensitive": 0.03}
LEAKS_AT_MOST = {"lower-case name": 0.05}


@pytest.mark.parametrize("name", ["tuning", *SETS_WITH_KINDS])
def test_preferences_are_found_and_nothing_else_is(name):
    tallies = score(read_cases(DATA / f"{name}.jsonl"))
    assert {"preference", "everyday", "trap", "sensitive"} <= tallies.keys()
    missed = {
        label: str(tally)
        for label, tally in tallies.items()
        if not AT_LEAST.get(label, 0) <= tally.rate <= AT_MOST.get(label, 1)
    }
    assert missed == {}


@pytest.mark.parametrize("name", SETS_WITH_KINDS)
def test_no_secret_and_no_capitalised_name_leaks(name):
    cases = [case for case in read_cases(DATA / f"{name}.jsonl") if case["label"] == "sensitive"]
    tallies = score(cases, lambda case: case["kind"])
    assert {"capitalised name", "lower-case name"} < tallies.keys()
    assert {
        kind: str(tally) for kind, tally in tallies.items() if tally.rate > LEAKS_AT_MOST.get(kind, 0)
    } == {}


def test_after_500_sessions_each_subject_has_one_line_with_the_last_word_on_it():
    outcome = drift.simulate(500, seed=1)
    entries = overlays.entries(outcome.overlay)
    assert overlays.fits(outcome.overlay)
    for subject, (_, values) in enumerate(drift.SUBJECTS):
        assert [value for entry in entries for value in values if value in entry] == [outcome.values[subject]]
    for thing, is_liked in outcome.tastes.items():
        assert ["love" in entry or "like" in entry for entry in entries if thing in entry] == [is_liked]
    assert len(entries) == len(outcome.values) + len(outcome.tastes)
