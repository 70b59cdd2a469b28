"""Writes XRay's logs from a list of records, with no code in common with the product's readers."""

import random
import re
import struct
from dataclasses import dataclass

ENTER, EXIT, TAIL_EXIT, ENTER_ARG, CUSTOM, TYPED = range(6)
KINDS = ["function-enter", "function-exit", "function-tail-exit", "function-enter-arg", "custom-event",
         "typed-event"]
GIGAHERTZ = 10**9


@dataclass
class Record:
    kind: int
    function: int
    tsc: int
    tid: int = 1
    pid: int = 7
    argument: int | None = None
    payload: bytes = b""


def records(text: str) -> list[Record]:
    """`+1@10` enters function 1 at time 10, `-1@20` leaves it, and `/2` names thread 2."""
    return [Record(ENTER if sign == "+" else EXIT, int(function), int(tsc), int(tid or 1))
            for sign, function, tsc, tid in re.findall(r"([+-])(\d+)@(\d+)(?:/(\d+))?", text)]


def random_records(seed: int, calls: int, threads: int) -> list[Record]:
    """Whole calls, with recursion, tail exits and arguments; one thread after another, all from one time."""
    chance = random.Random(seed)
    made: list[Record] = []
    for tid in range(1, threads + 1):
        tsc, begun = 1000, 0
        stack: list[int] = []
        while begun < calls or stack:
            if begun < calls and (not stack or (len(stack) < 6 and chance.random() < 0.5)):
                stack.append(chance.randint(1, 8))
                argument = chance.getrandbits(64) if chance.random() < 0.1 else None
                kind = ENTER if argument is None else ENTER_ARG
                made.append(Record(kind, stack[-1], tsc, tid, 7, argument))
                begun += 1
            else:
                made.append(Record(chance.choice([EXIT, EXIT, TAIL_EXIT]), stack.pop(), tsc, tid))
            tsc += chance.randint(1, chance.choice([40, 40, 40, 90000]))
    return made


def header(version: int, kind: int, rate: int) -> bytes:
    return struct.pack("<HHIQQ8x", version, kind, 0xaaaaaaab, rate, 16384)


def basic_log(items: list[Record], rate: int = GIGAHERTZ, version: int = 3) -> bytes:
    parts = [header(version, 0, rate)]
    for item in items:
        parts.append(struct.pack("<HBBiQII8x", 0, 0, item.kind, item.function, item.tsc, item.tid, item.pid))
        if item.argument is not None:
            parts.append(struct.pack("<H2xiIIQ8x", 1, item.function, item.tid, item.pid, item.argument))
    return b"".join(parts)


def metadata(kind: int, layout: str = "", *fields: int) -> bytes:
    return struct.pack("<B" + layout, kind * 2 + 1, *fields).ljust(16, b"\xaa")


def fdr_buffer(items: list[Record], version: int = 5) -> bytes:
    """One thread's records."""
    tsc = items[0].tsc
    parts = [metadata(0, "I", items[0].tid), metadata(4, "QI", 5, 6),
             metadata(9, "I", items[0].pid) if version >= 3 else b"", metadata(2, "HQ", 0, tsc)]
    for item in items:
        if item.tsc - tsc >= 2**31:
            tsc = item.tsc
            parts.append(metadata(3, "Q", tsc))
        if item.kind == CUSTOM and version < 5:
            parts.append(metadata(5, "iQH", len(item.payload), item.tsc, 0) + item.payload)
            continue
        if item.kind == CUSTOM:
            parts.append(metadata(5, "ii", len(item.payload), item.tsc - tsc) + item.payload)
        elif item.kind == TYPED:
            parts.append(metadata(8, "iiH", len(item.payload), item.tsc - tsc, 7) + item.payload)
        else:
            parts.append(struct.pack("<II", item.function << 4 | item.kind << 1, item.tsc - tsc))
        if item.argument is not None:
            parts.append(metadata(6, "Q", item.argument))
        tsc = item.tsc
    body = b"".join(parts)
    return body + metadata(1) if version == 1 else metadata(7, "Q", len(body)) + body


def fdr_log(items: list[Record], rate: int = GIGAHERTZ, version: int = 5, per_buffer: int = 10**9) -> bytes:
    parts = [header(version, 1, rate)]
    for tid in sorted({item.tid for item in items}):
        own = [item for item in items if item.tid == tid]
        parts += [fdr_buffer(own[at:at + per_buffer], version) for at in range(0, len(own), per_buffer)]
    return b"".join(parts)


def yaml_trace(items: list[Record], rate: int = GIGAHERTZ) -> bytes:
    lines = ["---", "header:", "  version: 1", "  type: 0", "  constant-tsc: true", "  nonstop-tsc: true",
             f"  cycle-frequency: {rate}", "records:"]
    for item in items:
        argument = "" if item.argument is None else f"args: [ {item.argument} ], "
        lines.append(f"  - {{ type: 0, func-id: {item.function}, {argument}cpu: 0, thread: {item.tid}, "
                     f"kind: {KINDS[item.kind]}, tsc: {item.tsc} }}")
    return "\n".join([*lines, "...", ""]).encode()


def yaml_map(names: list[str]) -> bytes:
    """Function 1 gets the first name."""
    quoted = [name.replace("'", "''") for name in names]
    return "".join(f"- {{ id: {number}, address: {number:#x}, function: {number:#x}, kind: function-enter, "
                   f"always-instrument: true, function-name: '{name}' }}\n"
                   for number, name in enumerate(quoted, 1)).encode()


def profiling_file(blocks: dict[int, list[tuple[list[int], int, int]]]) -> bytes:
    """By thread: paths from leaf to root, each with its count and time."""
    parts = [struct.pack("<4Q", 0x7872617970726f66, 0x20180424, 0, 7)]
    for number, (tid, paths) in enumerate(blocks.items()):
        body = b"".join(struct.pack(f"<{len(ids) + 1}iQQ", *ids, 0, count, time)
                        for ids, count, time in paths)
        parts.append(struct.pack("<IIQ", len(body) + 16, number, tid) + body)
    return b"".join(parts)
