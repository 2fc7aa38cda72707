"""Finds the sentences of a turn that are the writer's own: no code, quotation or pasted document."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from habitus.memory.extraction.phrasebook import Library, Reading

MAX_TURN = 6_000
"""Characters, not counting code. Nobody types more, so a longer turn is a paste and is not read."""
MAX_SENTENCE = 400

_FENCE = re.compile(r"```|~~~|\"\"\"")
_LONGEST_WITH_CODE = 200_000
_BULLET = re.compile(r"\s*(?:[-*+•–]|\(?\d{1,2}[.)]|[a-z]\))\s+")
_QUOTED_LINE = re.compile(r"\s*(?:>|\||//|/\*|#|<\w|--\s?\w|\$ )|(?: {4}|\t)")
_CODE = re.compile(r"[{}]|=>|==|\w\(.{0,80}\);|\w ?= ?[\"'\[]|\b(?:const|let|var|def) \w+ ?[=(]")
# From such a line on, the turn is a letter, a log or another chat.
_DOCUMENT = re.compile(
    r"\s*(?:(?:from|to|subject|sent|von|betreff|objet|asunto|user|assistant|system):|dear \w|[-=_]{3}"
    r"|(?:hi|hello) (?:all|team|everyone)\b|\d+\.\d+(?:\.\d+)* [A-Z]|(?:section|clause|chapter) \d)",
    re.IGNORECASE,
)
_QUOTATION = re.compile(
    r"\"[^\"]*\"|[“„][^“”]*[”“]|«[^«»]*»|`[^`]*`|(?<!\w)['‘][^'‘’]*(?:['’]\w[^'‘’]*){0,3}['’](?!\w)"
)
_BREAK = re.compile(r"[.!?…]+[\"”')]?\s+|[。！？]")
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.g|i\.e|z\.b|d\.h|vs|approx|incl|excl|min|max|mr|mrs|ms|dr|prof|st|sr|sra|mme|apt|nr|ca|bzw)"
    r"|(?<![\d,] )(?<!in )(?<!and )(?<![\w/'’])[^\W\d])$",
    re.IGNORECASE,
)


class Sentence(NamedTuple):
    reading: Reading
    heading: Reading | None
    """The line that introduces the list which it is in."""


def own_sentences(content: str, library: Library) -> list[Sentence]:
    if len(content) > _LONGEST_WITH_CODE:
        return []
    prose = "\n".join(_FENCE.split(content)[::2])
    if len(prose) > MAX_TURN:
        return []
    found: list[Sentence] = []
    heading = None
    for line in _lines(prose):
        bullet = _BULLET.match(line)
        for text in _split(line[bullet.end() if bullet else 0 :].strip()):
            before, colon, _ = text.partition(": ")
            if (colon or text.endswith(":")) and _announces_paste(library.read(before[-MAX_SENTENCE:])):
                return [*found, Sentence(library.read(before[:MAX_SENTENCE]), None)]
            if len(text) > MAX_SENTENCE:
                continue
            reading = library.read(text)
            if text.endswith(":"):
                heading = reading
            elif not _is_mostly_quoted(reading, library):
                found.append(Sentence(reading, heading))
        if found and not (bullet or heading) and "\n" in prose and _announces_paste(found[-1].reading):
            break
    return found


def _lines(prose: str) -> Iterator[str]:
    is_quoting = False
    for line in prose.replace("**", "").splitlines():
        if _DOCUMENT.match(line):
            return
        was_quoting = is_quoting
        is_quoting ^= (line.count('"') + line.count("“") + line.count("”") + line.count("„")) % 2 == 1
        is_set_off = _QUOTED_LINE.match(line) and not _BULLET.match(line)
        if line.strip() and not (was_quoting or is_quoting or is_set_off or _CODE.search(line)):
            yield line


def _split(line: str) -> Iterator[str]:
    quoted = [match.span() for match in _QUOTATION.finditer(line)]
    start = 0
    for gap in _BREAK.finditer(line):
        is_quoted = any(begin < gap.start() and gap.end() < end for begin, end in quoted)
        is_short_form = gap[0][0] == "." and _ABBREVIATION.search(line, max(gap.start() - 8, 0), gap.start())
        if not (is_quoted or is_short_form):
            yield line[start : gap.end()].strip()
            start = gap.end()
    if line[start:]:
        yield line[start:]


def _announces_paste(reading: Reading) -> bool:
    is_own = any(map(reading.has, ("headings", "standing", "recurring", "stances")))
    return reading.has("pastes") and (not is_own or reading.has("others"))


def _is_mostly_quoted(reading: Reading, library: Library) -> bool:
    """Whether what sounds like a preference is inside quotation marks. A quoted label is harmless."""
    quotations = (library.read(match[0][1:-1]) for match in _QUOTATION.finditer(reading.source))
    return any(
        len(quotation.words) > 2 and any(map(quotation.has, ("standing", "recurring", "stances", "orders")))
        for quotation in quotations
    )
