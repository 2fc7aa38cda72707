"""Makes QuickJS stoppable anywhere, by having every loop in its WebAssembly call out now and then.

QuickJS asks whether to stop between its own instructions, and not inside a built-in function such as
`indexOf`. A live tool runs on the page, where there is no worker to end. The call goes to the clock that the
module already imports, so no function is renumbered, and web/sandbox/machine.ts throws from there.
"""

import re
import shutil
from pathlib import Path

from folders import NODE_MODULES, SITE, cached, digest

_SOURCE = NODE_MODULES / "@jitl" / "quickjs-wasmfile-release-sync" / "dist" / "emscripten-module.wasm"
_TURNS_PER_CALL = 1024

_TYPES, _IMPORTS, _GLOBALS, _CODE = 1, 2, 6, 10
_HEADER_BYTES = 8
_FUNCTION, _MEMORY = 0, 2
_LOOP, _BRANCH_TABLE = 0x03, 0x0E
_CLOCK_TYPE = (b"", b"\x7c")  # () -> f64
_COUNTER = b"\x7f\x01\x41\x00\x0b"  # A mutable i32 that starts at 0

# Each instruction that this build uses, by the operands that follow its opcode. Any other stops the build.
_NUMBER = rb"[\x80-\xff]*[\x00-\x7f]"
_INSTRUCTION = re.compile(
    rb"""[\x00\x01\x05\x0b\x0f\x1a\x1b\x45-\xc4]
    | [\x02-\x04\x0c-\x0e\x10\x20-\x24\x3f-\x42] N
    | [\x11\x28-\x3e] N N
    | \x43 .{4} | \x44 .{8}
    | \xfc (?: [\x00-\x07] | \x0a N N | \x0b N )""".replace(b"N", _NUMBER),
    re.VERBOSE | re.DOTALL,
)


def write_quickjs() -> None:
    module = _SOURCE.read_bytes()
    name = f"quickjs-{digest(module, Path(__file__).read_bytes())}.wasm"
    built = cached(name, lambda path: path.write_bytes(_stoppable(module)))
    shutil.copyfile(built, SITE / "habitus" / "sandbox" / "quickjs.wasm")


class _Reader:
    def __init__(self, data: bytes, at: int = 0) -> None:
        self.data, self.at = data, at

    def take(self, count: int) -> bytes:
        self.at += count
        return self.data[self.at - count : self.at]

    def number(self) -> int:
        [byte] = self.take(1)
        return byte if byte < 0x80 else byte - 0x80 + (self.number() << 7)

    def sized(self) -> bytes:
        return self.take(self.number())


def _number(value: int) -> bytes:
    """LEB128 that means the same signed and unsigned."""
    return bytes([value]) if value < 0x40 else bytes([value & 0x7F | 0x80]) + _number(value >> 7)


def _sized(data: bytes) -> bytes:
    return _number(len(data)) + data


def _stoppable(module: bytes) -> bytes:
    reader = _Reader(module, _HEADER_BYTES)
    sections = {}
    while reader.at < len(module):
        kind = reader.number()
        sections[kind] = reader.sized()

    variables, code = _Reader(sections[_GLOBALS]), _Reader(sections[_CODE])
    counter, functions = variables.number(), code.number()
    sections[_GLOBALS] = _number(counter + 1) + variables.data[variables.at :] + _COUNTER
    tick = _tick(counter, _clock(sections[_TYPES], sections[_IMPORTS]))
    bodies = (_sized(_with_ticks(code.sized(), tick)) for _ in range(functions))
    sections[_CODE] = _number(functions) + b"".join(bodies)
    return module[:_HEADER_BYTES] + b"".join(_number(kind) + _sized(data) for kind, data in sections.items())


def _clock(type_section: bytes, import_section: bytes) -> int:
    """The index of the imported function that tells the time."""
    types, imports = _Reader(type_section), _Reader(import_section)
    signatures = [(types.take(1), types.sized(), types.sized())[1:] for _ in range(types.number())]
    imported = []
    for _ in range(imports.number()):
        _module, _name, kind = imports.sized(), imports.sized(), imports.number()
        if kind == _FUNCTION:
            imported.append(signatures[imports.number()])
        elif kind == _MEMORY:
            for _ in range(1 + imports.number() % 2):  # Its least size, and perhaps its greatest
                imports.number()
        else:
            raise SystemExit("QuickJS now imports something other than functions and its memory.")
    return imported.index(_CLOCK_TYPE)


def _tick(counter: int, clock: int) -> bytes:
    get, put = b"\x23" + _number(counter), b"\x24" + _number(counter)
    return b"".join(
        [
            get + b"\x45\x04\x40",  # if (counter == 0) {
            b"\x41" + _number(_TURNS_PER_CALL) + put,  # counter = turns
            b"\x10" + _number(clock) + b"\x1a\x0b",  # clock() }
            get + b"\x41\x01\x6b" + put,  # counter -= 1
        ]
    )


def _with_ticks(body: bytes, tick: bytes) -> bytes:
    reader = _Reader(body)
    for _ in range(2 * reader.number()):  # The count and the type of each run of locals
        reader.number()
    cuts = [0]
    while reader.at < len(body):
        opcode, found = body[reader.at], _INSTRUCTION.match(body, reader.at)
        if not found:
            raise SystemExit(f"QuickJS now uses the instruction {opcode:#x}. Add it to {__file__}.")
        if opcode == _BRANCH_TABLE:
            reader.take(1)
            for _ in range(reader.number() + 1):
                reader.number()
        else:
            reader.at = found.end()
        if opcode == _LOOP:
            cuts.append(reader.at)
    return tick.join(body[start:end] for start, end in zip(cuts, [*cuts[1:], len(body)], strict=True))
