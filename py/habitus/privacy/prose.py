"""The policy for prose: what may stand in a prompt overlay."""

from collections.abc import Iterable

from habitus.privacy import shapes


class ProseFilter:
    def __init__(self, terms: Iterable[str] = (), blocklist: Iterable[str] = ()) -> None:
        self._terms = {term.casefold() for term in terms}
        self._blocklist = [phrase.casefold() for phrase in blocklist]

    def allows(self, text: str) -> bool:
        words = [word.strip(".,;:!?") for word in text.split()]
        return not (
            any(phrase in text.casefold() for phrase in self._blocklist)
            or any(shapes.is_file_name(word) for word in words)
            or any(word.istitle() and word.casefold() not in self._terms for word in words[1:])
            or shapes.has_global_id(text)
            or shapes.has_address(text)
            or shapes.has_long_number(text)
            or shapes.has_key(text)
        )
