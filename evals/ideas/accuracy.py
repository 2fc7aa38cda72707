"""The miner's accuracy on generated logs.

python -m evals.ideas.accuracy [FIRST_SEED]
"""

import sys
from collections import Counter
from collections.abc import Iterator

from evals.ideas import logs
from evals.ideas.scoring import mine, score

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
        by_size.setdefault(size, Counter()).update(score(log, mine(log)))
    return by_size


def described(total: Counter[str]) -> str:
    if not total["planted"]:
        return f"no idea in {total['quiet']} of {total['logs']} logs"
    precision, recall = total["right"] / max(total["shown"], 1), total["right"] / total["planted"]
    return f"precision {precision:.1%}, recall {recall:.1%} of {total['planted']} in {total['logs']} logs"


def main(first_seed: int = 5_000) -> None:
    for family in FAMILIES:
        by_size = scores(family, LOGS_BY_SIZE, first_seed)
        print(f"{family}: {described(sum(by_size.values(), Counter()))}")
        for size, total in by_size.items():
            print(f"  {size:6} events: {described(total)}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
