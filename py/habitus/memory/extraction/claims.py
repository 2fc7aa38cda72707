"""What a preference says, as far as is needed to tell a repeat from a change of mind."""

from collections.abc import Sequence
from typing import NamedTuple

Values = frozenset[tuple[str, str]]

ROLE = frozenset(["role"])
# "Export as CSV" and "I prefer CSV" say the same.
_UNDERSTOOD = frozenset(["export", "answer"])


class Claim(NamedTuple):
    """To say "never print schedules in A4" is to be against the topic {print, schedule} with the value A4."""

    is_against: bool
    topic: frozenset[str]
    values: Values
    """Each is a kind and one of its values, which exclude each other."""

    @property
    def words(self) -> frozenset[str]:
        return self.topic | {value for _, value in self.values}


def all_implied(claims: Sequence[Claim], known: Sequence[Claim]) -> bool:
    """Whether the claims say nothing new. "CSV, not PDF" adds nothing to "CSV"."""
    wanted = {claim.topic for claim in claims if not claim.is_against}
    telling = [claim for claim in claims if not (claim.is_against and claim.values and claim.topic in wanted)]
    return bool(telling) and all(any(_implies(old, claim) for old in known) for claim in telling)


def _implies(known: Claim, new: Claim) -> bool:
    if known.is_against != new.is_against:
        return False
    if new.values:
        return known.topic ^ new.topic <= _UNDERSTOOD and new.values <= known.values
    return known.topic == new.topic and not known.values


def overrules(new: Claim, old: Claim, is_change: bool) -> bool:
    """A narrower rule is an exception to a wider one, unless the user says that they changed their mind."""
    if new.is_against != old.is_against:
        return _reverses(new, old, is_change)
    if new.is_against or not _differ(new.values, old.values) or (new.topic == ROLE and not is_change):
        return False
    if not new.topic and not _differ(
        frozenset(value for value in new.values if value[0] != "term"), old.values
    ):
        return False  # "Use Revit" and "use Uniclass" are not about one thing.
    new_topic, old_topic = new.topic - _UNDERSTOOD, old.topic - _UNDERSTOOD
    is_narrower = old_topic < new_topic and bool(old.topic)
    return new_topic == old_topic or (is_change and (new_topic < old_topic or is_narrower))


def _reverses(new: Claim, old: Claim, is_change: bool) -> bool:
    against, wanted = (new, old) if new.is_against else (old, new)
    if against.values:
        return against.values <= wanted.values and new.topic - _UNDERSTOOD <= old.topic
    return new.topic == old.topic or (is_change and bool(new.topic - _UNDERSTOOD) and new.topic <= old.topic)


def _differ(new: Values, old: Values) -> bool:
    for kind in {kind for kind, _ in new}:
        mine, theirs = ({value for of, value in values if of == kind} for values in (new, old))
        if theirs and not (mine <= theirs or theirs <= mine):
            return True
    return False
