"""The policy for the action log's parameters."""

import re

from habitus.privacy import shapes

MAX_LENGTH = 64

_LABEL = re.compile(r"\w[\w.:+-]*")
_PROPERTY_TEST = re.compile(r"([A-Za-z_][\w.-]*) ?[=!]?= ?(true|false)", re.IGNORECASE)

# What may follow the name of a file or a host: tower.rvt.0001, tower.ifc-copy, example.com:8080.
_SUFFIX = re.compile(r"(?:[._:-](?:v?\d+|copy|backup|old|orig|final|part|crdownload)|\.)+$", re.IGNORECASE)
_PACKAGE_ID = re.compile(r"com(?:\.[\w-]+){2,}")
# IFClite ends the id of a flavor's copy with the time in milliseconds.
_COPY_TIME = re.compile(r"(?<=[a-z])-1\d{12}$")
_COMMAND = re.compile(
    r"[\w.-]+\.(?:add|all|box|cut|end|fit|get|low|max|min|new|off|on|out|pan|pen|row|run|set|top|up|[23]d|v\d+)"
    r"|(?:zoom|fade|ease|sign|check)\.in"
)
_ADDRESS = re.compile(
    r"^(?:www\.|localhost\b)|\.(?:com|org|net|edu|gov|io)(?::\d+)?\.?$"
    r"|\b(?:mailto|tel|sms):|\b\d{3}-\d{4}\b|\b[0-9a-f]{2}(?:-[0-9a-f]{2}){5}\b"
    r"|^\d+[a-z]?[ ._-].+[ ._-](?:street|st|road|rd|avenue|ave|lane|drive|boulevard|blvd)\b",
    re.IGNORECASE,
)
_CREDENTIAL = re.compile(r"(?:password|passwd|pwd|secret|token|bearer|api[_-]?key):", re.IGNORECASE)


def looks_like_content(value: str) -> bool:
    value = value.strip()
    return (
        len(value) > MAX_LENGTH
        or _names_a_file_or_host(value)
        or shapes.has_global_id(value)
        or shapes.has_address(value)
        or shapes.has_long_number((_COPY_TIME.sub("", value) if "." in value else value).replace("_", "-"))
        or shapes.has_key(value)
        or bool(_ADDRESS.search(value) or _CREDENTIAL.search(value))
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


def _names_a_file_or_host(value: str) -> bool:
    """Developers use dots too: in com.example.export.csv, and in edit.cut."""
    if "." not in value or _PACKAGE_ID.fullmatch(value):
        return False
    return any(
        shapes.is_file_name(name) or (shapes.is_dotted_name(name) and not _COMMAND.fullmatch(name))
        for name in (value, _SUFFIX.sub("", value))
    )
