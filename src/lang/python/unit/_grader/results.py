"""Tells the grader how each test went, and whose doing that was."""

from __future__ import annotations

import re
import sys
import unittest
from time import process_time
from types import ModuleType
from typing import Any

from . import comparing, course, missing, stand_ins
from .channel import Channel

MOST_FRAMES = 12


class Refusal(Exception):
    """The test cannot be run, and the student is not known to be the cause."""


class Mismatch(AssertionError):
    """A doctest's example gave something else."""

    def __init__(self, message: str, expected: str, actual: str) -> None:
        super().__init__(message)
        self.compared = (expected, actual)


class Results:
    """Of one request. A test may be in several pieces, and passes if all of them do."""

    def __init__(self, channel: Channel, pieces: list[int]) -> None:
        self.channel, self.left = channel, pieces
        self.current: int | None = None
        self.started = process_time()
        self.failed: set[int] = set()
        self.hides_errors: dict[int, str] = {}

    def begin(self, index: int, function: object = None) -> None:
        if index != self.current:
            self.current, self.started = index, process_time()
            self.channel.send("begin", index=index)
        said = stand_ins.hidden_error(function)
        if said:
            self.hides_errors[index] = said

    def end(self, index: int) -> None:
        """One piece is over, and any failure of it has been told."""
        self.left[index] -= 1
        if missing.blockers or stand_ins.credit() is not None:
            self.fail(index, None)
        elif self.left[index] == 0 and index not in self.failed:
            self._send(index, {"outcome": "Passed"})
        missing.blockers.clear()
        stand_ins.scores.clear()

    def fail(
        self, index: int, error: BaseException | None, at: tuple[str, int] | None = None
    ) -> None:
        """Only the first failure of a test is told. `at` is for one that no frame places."""
        if index in self.failed:
            return
        if self.current is None:
            self.begin(index)
        self.failed.add(index)
        cause = missing.blockers[0] if missing.blockers else error and missing.cause_of(error)
        told: dict[str, Any] = _account(cause) if cause else {"outcome": "Failed"}
        if error and cause is not error:
            told["frames"] = _frames(error)[:1] + told.get("frames", [])
        if at:
            told["frames"] = [(*at, "")] + told.get("frames", [])
        credit = stand_ins.credit()
        if credit is not None and told["outcome"] in ("Failed", "Threw"):
            told.update(outcome="Passed" if credit >= 1 else "Failed", credit=credit)
            told.setdefault("message", f"it earned {credit:.0%} of its points")
        if index in self.hides_errors and told["outcome"] in ("Failed", "Threw"):
            told.update(message=self.hides_errors[index], values=None, frames=[], error="")
        self._send(index, told)

    def refuse_rest(self, error: BaseException) -> None:
        """For what ends a run of tests, or keeps them from starting."""
        for index, pieces in enumerate(self.left):
            if pieces > 0 and index not in self.failed:
                self.begin(index)
                self.fail(index, error)

    def _send(self, index: int, told: dict[str, Any]) -> None:
        cpu_ms = int((process_time() - self.started) * 1000)
        self.channel.send("result", index=index, cpu_ms=cpu_ms, **told)


def _account(error: BaseException) -> dict[str, Any]:
    outcome, said = _outcome(error), comparing.shown(error, comparing.LONGEST, str)
    kind = type(error).__name__
    is_plain = outcome in ("Failed", "Skipped", "Unbuilt") or isinstance(error, Refusal)
    if _is_from_pytest(error, "FixtureLookupError"):
        said, is_plain = f"there is no fixture `{vars(error).get('argname')}`", True
    if outcome == "Refused" and _students_want_of_tests(error):
        said += "; if students' code may use that module, move it from the tests to `provided`"
    if outcome == "Refused" and isinstance(error, ModuleNotFoundError):
        said, is_plain = f"the tests import `{error.name}`, which this Python does not have", True
    said = said if is_plain else f"{kind}: {said}" if said else kind
    subtest = comparing.shown(vars(error).get("subtest", ""), 200, str)
    return {
        "outcome": outcome,
        "error": "" if is_plain else kind,
        "message": f"{said}\nin the subtest {subtest}" if subtest else said,
        "values": comparing.values_in(error) if outcome == "Failed" else None,
        "frames": _frames(error),
        "is_out_of_memory": isinstance(error, MemoryError),
    }


def _outcome(error: BaseException) -> str:
    steps = course.steps(error)
    files = [it for it in map(course.file_at, steps) if _is_local(it)]
    is_students = bool(files) and files[-1] in course.student_files
    if isinstance(error, missing.MissingCode):
        return "Unbuilt"
    if isinstance(error, unittest.SkipTest) or _is_from_pytest(error, "Skipped"):
        wanted = steps[-1].tb_frame.f_locals.get("modname") if steps else None
        is_for_a_package = wanted and not course.is_asked_of_students(wanted)
        return "Refused" if is_for_a_package and not is_students else "Skipped"
    if is_students:
        return "Refused" if _students_want_of_tests(error) else "Threw"
    if isinstance(error, AssertionError) or _is_from_pytest(error, "Failed"):
        return "Failed"
    return "Refused" if _is_the_courses(error) else "Threw"


def _students_want_of_tests(error: BaseException) -> bool:
    """Whether their code misses part of a tests' helper, which may have gone with hidden tests."""
    if not course.passed_students(error):
        return False
    if isinstance(error, ImportError):
        return course.is_among_tests(sys.modules.get(error.name or ""))
    return isinstance(error, AttributeError) and course.is_among_tests(missing.owner_in(error))


def _is_the_courses(error: BaseException) -> bool:
    """Whether nothing that a student's function returns would have brought it about."""
    if isinstance(error, Refusal) or _is_from_pytest(error, "FixtureLookupError"):
        return True
    if isinstance(error, SyntaxError):
        return error.filename in course.sources
    if isinstance(error, ModuleNotFoundError):
        return not course.is_asked_of_students(error.name or "")
    if isinstance(error, FileNotFoundError) and not course.passed_students(error):
        # Any other file may be one that the student's code should have written.
        return bool(re.search(r"expected[^/]*$|\bexpected\w*/", str(error.filename).lower()))
    if course.last_step_in_course(error) is None or isinstance(error, UnboundLocalError):
        return False
    if isinstance(error, AttributeError):
        owner, name = missing.owner_in(error), getattr(error, "name", None) or ""
        if isinstance(owner, unittest.TestCase):
            return name.startswith(("assert", "fail"))
        return isinstance(owner, ModuleType) and not course.is_students(owner)
    return isinstance(error, (NameError, ImportError))


def _is_from_pytest(error: BaseException, name: str) -> bool:
    return "pytest" in sys.modules and any(
        kind.__name__ == name and kind.__module__.startswith(("_pytest", "pytest", "builtins"))
        for kind in type(error).__mro__
    )


def _is_local(file: str) -> bool:
    return file in course.sources or file in course.student_files


def _frames(error: BaseException) -> list[tuple[str, int, str]]:
    """Those of the course and the student, outermost first, by their paths in the folder."""
    frames = [
        (course.file_at(step), step.tb_lineno or 0, step.tb_frame.f_code.co_name)
        for step in course.steps(error)
    ]
    if isinstance(error, SyntaxError) and error.filename:
        frames.append((course.tidy(error.filename), error.lineno or 0, ""))
    own = [(course.short_path(file), line, name) for file, line, name in frames if _is_local(file)]
    own[MOST_FRAMES // 2 : -MOST_FRAMES // 2] = []
    return own
