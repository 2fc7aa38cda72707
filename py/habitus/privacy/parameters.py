"""The policy for the action log's parameters."""

import re
from functools import lru_cache

from habitus.privacy import shapes

MAX_LENGTH = 64

_LABEL = re.compile(r"\w[\w.:+-]*")
_PROPERTY_TEST = re.compile(r"([A-Za-z_][\w.]*) ?==? ?(true|false)", re.IGNORECASE)


@lru_cache(maxsize=4096)
def looks_like_content(value: str) -> bool:
    value = value.strip()
    return (
        len(value) > MAX_LENGTH
        or shapes.is_file_name(value)
        or shapes.is_dotted_name(re.sub(r":\d+$", "", value))
        or shapes.has_global_id(value)
        or shapes.has_address(value)
        or shapes.has_long_number(value)
        or shapes.has_key(value)
    )


def is_label(value: str) -> bool:
    """One identifier, such as a developer writes. What users write tends to have spaces."""
    return len(value) <= MAX_LENGTH and bool(_LABEL.fullmatch(value)) and not looks_like_content(value)


def is_filter(value: str) -> bool:
    """A label ("walls"), or a property's name and a boolean ("IsExternal=true")."""
    if len(value) > MAX_LENGTH:
        return False
    test = _PROPERTY_TEST.fullmatch(value)
    # A colon could join a property to its value.
    return is_label(test[1] if test else value) and ":" not in value
