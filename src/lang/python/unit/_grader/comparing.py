"""What assertions compared, and a guard against objects that are equal to everything."""

from __future__ import annotations

import operator
import sys
from functools import wraps
from itertools import islice
from typing import Any, Callable

from . import course

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "is": operator.is_,
    "is not": operator.is_not,
    "in": lambda item, whole: item in whole,
    "not in": lambda item, whole: item not in whole,
}
EQUALITIES = [
    "assertEqual",
    "assertEquals",
    "assertListEqual",
    "assertTupleEqual",
    "assertDictEqual",
    "assertSetEqual",
    "assertSequenceEqual",
    "assertMultiLineEqual",
    "assertAlmostEqual",
    "assertCountEqual",
    "assertIn",
]
PLAIN = frozenset({int, float, str, bytes, bool, complex, type(None)})
LONGEST = 4000
MOST_ITEMS = 100

# Lines, by file, of the assertions that give the expected value first.
expected_first: set[tuple[str, int]] = set()
_last: list[tuple[object, str, object]] = []


class Explanation(str):
    """The message of a failed `assert`."""

    compared: tuple[str, str] | None = None


def compare(left: object, sign: str, right: object) -> object:
    result = OPERATORS[sign](left, right)
    if sign in ("==", "in") and result is True:
        _refuse_always_equal(left, right)
    _last[:] = [(left, sign, right)]
    return result


def explain(*said: object) -> Explanation:
    """For an `assert` whose comparison has just failed, and which may have `said` more."""
    left, sign, right = _last[0]
    lines = [*map(str, said), f"assert {shown(left, 300)} {sign} {shown(right, 300)}"]
    explanation = Explanation("\n".join(lines))
    if sign == "==":
        explanation.compared = _expected_and_actual(left, right)
    return explanation


def guard(test_case: type) -> None:
    """Has the equality assertions of `unittest` do the same."""
    for name in EQUALITIES:
        if hasattr(test_case, name):
            setattr(test_case, name, _guarded(getattr(test_case, name), name))


def _guarded(assertion: Callable[..., None], name: str) -> Callable[..., None]:
    has_two_sides = name not in ("assertIn", "assertCountEqual", "assertAlmostEqual")

    @wraps(assertion)
    def check(self: object, *values: object, **named: object) -> None:
        try:
            assertion(self, *values, **named)
        except AssertionError as error:
            if has_two_sides and len(values) >= 2:
                vars(error)["compared"] = _expected_and_actual(*values[:2])
            raise
        _refuse_always_equal(*values[:2], *named.values())

    return check


def values_in(error: BaseException) -> tuple[str, str] | None:
    said = error.args[0] if error.args else None
    return said.compared if isinstance(said, Explanation) else vars(error).get("compared")


def _expected_and_actual(first: object, second: object) -> tuple[str, str] | None:
    caller = sys._getframe(2)
    if (caller.f_code.co_filename, caller.f_lineno) not in expected_first:
        first, second = second, first
    if isinstance(first, str) and isinstance(second, str):
        return _encodable(first[:LONGEST]), _encodable(second[:LONGEST])
    # The bounds of `pytest.approx` are not text to be matched.
    is_rough = type(first).__module__.startswith("_pytest")
    return None if is_rough else (shown(first, LONGEST), shown(second, LONGEST))


def shown(value: object, most: int, show: Callable[[object], str] = repr) -> str:
    try:
        text = show(value)
    except Exception:  # noqa: BLE001
        text = f"<a {type(value).__name__} that cannot be shown>"
    return _encodable(text if len(text) <= most else text[:most] + "…")


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def _refuse_always_equal(*values: object, depth: int = 4) -> None:
    for value in values:
        if type(value) in PLAIN:
            continue
        if _equals_anything(value):
            kind = type(value).__name__
            raise AssertionError(f"this `{kind}` is equal to everything, so it matches nothing")
        if depth and isinstance(value, (list, tuple, set, frozenset, dict)):
            items = value.values() if isinstance(value, dict) else value
            _refuse_always_equal(*islice(items, MOST_ITEMS), depth=depth - 1)


def _equals_anything(value: object) -> bool:
    kind = type(value)
    if kind in (list, tuple, set, frozenset, dict) or course.is_courses(kind):
        return False
    if kind.__name__ == "_ANY" and any("ANY" in text for text in course.sources.values()):
        return False
    try:
        return all(value == stranger for stranger in (object(), "\0grader", -7919.25))
    except Exception:  # noqa: BLE001
        return False
