from habitus.design.records import Lesson
from habitus.design.retrieval import relevant
from tests.design.support import FILES, Workshop, best, history, said, scripted, shelf, task


def lessons(*texts):
    return [
        Lesson(
            run_id="0" * 12, version=at, text=text, next_focus="", evidence=[], author="model", created_at=0
        )
        for at, text in enumerate(texts)
    ]


async def test_lessons_are_chosen_by_their_words_and_then_by_recency():
    known = lessons("A thin wall buckles.", "Paint is heavy.", "Holes are free.", "Ribs add mass.")
    chosen, _ = await relevant(known, "Which WALL buckles?", 2, None)
    assert chosen == [known[0], known[3]]


async def test_a_run_starts_from_what_a_compatible_run_found_but_measures_it_again():
    shop = Workshop()
    first = await shop.run(task(25))
    second = await shop.run(task(2, seed=4))
    assert best(second).parameters == best(first).parameters == shop.evaluated[-1]
    assert "Recalled from compatible runs" in said(second)


async def test_a_run_under_another_evaluator_is_not_recalled():
    shop = Workshop()
    await shop.run(task(25), FILES | {"evaluate.py": "# Another evaluator."})
    assert history(await shop.run()) == history(await Workshop().run())


async def test_recalled_figures_that_do_not_hold_are_dropped():
    shop = Workshop()
    await shop.run(task(25))
    shop.evaluate = lambda width, depth, wood: shelf(width, depth / 1.5, wood)  # As if a data file changed.
    assert best(await shop.run(task(30, seed=4))).metrics["mass"] < 3.01


async def test_what_a_run_recalls_is_frozen_at_its_start():
    results = []
    for remove in (False, True):
        shop = Workshop()
        first = await shop.run()
        second = await shop.design.create(task(sag=0.5), FILES)
        if remove:
            await shop.design.remove(first.run.id)
        results.append(history(await shop.finish(second)))
    assert results[0] == results[1]


async def test_an_old_failure_of_each_kind_stays_in_the_model_s_view():
    shop = Workshop()
    shop.evaluate = lambda **given: {"failure": "Pine splits."} if given["wood"] == "pine" else shelf(**given)
    await shop.run(task(40))
    shop.model = scripted()
    await shop.run(task(2, seed=4))
    (facts,) = shop.proposal_requests
    assert len(facts["evidence"]) <= 11
    assert any(result.get("failure") == "Pine splits." for result in facts["evidence"])
    assert any(result["broken"] == ["sag <= 1"] for result in facts["evidence"])
