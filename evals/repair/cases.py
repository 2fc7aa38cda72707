"""Extensions with the verdict that each should get, for one pair of SDKs."""

import json
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from habitus.adapters.folders import load_sdk
from habitus.ifclite.bundle import Bundle, bundle_of
from habitus.sdk import Sdk

HERE = Path(__file__).parent
SUITES = {"bim": "house", "plant": "plant"}
"""Each suite's folder, and the fixture that its tests use by default."""


@dataclass(frozen=True)
class Case:
    name: str
    bundle: Bundle
    status: str
    category: str | None = None
    calls: list[str] = field(default_factory=list)
    """New methods that a right repair calls."""
    audits: list[Any] = field(default_factory=list)
    """Arguments that lead down the paths which its test leaves out."""


@dataclass(frozen=True)
class Suite:
    old: Sdk
    new: Sdk
    cases: list[Case]


def extension(name: str, source: str, capabilities: list[str], fixture: str, regex: str = ".") -> Bundle:
    manifest = {
        "manifestVersion": 1,
        "id": f"org.example.{name}",
        "name": name,
        "description": "A case for the repairer.",
        "version": "1.0.0",
        "engines": {"ifcLiteSdk": ">=1.0.0"},
        "capabilities": capabilities,
        "activation": ["onCommand:run"],
        "contributes": {"commands": [{"id": "run", "title": name}]},
        "entry": {"commands": {"run": "src/run.js"}},
        "tests": [{"name": "it runs", "command": "run", "fixture": fixture, "expect": {"regex": regex}}],
    }
    return bundle_of({"manifest.json": json.dumps(manifest), "src/run.js": source})


def load_suite(suite: str) -> Suite:
    folder = HERE / suite
    cases = [
        Case(
            name,
            extension(
                name,
                case["source"],
                ["model.read", *case.get("capabilities", [])],
                case.get("fixture", SUITES[suite]),
                case.get("regex", "."),
            ),
            case["status"],
            case.get("category"),
            case.get("calls", []),
            [{"audit": True}],
        )
        for name, case in tomllib.loads((folder / "cases.toml").read_text("utf-8")).items()
    ]
    return Suite(load_sdk(folder / "old"), load_sdk(folder / "new"), cases)
