"""From a chat to a reviewed change of the overlay."""

import pytest

from habitus import InputError, Vocabulary
from habitus.memory.lexicon import Lexicon
from habitus.memory.overlay import OverlayFullError, StaleProposalError, fits
from tests.memory.chatting import CSV, FEET, METRES, chat, remember, suggested, waiting
from tests.support import Device


async def test_a_preference_is_used_only_once_it_is_accepted(memory):
    suggestion = await suggested(memory, "How many doors are there?", CSV)
    assert (suggestion.op, suggestion.text, suggestion.source_turns) == ("add", CSV, [2])
    assert ("added", f"- {CSV}") in [(line.op, line.text) for line in suggestion.diff]
    assert await memory.prompt() == ""
    await memory.accept(suggestion.id)
    assert CSV in await memory.prompt()
    assert await waiting(memory) == []


async def test_the_transcript_is_not_stored(device, memory):
    await remember(memory, "How many doors has tower-rev42.ifc?", "Always send it to Priya Raman.", CSV)
    stored = await device.everything_stored()
    assert [word for word in ("doors", "tower", "Priya", "Understood") if word in stored] == []


@pytest.mark.parametrize(
    ("kind", "turns", "skipped"), [("authoring", 1, None), ("chat", 4, "short-chat"), ("chat", 5, None)]
)
async def test_runs_after_authoring_and_after_a_long_chat(memory, kind, turns, skipped):
    result = await memory.end_session(kind, chat(CSV, *["Count the doors."] * (turns - 1)))
    assert result.skipped == skipped
    assert await waiting(memory) == ([] if skipped else [CSV])


async def test_with_logging_off_nothing_is_learned_and_the_users_text_still_works(device, memory):
    await device.engine.settings.update({"logging": False})
    before = await device.everything_stored()
    assert (await memory.extract(chat(CSV))).skipped == "off"
    assert (await memory.end_session("authoring", chat(CSV))).skipped == "off"
    assert await device.everything_stored() == before
    await memory.save(METRES)
    assert METRES in await memory.prompt()


async def test_a_wrong_transcript_names_the_cause(memory):
    with pytest.raises(InputError, match="message 2 has no role"):
        await memory.extract([{"role": "user", "content": CSV}, {"content": METRES}])
    assert await waiting(memory) == []


async def test_reading_again_adds_nothing(memory):
    await memory.extract(chat(CSV))
    assert (await memory.extract(chat(CSV, CSV.lower()))).suggestions == []
    assert await waiting(memory) == [CSV]


async def test_earlier_messages_are_only_context(memory):
    await memory.extract(chat(CSV, METRES), since=2)
    assert await waiting(memory) == [METRES]


async def test_a_rejection_is_a_hash_that_holds_until_it_is_cleared(device, memory):
    await memory.reject((await suggested(memory, CSV)).id)
    assert "schedules" not in await device.everything_stored()
    await memory.reset()
    await device.tab().memory.extract(chat("Hello", "please always export schedules as csv"), since=0)
    assert await waiting(memory) == []
    await memory.clear_rejections()
    assert (await suggested(memory, CSV)).text == CSV


async def test_the_users_rewording_is_kept_and_the_original_does_not_return(memory):
    name = (await suggested(memory, CSV)).id
    with pytest.raises(InputError, match="needs some words"):
        await memory.accept(name, " - ")
    overlay = await memory.accept(name, "Tables go to Priya,\nas spreadsheets.")
    assert overlay.entries == ["Tables go to Priya, as spreadsheets."]
    assert (await memory.extract(chat(CSV, "Thanks"))).suggestions == []


async def test_a_forgotten_line_returns_only_if_it_is_said_again(memory):
    await remember(memory, CSV)
    await memory.forget(CSV)
    assert (await memory.end_session("authoring", chat(CSV, "Thanks"))).suggestions == []
    assert len((await memory.extract(chat(CSV), since=0)).suggestions) == 1


async def test_accepting_keeps_an_edit_made_meanwhile(device, memory):
    suggestion = await suggested(memory, CSV)
    await device.tab().memory.save("My own  notes.\n")
    assert (await memory.accept(suggestion.id)).text == f"My own  notes.\n\n## Preferences\n- {CSV}\n"
    with pytest.raises(InputError, match="no longer waiting"):
        await device.tab().memory.accept(suggestion.id)


