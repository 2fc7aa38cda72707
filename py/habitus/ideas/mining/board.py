"""Where each symbol is, and which steps no routine has claimed yet.

A set of positions is a big integer whose highest bit is the first position, so `bits >> 1` moves every
position one step later and `&` intersects 50,000 of them in a few microseconds.
"""

from bisect import bisect_right
from random import Random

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
        self._claimed: dict[str, list[int]] = {symbol: [] for symbol in stream.uses}
        """The session of each claimed step that is not yet taken off its symbol's tally."""
        self.steps = ((1 << len(stream.text)) - 1) ^ self.mask(BREAK)
        self.free = self.steps
        self._coin_flips = Random(0).getrandbits(len(stream.text) + 64)
        self.unclaimed = stream.size
        self._uses = dict(stream.uses)
        self._traces: dict[str, list[int]] = {}
        self._counts: dict[str, int] = {}
        self.lengths = list(map(len, stream.sessions))
        """Of each session, with each claimed run counted as one step."""

    def mask(self, symbol: str) -> int:
        """The positions of a symbol, claimed or not."""
        if symbol not in self._masks:
            is_slot = self.stream.alphabet.is_slot(symbol) and symbol != BREAK
            if self.stream.uses[symbol] * 100 < self.stream.size:
                bits = _few_positions(self.stream.intent_text if is_slot else self.stream.text, symbol)
            else:
                bits = -1
                for plane, byte in zip(self._bytes[is_slot], ord(symbol).to_bytes(4, "little"), strict=False):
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

    def trace_all(self, steps: str) -> list[int]:
        """The same, claimed or not."""
        return trace([self.mask(step) for step in steps], self.steps)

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
            self._tallies[symbol] = [session.count(symbol) for session in sessions]
        tally = self._tallies[symbol]
        claimed = self._claimed[symbol]
        while claimed:
            tally[claimed.pop()] -= 1
        return tally

    def positions(self, bits: int) -> list[int]:
        position = len(self.stream.text) - bits.bit_length() - 1
        return [position := position + len(gap) + 1 for gap in format(bits, "b").split("1")[:-1]]

    def sample(self, bits: int, most: int) -> list[int]:
        """A fair share of the positions: at most `most`, and about half as many or more."""
        for shift in range(64):
            if bits.bit_count() <= most:
                break
            bits &= self._coin_flips >> shift
        return self.positions(bits)

    def symbols(self, bits: int) -> list[str]:
        text = self.stream.text
        return [text[position] for position in self.positions(bits)]

    def span(self, first: int, last: int) -> int:
        return ((1 << last - first + 1) - 1) << len(self.stream.text) - 1 - last

    def sessions_with(self, bits: int) -> int:
        """One bit for each session that holds any of the positions: adding carries them into a break."""
        return (bits + self.steps) & ~self.steps

    def sessions_of(self, positions: list[int]) -> list[int]:
        ends = self.stream.ends
        return [bisect_right(ends, position) for position in positions]

    def claim(self, bits: int) -> None:
        """Takes steps out of the search, and out of the mix by which chance is judged."""
        bits &= self.free
        self.free ^= bits
        self._traces.clear()
        self._counts.clear()
        positions = self.positions(bits)
        self.unclaimed -= len(positions)
        text, intents = self.stream.text, self.stream.intent_text
        for position, session in zip(positions, self.sessions_of(positions), strict=True):
            self.lengths[session] -= 1
            for symbol in (text[position], intents[position]):
                self._claimed[symbol].append(session)
                self._uses[symbol] -= 1
        for session in self.sessions_of(self.positions(bits & ~(bits >> 1) & ~(bits >> 2))):
            self.lengths[session] += 1


def _few_positions(text: str, symbol: str) -> int:
    bits = bytearray(len(text) // 8 + 1)
    position = text.find(symbol)
    while position >= 0:
        bits[position >> 3] |= 128 >> (position & 7)
        position = text.find(symbol, position + 1)
    return int.from_bytes(bits) >> 8 * len(bits) - len(text)


def _byte_planes(text: str) -> list[bytes]:
    """The low byte of every character, then each higher byte that any character uses."""
    data = text.encode("utf-32-le", "surrogatepass")
    planes = [data[byte::4] for byte in range(3)]
    while len(planes) > 1 and planes[-1].count(0) == len(text):
        planes.pop()
    return planes
