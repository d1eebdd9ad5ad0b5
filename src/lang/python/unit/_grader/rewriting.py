"""Compiles the course's files from memory, with the calls that `missing` and `comparing` need."""

from __future__ import annotations

import ast
import builtins
import re
import sys
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any, Iterable, Iterator, TypeVar

from . import comparing, course

Node = TypeVar("Node", bound=ast.AST)

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
SIGNS = dict(
    zip(
        ["Eq", "NotEq", "Lt", "LtE", "Gt", "GtE", "Is", "IsNot", "In", "NotIn"], comparing.OPERATORS
    )
)
ABSENCES = frozenset({"AttributeError", "ImportError", "ModuleNotFoundError"})
# Decorators, and the condition with which each always disables a test.
SKIPS = {"skipIf": True, "skipif": True, "skipUnless": False}
# The working folder stands for both.
GRADESCOPE_FOLDERS = r"/autograder/(submission|source)\b"


def install() -> None:
    usual = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        path = course.tidy(loader.path)
        return _compiled(path) if path in course.sources else usual(loader, name)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
    vars(builtins)["__grader__"] = sys.modules[__name__.partition(".")[0]]


def _compiled(path: str) -> CodeType:
    if "\0" in course.sources[path]:
        # Python calls this another kind of error, or one with no file.
        raise SyntaxError("the file has a null byte", (path, 1, 1, ""))
    tree = ast.parse(course.sources[path], path)
    outside = [it for it in _statements(tree.body) if not isinstance(it, DEFINITIONS)]
    Checks(path, _absences_in(outside, path)).visit(tree)
    own = tuple(name for it in _statements(tree.body) for name in _bound_by(it))
    tree.body = Guards(own).block(tree.body, in_class=False)
    return compile(tree, path, "exec", dont_inherit=True)


def _at(place: Any, node: Node) -> Node:
    return ast.copy_location(node, place)


def _call(place: ast.AST, function: str, *arguments: object) -> ast.Call:
    target: ast.expr = _at(place, ast.Name("__grader__", ast.Load()))
    for name in function.split("."):
        target = _at(place, ast.Attribute(target, name, ast.Load()))
    given: Iterable[Any] = arguments
    values = [it if isinstance(it, ast.expr) else _at(place, ast.Constant(it)) for it in given]
    return _at(place, ast.Call(target, values, []))


def _tried(body: list[ast.stmt], on_error: ast.Call, *after: ast.stmt) -> ast.stmt:
    steps = [_at(on_error, ast.Expr(on_error)), *after]
    return _at(
        body[0], ast.Try(body, [_at(on_error, ast.ExceptHandler(None, None, steps))], [], [])
    )


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        yield statement
        if isinstance(statement, ast.ClassDef):
            yield from (it for it in statement.body if not isinstance(it, DEFINITIONS))


def _absences_in(nodes: Iterable[ast.AST], path: str) -> frozenset[str]:
    if not any(name in course.sources[path] for name in ABSENCES):
        return frozenset()
    inner = (it for node in nodes if not _imports([node]) for it in ast.walk(node))
    return ABSENCES.intersection(it.id for it in inner if isinstance(it, ast.Name))


def _imports(nodes: Iterable[ast.AST]) -> bool:
    """Whether any is an import, or a `try` around one."""
    blocks = (node.body if isinstance(node, ast.Try) else [node] for node in nodes)
    return any(isinstance(it, (ast.Import, ast.ImportFrom)) for block in blocks for it in block)


def _bound_by(statement: ast.AST) -> list[str]:
    if isinstance(statement, DEFINITIONS):
        return [statement.name]
    if isinstance(statement, ast.alias):
        return [statement.asname or statement.name.partition(".")[0]]
    if isinstance(statement, ast.Name):
        return [statement.id] if isinstance(statement.ctx, ast.Store) else []
    if isinstance(statement, (ast.comprehension, ast.Lambda)):
        return []
    return [name for child in ast.iter_child_nodes(statement) for name in _bound_by(child)]


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _name_of(function: ast.expr) -> str:
    return str(getattr(function, "attr", None) or getattr(function, "id", ""))