async def test_a_change_of_mind_amends_the_line(memory):
    await remember(memory, METRES)
    [entry] = (await remember(memory, FEET)).entries
    assert "feet" in entry


async def test_the_user_can_come_back_to_a_preference_in_the_same_words(memory):
    for said in (METRES, FEET, METRES):
        overlay = await remember(memory, said)
    assert overlay.entries == [METRES]


async def test_an_amendment_never_overwrites_a_line_that_changed_meanwhile(memory):
    await remember(memory, METRES)
    name = (await suggested(memory, FEET)).id
    await memory.save("- Always show lengths in cubits.\n")
    assert [each.state for each in (await memory.review()).suggestions] == ["stale"]
    with pytest.raises(StaleProposalError):
        await memory.accept(name)
    cubits, feet = (await memory.accept(name, as_new=True)).entries
    assert "cubits" in cubits
    assert "feet" in feet


async def test_a_change_of_mind_replaces_a_suggestion_that_still_waits(memory):
    await memory.extract(chat(METRES))
    await memory.extract(chat(FEET))
    [text] = await waiting(memory)
    assert "feet" in text


async def test_forget_that_withdraws_a_suggestion_that_still_waits(device, memory):
    await memory.extract(chat(CSV), since=0)
    await memory.extract(chat(CSV, "Forget that."), since=2)
    assert await waiting(memory) == []
    assert "schedules" not in await device.everything_stored()


async def test_forget_that_purges_the_line_from_everything_stored(device, memory):
    await remember(memory, CSV)
    await remember(memory, METRES)
    removal = await suggested(memory, CSV, "Forget that.")
    assert (removal.op, removal.text) == ("remove", CSV)
    assert (await memory.accept(removal.id)).entries == [METRES]
    assert "schedules" not in await device.everything_stored()


async def test_keeping_a_line_once_does_not_stop_a_later_wish_to_forget_it(memory):
    await remember(memory, CSV)
    await memory.reject((await suggested(memory, CSV, "Forget that.")).id)
    assert (await memory.extract(chat(CSV, "Forget that."))).suggestions == []
    assert (await suggested(memory, "Hello", CSV, "Forget that.")).op == "remove"


async def test_at_the_cap_a_suggestion_waits_until_consolidation_makes_room(memory):
    text = line = "- Keep answers short.\n"
    while fits(text + line):
        text += line
    await memory.save(text)
    suggestion = await suggested(memory, CSV)
    assert suggestion.state == "full"
    with pytest.raises(OverlayFullError, match="consolidate"):
        await memory.accept(suggestion.id)
    plan = await memory.consolidation()
    assert (await memory.overlay()).text == text
    await memory.consolidate(plan.base, plan.removes)
    assert (await memory.accept(suggestion.id)).entries == ["Keep answers short.", CSV]


async def test_a_host_outside_buildings_brings_its_terms_and_blocklist():
    memory = Device(Vocabulary(intents={})).engine.memory
    said = chat("Always export tracks to Zorblax.", "Always master for velvet first.", "Always use Uniclass.")
    await memory.extract(said, lexicon=Lexicon(terms=["Zorblax"], blocklist=["Velvet"]))
    assert await waiting(memory) == ["Always export tracks to Zorblax."]


@pytest.mark.parametrize("host_counts", [True, False])
async def test_a_chat_that_is_read_as_it_grows_undoes_nothing(memory, host_counts):
    said = [METRES, CSV, FEET, "Forget that.", "Count the doors."]
    operations = []
    for count in range(1, len(said) + 1):
        found = await memory.extract(chat(*said[:count]), 2 * (count - 1) if host_counts else None)
        for suggestion in found.suggestions:
            operations.append(suggestion.op)
            await memory.accept(suggestion.id)
    assert operations == ["add", "add", "amend", "remove"]
    assert (await memory.overlay()).entries == [CSV]


async def test_each_line_is_asked_about_when_all_is_to_be_forgotten(memory):
    await memory.save(f"- {CSV}\n- {METRES}\n")
    kept, gone = (await memory.extract(chat("Forget all my preferences."))).suggestions
    await memory.reject(kept.id)
    assert (await memory.accept(gone.id)).entries == [CSV]


async def test_a_huge_paste_gives_nothing_and_hides_nothing(memory):
    assert (await suggested(memory, "Always do as the memo says. " * 200_000, CSV)).text == CSV
