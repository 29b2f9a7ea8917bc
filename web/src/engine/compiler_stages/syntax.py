"""The tokens and the syntax tree, as rows."""

import ast
import io
import tokenize
from collections.abc import Iterator
from typing import Any

from .instructions import FILE, PYTHON, Unavailable, value_words

Lines = range
Span = tuple[int, int, int, int]
# Such a node has no fields, and is written in its parent's row.
WORDS = (ast.expr_context, ast.operator, ast.unaryop, ast.boolop, ast.cmpop)


def token_rows(source: str, lines: Lines | None) -> Iterator[dict[str, Any]]:
    texts = source.split("\n")

    def in_bytes(line: int, column: int) -> int:
        text = texts[line - 1] if line <= len(texts) else ""
        before = "" if text.isascii() else text[:column]
        return column + len(before.encode()) - len(before)

    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        line = token.start[0]
        if lines and line > lines[-1]:
            return
        if not lines or line in lines:
            yield {
                "kind": tokenize.tok_name[token.exact_type],
                "text": value_words(token.string),
                "span": (line, token.end[0], in_bytes(*token.start), in_bytes(*token.end)),
                "isForParser": token.type not in (tokenize.COMMENT, tokenize.NL),
            }


def folded_tree(source: str) -> ast.AST | None:
    """The tree that the code generator gets, where Python hands it out."""
    flag = getattr(ast, "PyCF_OPTIMIZED_AST", None)
    if flag is None:
        return None
    tree: ast.AST = compile(source, FILE, "exec", flag, dont_inherit=True)
    return tree


def span_of(node: Any) -> Span | None:
    """A node that has no place of its own, such as `arguments`, has that of its children."""
    if getattr(node, "lineno", 0) >= 1 and node.end_lineno is not None:
        return (node.lineno, node.end_lineno, node.col_offset, node.end_col_offset)
    spans = [span for _, child in children_of(node) if (span := span_of(child))]
    if not spans:
        return None
    line, column = min((span[0], span[2]) for span in spans)
    end_line, end_column = max((span[1], span[3]) for span in spans)
    return (line, end_line, column, end_column)


def is_branch(value: object) -> bool:
    return isinstance(value, ast.AST) and not isinstance(value, WORDS)


def children_of(node: ast.AST | None) -> list[tuple[str, ast.AST | None]]:
    """With their fields. None stands for a hole in a list, such as the key of `**rest`."""
    children: list[tuple[str, ast.AST | None]] = []
    for field, value in ast.iter_fields(node) if node else []:
        if is_branch(value):
            children.append((field, value))
        elif isinstance(value, list) and any(map(is_branch, value)):
            children += [(field, item) for item in value]
    return children


def leaf_words(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(leaf_words, value))}]"
    return type(value).__name__ if isinstance(value, WORDS) else value_words(value)


def details_of(node: ast.AST | None) -> str:
    """The fields that have no rows of their own, but for those that are empty."""
    if isinstance(node, ast.Constant):
        return value_words(node.value)
    branches = {field for field, _ in children_of(node)}
    may_be_none = isinstance(node, ast.MatchSingleton)
    return " ".join(
        f"{field}={leaf_words(value)}"
        for field, value in (ast.iter_fields(node) if node else [])
        if field not in branches and value != [] and (value is not None or may_be_none)
    )


def kind_of(node: ast.AST | None) -> str:
    return type(node).__name__ if node else "None"


def is_alike(node: ast.AST | None, twin: ast.AST | None) -> bool:
    def outline(one: ast.AST | None) -> object:
        return kind_of(one), details_of(one), [field for field, _ in children_of(one)]

    return outline(node) == outline(twin)


def tree_rows(source: str, lines: Lines | None, after_folding: bool) -> Iterator[dict[str, Any]]:
    """Where folding changes a node, `twin` is what the other tree has in its place."""
    parsed, folded = ast.parse(source, FILE), folded_tree(source)
    if after_folding and not folded:
        raise Unavailable(f"{PYTHON} folds its tree, but does not hand it out. 3.13 and later do.")
    root, other = (folded, parsed) if after_folding else (parsed, folded)
    pending: list[tuple[int, str, ast.AST | None, ast.AST | None]] = [(0, "", root, other)]
    while pending:
        depth, field, node, twin = pending.pop()
        span = span_of(node)
        if depth == 1 and lines and span and span[0] not in lines:
            continue
        row = {"depth": depth, "field": field, "kind": kind_of(node), "span": span}
        row["details"] = details_of(node)
        children = children_of(node)
        twins: list[ast.AST | None] = [None] * len(children)
        if twin and is_alike(node, twin):
            twins = [child for _, child in children_of(twin)]
        elif twin:
            row["twin"] = f"{kind_of(twin)} {details_of(twin)}".strip()
        yield row
        for (name, child), child_twin in zip(children[::-1], twins[::-1], strict=True):
            pending.append((depth + 1, name, child, child_twin))
