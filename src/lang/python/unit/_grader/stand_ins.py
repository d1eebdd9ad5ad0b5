"""The decorators of gradescope-utils and of two pytest plug-ins, which need not be installed.

Weights and visibility were read from the sources, so most of them do nothing here.
"""

from __future__ import annotations

import os
import sys
import unittest
from contextlib import contextmanager
from functools import wraps
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, Callable, Iterator

from . import course

Test = Callable[..., Any]
Decorator = Callable[[Test], Test]

# Shares of its points that the running test has given itself. The last stands.
scores: list[float] = []


def credit() -> float | None:
    return scores[-1] if scores else None


def hidden_error(test: object) -> str | None:
    said = getattr(test, "__hide_errors__", None) or getattr(test, "hide_errors", None)
    return said if isinstance(said, str) else "Test failed" if said is True else None


def _ignored(*_: object, **__: object) -> Decorator:
    return lambda test: test


def _hide_errors(val: object = "Test failed") -> Decorator:
    def mark(test: Test) -> Test:
        vars(test)["__hide_errors__"] = val
        return test

    return mark


def _passing(name: str, value: object) -> Decorator:
    def wrap(test: Test) -> Test:
        @wraps(test)
        def run(*arguments: object, **named: object) -> object:
            return test(*arguments, **{**named, name: value})

        return run

    return wrap


def _partial_credit(weight: float) -> Decorator:
    def set_score(score: float) -> None:
        scores.append(min(1.0, max(0.0, score / weight)) if weight else 1.0)

    return _passing("set_score", set_score)


def _leaderboard(*_: object, **__: object) -> Decorator:
    return _passing("set_leaderboard_value", _ignored)


def _check_submitted_files(paths: list[str], base: str = "") -> list[str]:
    return [path for path in paths if not os.path.isfile(os.path.join(course.ROOT, path))]


CONTENTS: dict[str, object] = {
    **dict.fromkeys(("weight", "max_score", "number", "visibility", "tags"), _ignored),
    "hide_errors": _hide_errors,
    "partial_credit": _partial_credit,
    "leaderboard": _leaderboard,
    "check_submitted_files": _check_submitted_files,
    "SUBMISSION_BASE": course.ROOT,
    "JSONTestRunner": unittest.TextTestRunner,
}


class StandIns:
    """Finds and loads every module of some packages."""

    def __init__(self, *packages: str) -> None:
        self.packages = packages

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        loader: Any = self
        is_ours = name.partition(".")[0] in self.packages
        return ModuleSpec(name, loader, is_package=True) if is_ours else None

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(CONTENTS)


def install() -> None:
    # The real gradescope-utils keeps scores for its own runner. A plug-in that is installed stays,
    # since pytest loads it.
    sys.meta_path.insert(0, StandIns("gradescope_utils"))
    sys.meta_path.append(StandIns("pytest_utils", "pytest_gradescope"))
    # A test that these would disable is asked for only where the course wants it run.
    vars(unittest).update(skip=_skip, expectedFailure=_skip, main=_ignored)


@contextmanager
def no_runner() -> Iterator[None]:
    """For a file that runs its own tests as it is imported, where one would spoil the others."""
    runner: Any = unittest.TextTestRunner
    usual, runner.run = runner.run, lambda *_: unittest.TestResult()
    try:
        yield
    finally:
        runner.run = usual


def _skip(reason: object = None) -> object:
    return reason if callable(reason) else _ignored()
