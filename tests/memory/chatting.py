"""Shorthands for the tests of the memory service."""

CSV = "Always export schedules as CSV."
METRES = "Always show lengths in metres."
FEET = "From now on, show lengths in feet."


def chat(*said):
    return [
        message
        for text in said
        for message in ({"role": "user", "content": text}, {"role": "assistant", "content": "Understood."})
    ]


async def waiting(memory):
    return [suggestion.text for suggestion in (await memory.review()).suggestions]


async def suggested(memory, *said):
    [suggestion] = (await memory.extract(chat(*said))).suggestions
    return suggestion


async def remember(memory, *said):
    return await memory.accept((await suggested(memory, *said)).id)
