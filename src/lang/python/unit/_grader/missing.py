"""Makes what a student has not written cost only the tests that use it, and all of those.

A statement at the top of a test file that fails *loses* the names that it would have bound. A test
that then uses one, or anything else that is missing, is *blocked*, even if it catches the error.
"""

from __future__ import annotations

import builtins
import opcode
import re
import sys
from types import ModuleType
from typing import Any, Callable, NoReturn

from . import course

LOST = "__grader_lost__"
# Among the lost names: why a name that nothing binds is absent, after `import *`.
ANY_NAME = "*"

# The first is the running test's reason to fail.
blockers: list[BaseException] = []
# Failures of statements that any test of the file may depend on.
fatal: list[BaseException] = []


class MissingCode(Exception):
    """Its message says what the student's code lacks."""


class Tripwire:
    """Stands for something lost, where leaving it out would uncover another of its name."""

    def __init__(self, cause: BaseException) -> None:
        self.cause = cause

    def __call__(self, *_: object, **__: object) -> NoReturn:
        blockers.append(self.cause)
        raise MissingCode(str(self.cause))

    __get__ = __call__


def lose(bound: tuple[str, ...], changed: tuple[str, ...] | None) -> None:
    """Called as a statement fails. One that is more than a binding may have `changed` values."""
    frame, cause = sys._getframe(1), cause_of(_current_error())
    # A file may end by running itself, and exiting with the result.
    if isinstance(cause, SystemExit) and not cause.code and not course.passed_students(cause):
        return
    scope = frame.f_locals
    tables = [it for it in changed or () if isinstance(scope.get(it), (list, dict, set))]
    if changed is not None and not tables:
        fatal.append(cause)
    for name in (*bound, *tables):
        if scope is frame.f_globals:
            _lose(scope, name, cause)
        else:
            scope[name] = Tripwire(cause)


def _lose(scope: dict[str, Any], name: str, cause: BaseException) -> None:
    scope.setdefault(LOST, {})[name] = cause
    scope.pop(name, None)
    if hasattr(builtins, name):
        scope[name] = Tripwire(cause)


def row(make: Callable[[], object], width: int) -> object:
    """One row of `parametrize`, which takes no other with it."""
    try:
        return make()
    except BaseException as error:  # noqa: BLE001
        wire = Tripwire(cause_of(error))
        return sys.modules["pytest"].param(*[wire] * width)


def take(source: str, level: int, names: tuple[tuple[str, str], ...], own: tuple[str, ...]) -> None:
    """`from source import names`, one at a time. The file's `own` names outrank a student's."""
    scope = sys._getframe(1).f_globals
    try:
        module = __import__(source, scope, None, ["__name__"], level)
    except BaseException as error:  # noqa: BLE001
        for _, alias in names:
            _lose(scope, alias, cause_of(error))
        return
    for name, alias in names:
        try:
            __import__(source, scope, None, [name], level)
            if name == ANY_NAME:
                _take_all(module, scope, own)
            else:
                scope[alias] = _member(module, name)
        except BaseException as error:  # noqa: BLE001
            _lose(scope, alias, cause_of(error))


def _member(module: ModuleType, name: str) -> object:
    lost = vars(module).get(LOST, {})
    if hasattr(module, name) and not isinstance(getattr(module, name), Tripwire):
        return getattr(module, name)
    if f"{module.__name__}.{name}" in sys.modules:
        return sys.modules[f"{module.__name__}.{name}"]
    if course.is_students(module) or course.is_asked_of_students(f"{module.__name__}.{name}"):
        raise MissingCode(f"your `{module.__name__}` has no `{name}`")
    raise _why_absent(lost, name) or ImportError(f"`{module.__name__}` has no `{name}`")


