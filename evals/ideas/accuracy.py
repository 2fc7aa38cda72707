"""The miner's accuracy on generated logs.

python -m evals.ideas.accuracy [--outside] [--first-seed N] [FAMILY...]
"""

import argparse
from collections import Counter
from collections.abc import Iterator

from evals.ideas import logs, outside_logs
from evals.ideas.scoring import mine, mine_export, score

FAMILIES: dict[str, logs.Family] = {
    "noise only": logs.noise_only,
    "clean": logs.clean,
    "interrupted": logs.interrupted,
    "with a slot": logs.with_slot,
    "conditional": logs.conditional,
    "long routines": logs.long_routines,
    "everyday": logs.everyday,
    "everyday, shuffled": logs.shuffled,
}
OUTSIDE = dict(zip(FAMILIES, outside_logs.FAMILIES, strict=True))
SMALLEST = {"long routines": 2_000, "everyday": 2_000, "everyday, shuffled": 2_000}
LOGS_BY_SIZE = {60: 60, 300: 60, 2_000: 40, 10_000: 12, 50_000: 6}


def generated(family: str, logs_by_size: dict[int, int], first_seed: int) -> Iterator[tuple[int, logs.Log]]:
    for size, count in logs_by_size.items():
        if size >= SMALLEST.get(family, 0):
            for seed in range(first_seed, first_seed + count):
                yield size, FAMILIES[family](logs.Scene(seed, size))


def scores(family: str, logs_by_size: dict[int, int], first_seed: int) -> dict[int, Counter[str]]:
    by_size: dict[int, Counter[str]] = {}
    for size, log in generated(family, logs_by_size, first_seed):
        by_size.setdefault(size, Counter()).update(score(log.routines, mine(log)))
    return by_size


def outside_scores(family: str, logs_by_size: dict[int, int], first_seed: int) -> dict[int, Counter[str]]:
    by_size: dict[int, Counter[str]] = {}
    for size, count in logs_by_size.items():
        if size >= SMALLEST.get(family, 0):
            for seed in range(first_seed, first_seed + count):
                export, routines = outside_logs.make(OUTSIDE[family], size, seed)
                by_size.setdefault(size, Counter()).update(score(routines, mine_export(export)))
    return by_size


def described(total: Counter[str]) -> str:
    if not total["planted"]:
        return f"no idea in {total['quiet']} of {total['logs']} logs"
    precision, recall = total["right"] / max(total["shown"], 1), total["right"] / total["planted"]
    return f"precision {precision:.1%}, recall {recall:.1%} of {total['planted']} in {total['logs']} logs"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", default=list(FAMILIES), metavar="FAMILY")
    parser.add_argument("--outside", action="store_true", help="the second set of generators")
    parser.add_argument("--first-seed", type=int, default=200_000)
    arguments = parser.parse_args()
    for family in arguments.families:
        by_size = (outside_scores if arguments.outside else scores)(
            family, LOGS_BY_SIZE, arguments.first_seed
        )
        print(f"{family}: {described(sum(by_size.values(), Counter()))}")
        for size, total in by_size.items():
            print(f"  {size:6} events: {described(total)}", flush=True)


if __name__ == "__main__":
    main()
