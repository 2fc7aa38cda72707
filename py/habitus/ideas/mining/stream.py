"""The steps of a history as text, one character each, so that searching and counting run in C."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate, compress
from operator import ne

from habitus.log.actions import History, Kind, session_starts

BREAK = "\0"
"""Ends each session."""


class Alphabet:
    """A symbol for each kind of step, and a wildcard for each intent. New kinds never renumber old ones."""

    def __init__(self, kinds: Sequence[Kind], is_step: Callable[[str], bool]) -> None:
        self.symbols: list[str] = []
        """By the kind's number; empty for a kind that is not a step."""
        self.kind: dict[str, Kind] = {}
        self.wildcard: dict[str, str] = {BREAK: BREAK}
        """The wildcard that each symbol falls under. That of a wildcard is itself."""
        by_intent: dict[str, str] = {}
        for kind in kinds:
            symbol = ""
            if is_step(kind.intent):
                wildcard = by_intent.setdefault(kind.intent, chr(len(self.wildcard)))
                self.wildcard[wildcard] = wildcard
                symbol = chr(len(self.wildcard))
                self.wildcard[symbol] = wildcard
                self.kind[symbol] = kind
            self.symbols.append(symbol)

    def is_slot(self, symbol: str) -> bool:
        return symbol not in self.kind

    def overlap(self, one: str, other: str) -> bool:
        """Whether one action could be both."""
        return one in (other, self.wildcard[other]) or other == self.wildcard[one]


class Stream:
    """The steps that succeeded, session by session. A step done twice in a row stands once."""

    def __init__(self, history: History, alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        symbols = list(map(alphabet.symbols.__getitem__, history.kind))
        for index in history.failed:
            symbols[index] = ""
        self.step_index = list(compress(range(len(symbols)), symbols))
        """Where in the history each step is, repeats included."""
        self.step_text = "".join(symbols)
        cuts = [bisect_left(self.step_index, start) for start in session_starts(history.at)]
        self.sessions: list[str] = []
        self.ordinal: list[int] = []
        """For each position in `text`, its place among the steps. A break has that of the next step."""
        for start, end in zip(cuts, [*cuts[1:], len(self.step_text)], strict=False):
            if steps := self.step_text[start:end]:
                differs = list(map(ne, steps, BREAK + steps))
                self.sessions.append("".join(compress(steps, differs)))
                self.ordinal += compress(range(start, end), differs)
                self.ordinal.append(end)
        self.text = BREAK.join([*self.sessions, ""])
        self.intent_text = self.text.translate(str.maketrans(alphabet.wildcard))
        self.intent_sessions = self.intent_text.split(BREAK)[:-1]
        self.ends = list(accumulate(len(session) + 1 for session in self.sessions))
        """The position after each session's break."""
        self.uses = Counter(self.text)
        del self.uses[BREAK]
        self.size = self.uses.total()
        self.members: dict[str, list[str]] = {}
        """The symbols in use under each wildcard."""
        for symbol, count in list(self.uses.items()):
            self.members.setdefault(alphabet.wildcard[symbol], []).append(symbol)
            self.uses[alphabet.wildcard[symbol]] += count

    def repeats(self, position: int) -> int:
        """How many times in a row the step at a position was done."""
        return self.ordinal[position + 1] - self.ordinal[position]
