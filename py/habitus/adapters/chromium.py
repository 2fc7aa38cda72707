"""Finds and starts a headless Chromium."""

from __future__ import annotations

import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from habitus.errors import HabitusError

if TYPE_CHECKING:
    from playwright.async_api import Browser

SETTING = "HABITUS_CHROMIUM"

FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
)

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "msedge")


def find_chromium() -> str | None:
    """The program in the setting, or else the first on PATH."""
    if chosen := os.environ.get(SETTING):
        found = shutil.which(chosen)
        if not found:
            raise HabitusError(f"{SETTING} is set to {chosen}, which is not a program.")
        return found
    return next(filter(None, map(shutil.which, _NAMES)), None)


@asynccontextmanager
async def chromium() -> AsyncIterator[Browser]:
    try:
        from playwright.async_api import Error, async_playwright
    except ImportError:
        raise HabitusError(
            "This needs a browser. Install the `browser` extra "
            '(in a checkout: pip install ".[browser]") and Chromium.'
        ) from None
    async with async_playwright() as playwright:
        program = find_chromium() or playwright.chromium.executable_path
        if not Path(program).exists():
            raise HabitusError(
                f"This needs Chromium. Install it (`playwright install chromium`, or your system's package), "
                f"or name it in {SETTING}."
            )
        try:
            browser = await playwright.chromium.launch(
                executable_path=program, args=FLAGS, handle_sigint=False
            )
        except Error as error:
            raise HabitusError(f"Chromium did not start: {error.message.splitlines()[0]}") from None
        try:
            yield browser
        finally:
            await browser.close()