def _take_all(module: ModuleType, scope: dict[str, Any], own: tuple[str, ...]) -> None:
    public = [name for name in vars(module) if not name.startswith("_")]
    is_students = course.is_students(module)
    for name in getattr(module, "__all__", public):
        known = scope.get(name)
        is_taken = known is not None and (name in own or course.is_courses(known))
        if hasattr(module, name) and not (is_students and is_taken):
            scope[name] = getattr(module, name)
    lost = scope.setdefault(LOST, {})
    lost.update(vars(module).get(LOST, {}))
    if is_students:
        lost.setdefault(ANY_NAME, None)


def _why_absent(lost: dict[str, BaseException | None], name: str) -> BaseException | None:
    is_a_module = name in getattr(sys, "stdlib_module_names", ()) or name == "pytest"
    if name not in lost and (ANY_NAME not in lost or is_a_module):
        return None
    return lost.get(name) or lost.get(ANY_NAME) or MissingCode(f"your code has no `{name}`")


def watch(expected: tuple[str, ...]) -> None:
    """Called as an error passes through the course's code, which names the `expected` kinds."""
    error = _current_error()
    cause = cause_of(error)
    is_expected = any(kind.__name__ in expected for kind in type(error).__mro__)
    if cause is not error and not is_expected:
        blockers.append(cause)


def watched(function: Callable[..., object], expected: tuple[str, ...]) -> Callable[..., object]:
    def call(*arguments: object, **named: object) -> object:
        try:
            return function(*arguments, **named)
        except Exception:
            watch(expected)
            raise

    return call


def _current_error() -> BaseException:
    error = sys.exc_info()[1]
    assert error is not None
    return error


def cause_of(error: BaseException) -> BaseException:
    """What lies behind an error about a name that is not there, or else the error itself."""
    if not isinstance(error, (NameError, AttributeError, ImportError)):
        return error
    step = course.last_step_in_course(error)
    if step is None or isinstance(error, UnboundLocalError):
        return error
    cause: BaseException | None
    if isinstance(error, NameError):
        cause = _why_absent(step.tb_frame.f_globals.get(LOST, {}), _name_in(error))
    elif isinstance(error, ImportError):
        cause = _absent_import(error)
    else:
        operation = opcode.opname[step.tb_frame.f_code.co_code[step.tb_lasti]]
        cause = None if operation.startswith(("STORE", "DELETE")) else _absent_member(error)
    if cause is not None and cause.__traceback__ is None:
        cause.__traceback__ = error.__traceback__
    return cause or error


def _absent_import(error: ImportError) -> MissingCode | None:
    module = error.name or ""
    if not isinstance(error, ModuleNotFoundError):
        name = next(iter(_quoted(error)), "")
        is_students = module in sys.modules and course.is_students(sys.modules[module])
        return MissingCode(f"your `{module}` has no `{name}`") if is_students else None
    if course.is_asked_of_students(module):
        return MissingCode(f"there is no {module.replace('.', '/')}.py")
    return None


def _absent_member(error: AttributeError) -> BaseException | None:
    owner, name = owner_in(error), _name_in(error)
    if isinstance(owner, ModuleType) and not course.is_students(owner):
        return _why_absent(vars(owner).get(LOST, {}), name)
    if name.startswith("_") or not course.is_students(owner):
        return None
    is_named = isinstance(owner, (ModuleType, type))
    title = getattr(owner if is_named else type(owner), "__name__", "")
    return MissingCode(f"your `{title}` has no `{name}`")


def owner_in(error: AttributeError) -> object:
    """What lacks the attribute. Before Python 3.10 only the message says, by its name."""
    if sys.version_info >= (3, 10):
        return error.obj
    title = next(iter(_quoted(error)), "")
    if str(error).startswith("module"):
        return sys.modules.get(title)
    own = [it for it in list(sys.modules.values()) if course.is_students(it)]
    return next((vars(module)[title] for module in own if title in vars(module)), None)


def _name_in(error: Exception) -> str:
    return getattr(error, "name", None) or next(reversed(_quoted(error)), "")


def _quoted(error: Exception) -> list[str]:
    return re.findall(r"'([\w.]+)'", str(error))
