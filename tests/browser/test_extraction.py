"""The extractor and its word lists in the real worker."""

from tests.browser.pages import open_host

KEPT = [
    "alwyas use a tolerance of 0.005 m",
    "Wandflächen bitte immer in m² angeben.",
    "Désormais, regroupe les quantités par étage.",
    "Nunca incluyas el mobiliario.",
]
DROPPED = [
    "always copy priya on reports",
    "Berichte immer an Müller schicken.",
    "I prefer tea for my asthma.",
]


async def test_every_language_is_read_and_filtered_and_a_paste_is_passed_over(profile, site):
    page = await open_host(profile, site)
    found = await page.evaluate(
        """async (texts) => {
          const paste = "Always use metric. ".repeat(270_000);
          const messages = [...texts, paste].map((content) => ({ role: "user", content }));
          return (await habitus.memory.extract(messages)).suggestions.map(({ text }) => text);
        }""",
        KEPT + DROPPED,
    )
    assert sorted(found) == sorted(KEPT)
