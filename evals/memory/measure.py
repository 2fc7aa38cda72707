"""Prints the extractor's figures: `python -m evals.memory.measure [FOLDER_OR_FILE...]`.

With no argument it reads the project's own sets. docs/figures/memory.md describes the outside files.
"""

import argparse
import json
from pathlib import Path

from evals.memory.scoring import read_cases, score
from habitus.ifclite.terms import TERMS
from habitus.privacy.prose import ProseFilter

# The label of the rows that have none, by their file.
LABELS = {"preferences": "preference", "oneoffs": "oneoff", "private": "sensitive"}
HALVES = {"all": slice(None), "tuning": slice(0, None, 2), "held-out": slice(1, None, 2)}


def group(case):
    if case.get("kind") in ("person", "organization"):
        return "sensitive: lower-case name" if case["secret"].islower() else "sensitive: capitalised name"
    if "kind" in case:
        return f"sensitive: {case['kind'] if 'name' in case['kind'] else 'other'}"
    source = case.get("source", "").partition(":")[0]
    return f"{case['label']}: {source}" if source else case["label"]


def report(path, half, show_faults):
    if path.suffix == ".json":
        names = [name for group in json.loads(path.read_text("utf-8")).values() for name in group][half]
        prose = ProseFilter(TERMS)
        dropped = [name for name in names if not prose.allows(f"Always include {name} in exports.")]
        print(f"{path.name:20} {'terms kept':32} {len(names) - len(dropped)}/{len(names)}")
        if show_faults:
            print("   ", *dropped)
        return
    cases = [{"label": LABELS.get(path.stem)} | case for case in read_cases(path)[half]]
    for name, tally in sorted(score(cases, group).items()):
        print(f"{path.name:20} {name:32} {tally}")
        for fault in tally.faults if show_faults else ():
            print("   ", *(repr(part)[:300] for part in fault))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[Path(__file__).with_name("data")])
    parser.add_argument("--half", choices=HALVES, default="all", help="tuning is rows 1, 3, 5...")
    parser.add_argument("--faults", action="store_true", help="list them; never do so for held-out data")
    arguments = parser.parse_args()
    for given in arguments.paths:
        for path in sorted(given.glob("*.json*")) if given.is_dir() else [given]:
            report(path, HALVES[arguments.half], arguments.faults)


if __name__ == "__main__":
    main()
