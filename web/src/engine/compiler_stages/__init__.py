"""What this interpreter's compiler makes of a source on its way to bytecode. Nothing is run.

compiler-stages.ts has the types of the report. Every fact about an opcode comes with the
request, from the core's command `compiling`.
"""

import ast
import json
import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from types import CodeType
from typing import Any

from .instructions import FILE, Opcodes, Unavailable, nested_in
from .optimisation import optimisation_rows
from .scopes import scope_rows
from .syntax import Lines, token_rows, tree_rows

MOST_ROWS = 20_000
# Of a longer source, only the top-level statement around the chosen code is shown.
MOST_WHOLE_LINES = 1500


def numbered(module: CodeType) -> list[CodeType]:
    """Each code object once, depth first, as the core numbers them."""
    found: dict[int, CodeType] = {}
    pending = [module]
    while pending:
        code = pending.pop()
        if id(code) not in found:
            found[id(code)] = code
            pending.extend(reversed(nested_in(code)))
    return list(found.values())


def lines_to_show(source: str, tree: ast.Module, chosen_line: int | None) -> Lines | None:
    """None for all of them."""
    if chosen_line is None or source.count("\n") <= MOST_WHOLE_LINES:
        return None
    for statement in tree.body:
        last = statement.end_lineno or statement.lineno
        if last >= chosen_line:
            decorators = getattr(statement, "decorator_list", [])
            return range(min(node.lineno for node in [statement, *decorators]), last + 1)
    return None


def stage(make_rows: Callable[[], Iterator[Any]]) -> dict[str, Any]:
    """A stage that fails says why, and leaves the others standing."""
    try:
        rows = list(islice(make_rows(), MOST_ROWS + 1))
    except Unavailable as reason:
        return {"rows": [], "unavailable": str(reason)}
    except Exception as error:
        return {"rows": [], "unavailable": f"Python could not give this stage: {error!r}"}
    return {"rows": rows[:MOST_ROWS], "isCut": len(rows) > MOST_ROWS}


def stages_of(source: str, code_id: int, opcodes: Opcodes) -> dict[str, Any]:
    module = compile(source, FILE, "exec", dont_inherit=True)
    codes = numbered(module)
    chosen = codes[code_id]
    tree = ast.parse(source, FILE)
    lines = lines_to_show(source, tree, chosen.co_firstlineno if code_id else None)
    return {
        "lines": [lines[0], lines[-1]] if lines else None,
        "tokens": stage(lambda: token_rows(source, lines)),
        "tree": stage(lambda: tree_rows(source, lines, after_folding=False)),
        "folded": stage(lambda: tree_rows(source, lines, after_folding=True)),
        "scopes": stage(lambda: scope_rows(source, tree, lines, codes, opcodes)),
        "optimisation": stage(lambda: optimisation_rows(source, chosen, code_id == 0, opcodes)),
    }


def answer(request: str) -> str:
    asked = json.loads(request)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return json.dumps(stages_of(asked["source"], asked["id"], asked["opcodes"]))
