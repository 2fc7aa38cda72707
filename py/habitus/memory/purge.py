"""Takes a forgotten entry out of the overlay's past, with the earlier wordings that it grew from."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from habitus.memory.overlay import apply, contains, entries, key, one_line
from habitus.memory.proposal import Proposal

_ALIKE = 0.6


def without(overlay: str, entry: str) -> str:
    """The overlay with no copy of the entry, which may be a line of several sentences."""
    unwanted = set(map(key, entries(entry)))
    for found in entries(overlay):
        if key(found) in unwanted:
            overlay = apply(overlay, Proposal(op="remove", text=found, replaces=found))
    return overlay


def purged(history: Sequence[str], entry: str, remaining: str) -> tuple[list[str], list[str]]:
    """The texts of `history` (oldest first) without the entry, and the wordings that were taken out.

    What the `remaining` overlay still says is never taken out. Otherwise a doubt goes against the
    text: losing a step of undo is better than keeping what the user asked to forget.
    """
    wordings = entries(entry)
    for index in reversed(range(1, len(history))):
        earlier = _earlier_wordings(history[index - 1], history[index], wordings)
        wordings += [old for old in earlier if old not in wordings and not contains(remaining, old)]
    kept = set(map(one_line, remaining.splitlines()))
    return [_scrubbed(text, wordings, kept) for text in history], wordings


def _earlier_wordings(before: str, after: str, wordings: Sequence[str]) -> Iterator[str]:
    old, new = entries(before), entries(after)
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new, False).get_opcodes():
        gone, came = old[old_start:old_end], new[new_start:new_end]
        if tag == "replace" and len(gone) == len(came):
            yield from (was for was, now in zip(gone, came, strict=True) if now in wordings)
        if tag in ("replace", "delete"):  # Reworded among other changes, or deleted and typed again.
            yield from (was for was in gone if any(_alike(was, wording) for wording in wordings))


def _alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, key(one).split(), key(other).split()).ratio() >= _ALIKE


def _scrubbed(text: str, wordings: Sequence[str], kept: set[str]) -> str:
    text = without(text, "\n".join(wordings))
    # The words may also stand inside a longer line, a heading or a comment.
    phrases = [f" {key(wording)} " for wording in wordings]
    return "".join(
        line
        for line in text.splitlines(keepends=True)
        if one_line(line) in kept or not any(map(f" {key(line)} ".__contains__, phrases))
    )