class Guards:
    """Lets each statement of a module, and of its classes, fail alone."""

    def __init__(self, own: tuple[str, ...]) -> None:
        self.own = own

    def block(self, body: list[ast.stmt], in_class: bool) -> list[ast.stmt]:
        return [new for statement in body for new in self.statement(statement, in_class)]

    def statement(self, node: ast.stmt, in_class: bool) -> list[ast.stmt]:
        if _is_docstring(node) or getattr(node, "module", "") == "__future__":
            return [node]
        if isinstance(node, ast.Import):
            return [self.guarded(_at(node, ast.Import([name]))) for name in node.names]
        if isinstance(node, ast.ImportFrom) and not in_class and _is_local(node):
            names = tuple((it.name, it.asname or it.name) for it in node.names)
            take = _call(node, "missing.take", node.module or "", node.level, names, self.own)
            return [_at(node, ast.Expr(take))]
        if isinstance(node, ast.ClassDef):
            node.body = self.block(node.body, in_class=True)
        elif isinstance(node, ast.If):
            node.body, node.orelse = (self.block(it, in_class) for it in (node.body, node.orelse))
        elif isinstance(node, ast.Try) and not any(_imports(it.body) for it in node.handlers):
            # A handler that has no other module to offer would give up all of the names.
            parts = (self.statement(it, in_class) if _is_local(it) else [it] for it in node.body)
            node.body = [new for part in parts for new in part]
        return [self.guarded(node)]

    def guarded(self, node: ast.stmt) -> ast.stmt:
        bound = tuple(_bound_by(node))
        only_binds = isinstance(node, (*DEFINITIONS, ast.Assign, ast.AnnAssign, ast.AugAssign))
        changed = None
        if not (bound and (only_binds or _imports([node]))):
            holders = (
                it for it in ast.walk(node) if isinstance(it, (ast.Attribute, ast.Subscript))
            )
            changed = tuple(it.value.id for it in holders if isinstance(it.value, ast.Name))
        return _tried([node], _call(node, "missing.lose", bound, changed))


def _only_looks_up(statement: ast.stmt) -> bool:
    """In a `try`, that is how a test accepts either of two names, or wants one to be private."""
    if isinstance(statement, (ast.Break, ast.Continue)):
        return True
    if not isinstance(statement, (ast.Assign, ast.Expr, ast.Return)):
        return False
    value = statement.value
    if isinstance(value, ast.Call):
        return _name_of(value.func) == "getattr"
    return isinstance(value, ast.Attribute) and isinstance(value.value, (ast.Name, ast.Attribute))


def _is_local(node: ast.stmt) -> bool:
    """Whether it imports from the student or from the course."""
    if isinstance(node, ast.ImportFrom) and node.level:
        return True
    if not isinstance(node, (ast.Import, ast.ImportFrom)):
        return False
    top = (getattr(node, "module", None) or node.names[0].name).partition(".")[0]
    return course.is_asked_of_students(top) or top in course.course_modules


