"""Where each symbol is, and which steps no routine has claimed yet.

A set of positions is a big integer whose highest bit is the first position, so `bits >> 1` moves every
position one step later and `&` intersects 50,000 of them in a few microseconds.
"""

from bisect import bisect_right
from collections import Counter
from itertools import accumulate, count, repeat
from operator import add

from habitus.ideas.mining.matching import trace
from habitus.ideas.mining.stream import BREAK, Stream


class Board:
    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self._bytes = {
            slot: _byte_planes(text) for slot, text in enumerate([stream.text, stream.intent_text])
        }
        self._masks: dict[str, int] = {}
        self._tallies: dict[str, list[int]] = {}
        self._claimed: dict[str, Counter[int]] = {}
        self.steps = ((1 << len(stream.text)) - 1) ^ self.mask(BREAK)
        self.free = self.steps
        self.unclaimed = stream.size
        self._uses = stream.uses.copy()
        self._traces: dict[str, list[int]] = {}
        self._counts: dict[str, int] = {}
        self.lengths = list(map(len, stream.sessions))
        """Of each session, with each claimed run counted as one step."""

    def mask(self, symbol: str) -> int:
        """The positions of a symbol, claimed or not."""
        if symbol not in self._masks:
            bits = -1
            planes = self._bytes[self.stream.alphabet.is_slot(symbol)]
            for plane, byte in zip(planes, ord(symbol).to_bytes(4, "little"), strict=False):
                bits &= int(plane.translate(b"0" * byte + b"1" + b"0" * (255 - byte)), 2)
            self._masks[symbol] = bits
        return self._masks[symbol]

    def masks(self, steps: str) -> list[int]:
        """The unclaimed positions of each step."""
        return [self.mask(symbol) & self.free for symbol in steps]

    def trace(self, steps: str) -> list[int]:
        """The positions of each step, in the occurrences that are unclaimed."""
        if steps not in self._traces:
            self._traces[steps] = trace(self.masks(steps), self.steps)
        return self._traces[steps]

    def count(self, steps: str) -> int:
        if steps not in self._counts:
            self._counts[steps] = self.trace(steps)[0].bit_count()
        return self._counts[steps]

    def uses(self, symbol: str) -> int:
        """How many unclaimed steps are this symbol."""
        return self._uses[symbol]

    def tally(self, symbol: str) -> list[int]:
        """How many unclaimed steps of each session are this symbol."""
        if symbol not in self._tallies:
            stream = self.stream
            sessions = stream.intent_sessions if stream.alphabet.is_slot(symbol) else stream.sessions
            self._tallies[symbol] = list(map(str.count, sessions, repeat(symbol)))
        tally = self._tallies[symbol]
        for session, claimed in self._claimed.pop(symbol, Counter()).items():
            tally[session] -= claimed
        return tally

    def positions(self, bits: int) -> list[int]:
        gaps = format(bits, f"0{len(self.stream.text)}b").split("1")
        gaps.pop()
        return list(map(add, accumulate(map(len, gaps)), count()))

    def symbols(self, bits: int) -> list[str]:
        return list(map(self.stream.text.__getitem__, self.positions(bits)))

    def span(self, first: int, last: int) -> int:
        return ((1 << last - first + 1) - 1) << len(self.stream.text) - 1 - last

    def sessions_with(self, bits: int) -> int:
        """One bit for each session that holds any of the positions: adding carries them into a break."""
        return (bits + self.steps) & ~self.steps

    def sessions_of(self, positions: list[int]) -> list[int]:
        return list(map(bisect_right, repeat(self.stream.ends), positions))

    def claim(self, bits: int) -> None:
        """Takes steps out of the search, and out of the mix by which chance is judged."""
        bits &= self.free
        self.free ^= bits
        self._traces.clear()
        self._counts.clear()
        positions = self.positions(bits)
        self.unclaimed -= len(positions)
        symbols = map(self.stream.text.__getitem__, positions)
        for (symbol, session), claimed in Counter(
            zip(symbols, self.sessions_of(positions), strict=True)
        ).items():
            self.lengths[session] -= claimed
            for name in (symbol, self.stream.alphabet.wildcard[symbol]):
                if name not in self._claimed:
                    self._claimed[name] = Counter()
                self._claimed[name][session] += claimed
                self._uses[name] -= claimed
        for session in self.sessions_of(self.positions(bits & ~(bits >> 1) & ~(bits >> 2))):
            self.lengths[session] += 1


def _byte_planes(text: str) -> list[bytes]:
    """The low byte of every character, then each higher byte that any character uses."""
    data = text.encode("utf-32-le", "surrogatepass")
    planes = [data[byte::4] for byte in range(3)]
    while len(planes) > 1 and planes[-1].count(0) == len(text):
        planes.pop()
    return planes
