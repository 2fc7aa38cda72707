"""Builds the site whenever the package is built, so that the wheel holds it."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class SiteHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # The core wheel is for micropip and for library use, which need no web assets.
        if not os.environ.get("HABITUS_CORE_WHEEL"):
            subprocess.run([sys.executable, Path(self.root, "web", "build")], check=True)
            build_data["artifacts"].append("py/habitus/_site")
