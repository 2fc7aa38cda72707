"""A Vite and React host with a vocabulary of its own installs the npm tarball."""

import re
import shutil

from playwright.async_api import expect

from habitus.adapters.server import serving
from habitus.cli import main
from tests.browser.pages import assert_accessible
from tests.programs import ROOT, run

EXAMPLE = ROOT / "web" / "example"
USES_THE_ELEMENTS_TYPES = """
import { habitus } from "./habitus";
document.createElement("habitus-ideas").habitus = habitus;
addEventListener("habitus-author", ({ detail }) => detail.plan.summary);
"""


def test_the_docs_show_the_example_as_it_is():
    manual = (ROOT / "docs" / "embedding.md").read_text(encoding="utf-8")
    for name in ("src/habitus.ts", "vite.config.js"):
        assert (EXAMPLE / name).read_text(encoding="utf-8") in manual


async def test_the_example_host_gets_an_idea_and_a_preference(profile, tmp_path):
    assert main(["build", str(tmp_path / "built")]) == 0
    (tarball,) = tmp_path.glob("built/*.tgz")
    host = shutil.copytree(
        EXAMPLE, tmp_path / "host", ignore=shutil.ignore_patterns("node_modules", "public")
    )
    (host / "src" / "typed.ts").write_text(USES_THE_ELEMENTS_TYPES, encoding="utf-8")
    run("npm", "install", "--include=dev", "--no-audit", "--no-fund", tarball, cwd=host)
    run("npm", "run", "build", cwd=host)

    with serving(host) as server:
        page = await profile.new_page()
        await page.goto(f"{server}dist/")
        await page.get_by_label("Sessions it must span").fill("1")
        for _ in range(4):
            for name in ("Next photo", "Apply sepia", "Save webp"):
                await page.get_by_role("button", name=name).click()
        await page.get_by_role("button", name="Mine now").click()
        await expect(page.locator(".routine")).to_have_text(
            ["Open next photo → apply sepia filter → save as webp"]
        )

        await page.get_by_label("Message").fill("From now on, convert my photos to sRGB.")
        await page.get_by_role("button", name="Send").click()
        await page.get_by_role("button", name="Accept", exact=True).click()
        await expect(page.locator("habitus-memory textarea")).to_have_value(re.compile("my photos to sRGB"))
        await assert_accessible(page)
