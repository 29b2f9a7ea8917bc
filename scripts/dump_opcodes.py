"""Prints what this interpreter can tell about its opcodes, as JSON."""

import dis
import importlib.util
import json
import marshal
import opcode
import sys

UNEMITTED = {"CACHE", "RESERVED", "INTERPRETER_EXIT", "EXIT_INIT_CHECK", "ENTER_EXECUTOR"}
UNEMITTED |= {"TRACE_RECORD"}


def caches(name: str, number: int) -> int:
    entries = getattr(opcode, "_inline_cache_entries", [0] * 256)
    return int(entries[number] if isinstance(entries, list) else entries.get(name, 0))


def specialised() -> dict[str, tuple[int, str]]:
    """The number and the base of each form that the interpreter swaps in while it runs."""
    families = getattr(opcode, "_specializations", {})
    bases = {name: base for base, names in families.items() for name in names}
    for name in dis.opmap:
        if f"INSTRUMENTED_{name}" in dis.opmap:
            bases[f"INSTRUMENTED_{name}"] = name
    numbers = getattr(dis, "_all_opmap", {})
    return {name: (numbers[name], base) for name, base in sorted(bases.items())}


def describe() -> str:
    opcodes = {
        name: [number, caches(name, number)]
        for name, number in sorted(dis.opmap.items())
        if number < 256 and name not in UNEMITTED and not name.startswith("INSTRUMENTED_")
    }
    return json.dumps(
        {
            "minor": sys.version_info.minor,
            "magic": int.from_bytes(importlib.util.MAGIC_NUMBER[:2], "little"),
            "marshal": marshal.version,
            "opcodes": opcodes,
            "specialised": specialised(),
        }
    )


describe()
