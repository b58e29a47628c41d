"""Prints CPython's reading of source files, for comparison with ours."""

import ast
import json
import sys
import warnings

OPERATORS = {
    "Add": "+", "Sub": "-", "Mult": "*", "MatMult": "@", "Div": "/", "Mod": "%", "Pow": "**",
    "LShift": "<<", "RShift": ">>", "BitOr": "|", "BitXor": "^", "BitAnd": "&", "FloorDiv": "//",
    "And": "and", "Or": "or", "Not": "not", "Invert": "~", "UAdd": "+", "USub": "-", "Eq": "==",
    "NotEq": "!=", "Lt": "<", "LtE": "<=", "Gt": ">", "GtE": ">=", "Is": "is", "IsNot": "is not",
    "In": "in", "NotIn": "not in",
}  # fmt: skip
SURROGATES = dict.fromkeys(range(0xD800, 0xE000), 0xFFFD)


def operator(node):
    return OPERATORS[type(node).__name__]


def detail(node):
    if isinstance(node, ast.Constant):
        if isinstance(node.value, str):
            return "s" + node.value.translate(SURROGATES).encode().hex()
        if isinstance(node.value, bytes):
            return "b" + node.value.hex()
        if node.value is ...:
            return "..."
        return repr(node.value) if node.value is None or isinstance(node.value, bool) else "number"
    if isinstance(node, ast.Compare):
        return ",".join(map(operator, node.ops))
    if isinstance(node, ast.alias):
        return f"{node.name}/{node.asname or ''}"
    if isinstance(node, ast.ImportFrom):
        return "." * node.level + (node.module or "")
    if isinstance(node, (ast.Global, ast.Nonlocal)):
        return ",".join(node.names)
    if hasattr(node, "op"):
        return operator(node.op)
    if hasattr(node, "conversion"):
        return str(max(node.conversion, 0))
    for field in ("id", "attr", "arg", "name", "rest"):
        if isinstance(getattr(node, field, None), str):
            return getattr(node, field)
    return ""


def describe(tree):
    """One line a node. Inside an f-string, where versions differ on ranges, they are left out."""
    lines, stack = [], [(tree, False)]
    while stack:
        node, in_fstring = stack.pop()
        kind = type(node).__name__
        if kind == "MatchSingleton":
            stack.append((ast.copy_location(ast.Constant(node.value), node), False))
            kind = "MatchValue"
        empty_part = in_fstring and kind == "Constant" and node.value == ""
        if hasattr(node, "lineno") and not empty_part:
            span = "" if in_fstring else f"{node.lineno}:{node.col_offset}-{node.end_lineno}:{node.end_col_offset}"
            lines.append(f"{kind} {span} {detail(node)}")
        in_fstring = in_fstring or kind in ("JoinedStr", "TemplateStr")
        stack.extend((child, in_fstring) for child in ast.iter_child_nodes(node))
    return lines


def read(path, with_nodes):
    with open(path, "rb") as file:
        source = file.read()
    try:
        compile(source, path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        return {"error": str(error), "line": getattr(error, "lineno", None) or 0}
    return {"nodes": describe(ast.parse(source)) if with_nodes else []}


warnings.simplefilter("ignore")
for line in sys.stdin:
    print(json.dumps(read(line.rstrip("\n"), sys.argv[1] == "nodes")), flush=True)