class Checks(ast.NodeTransformer):
    """Has errors seen before they can be caught, and comparisons say what they compared."""

    def __init__(self, path: str, expected: frozenset[str]) -> None:
        self.path, self.expected = path, expected
        self.in_function = False
        self.in_assertion = False
        self.class_names: set[str] = set()

    def watched(self, body: list[ast.stmt]) -> list[ast.stmt]:
        start = int(_is_docstring(body[0]))
        if not (self.in_function and body[start:]):
            return body
        watch = _call(body[start], "missing.watch", tuple(self.expected))
        return [*body[:start], _tried(body[start:], watch, _at(watch, ast.Raise(None, None)))]

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if isinstance(node.value, str) and "/autograder/" in node.value:
            node.value = re.sub(GRADESCOPE_FOLDERS, lambda _: course.ROOT, node.value)
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        outer = self.class_names
        self.class_names = {name for it in node.body for name in _bound_by(it)}
        self.generic_visit(node)
        self.class_names = outer
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        outer = self.expected, self.in_function
        self.expected, self.in_function = self.expected | _absences_in([node], self.path), True
        self.generic_visit(node)
        node.body = self.watched(node.body)
        self.expected, self.in_function = outer
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_With(self, node: ast.With | ast.AsyncWith | ast.Try) -> ast.AST:
        is_a_probe = isinstance(node, ast.Try) and all(map(_only_looks_up, node.body))
        self.generic_visit(node)
        has_fallback = any(_imports(it.body) for it in getattr(node, "handlers", ()))
        node.body = node.body if has_fallback or is_a_probe else self.watched(node.body)
        return node

    visit_AsyncWith = visit_Try = visit_With

    def inside_assertion(self, node: ast.AST) -> None:
        outer, self.in_assertion = self.in_assertion, True
        self.generic_visit(node)
        self.in_assertion = outer

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        test = node.test
        if isinstance(test, ast.Compare) and len(test.ops) == 1:
            self.note_sides(node, test.left, test.comparators[0])
            node.msg = _call(node, "comparing.explain", *filter(None, [node.msg]))
        self.inside_assertion(node)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if not self.in_assertion or len(node.ops) != 1:
            return node
        sign = SIGNS[type(node.ops[0]).__name__]
        return _call(node, "comparing.compare", node.left, sign, node.comparators[0])

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name, given = _name_of(node.func), node.args
        if name in comparing.EQUALITIES and len(given) >= 2:
            self.note_sides(node, given[0], given[1])
        (self.inside_assertion if name.startswith("assert") else self.generic_visit)(node)
        first = given[0] if given else None
        # A disabled test is asked for only where the course wants it run.
        if name in SKIPS and isinstance(first, ast.Constant) and first.value is SKIPS[name]:
            first.value = not first.value
        if name == "parametrize" and len(given) >= 2:
            self.guard_rows(given[0], given[1])
        for at, argument in enumerate(given):
            if isinstance(argument, ast.Lambda) and self.in_function and "raise" in name.lower():
                given[at] = _call(argument, "missing.watched", argument, tuple(self.expected))
        return node

    def guard_rows(self, names: ast.expr, rows: ast.expr) -> None:
        if not isinstance(rows, (ast.List, ast.Tuple)):
            return
        written = str(names.value) if isinstance(names, ast.Constant) else ""
        width = len(getattr(names, "elts", ())) or len(written.replace(",", " ").split())
        for at, row in enumerate(rows.elts):
            used = {it.id for it in ast.walk(row) if isinstance(it, ast.Name)}
            # A lambda cannot see the names of the class around it.
            if width and used and not (used & self.class_names or isinstance(row, ast.Starred)):
                none = ast.arguments(
                    posonlyargs=[], args=[], kwonlyargs=[], kw_defaults=[], defaults=[]
                )
                rows.elts[at] = _call(row, "missing.row", _at(row, ast.Lambda(none, row)), width)

    def note_sides(self, node: ast.stmt | ast.expr, first: ast.expr, second: ast.expr) -> None:
        if _expectedness(first) > _expectedness(second):
            lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            comparing.expected_first.update((self.path, line) for line in lines)


def _expectedness(side: ast.expr) -> int:
    name = _name_of(side).lower()
    if any(word in name for word in ("expect", "want", "correct")):
        return 2
    if any(word in name for word in ("actual", "result", "got")):
        return -1
    if isinstance(side, ast.Call):
        return 2 if _name_of(side.func) == "approx" else -1
    return 0 if name or isinstance(side, ast.Subscript) else 1
