"""Whose code is whose, in the working folder."""

from __future__ import annotations

import os
import sys
from types import TracebackType
from typing import Any

ROOT = os.getcwd()

# By full path. Files that hold tests are empty on disk, so that student code cannot open them.
sources: dict[str, str] = {}
student_files: set[str] = set()
# The modules that the course expects of students, whether or not they were handed in.
student_modules: set[str] = set()
course_modules: set[str] = set()
# Those of the sources that are tests, or their helpers.
test_files: set[str] = set()
# For each second place of a source, its first.
copies: dict[str, str] = {}


def full_path(path: str) -> str:
    return os.path.join(ROOT, *path.split("/"))


def describe(start: dict[str, Any]) -> None:
    sources.update((full_path(path), text) for path, text in start["sources"].items())
    student_files.update(map(full_path, start["student_files"]))
    student_modules.update(start["student_modules"])
    course_modules.update(start["course_modules"])
    test_files.update(map(full_path, start["test_files"]))
    copies.update((full_path(place), full_path(path)) for place, path in start["copies"].items())


def is_asked_of_students(module: str) -> bool:
    return any(f"{module}.".startswith(f"{it}.") for it in student_modules)


def tidy(path: str) -> str:
    """Tests add folders such as `tests/..` to the module path."""
    path = _normal(_join(ROOT, path))
    return copies.get(path, path)


_normal, _join = os.path.normpath, os.path.join


def is_students(value: object) -> bool:
    """Whether it is one of the student's modules or classes, or an instance of such a class."""
    if isinstance(value, type(sys)):
        is_a_folder = not vars(value).get("__file__") and is_asked_of_students(value.__name__)
        return is_a_folder or _file_of(value) in student_files
    kind = value if isinstance(value, type) else type(value)
    return _file_of(sys.modules.get(kind.__module__)) in student_files


def is_among_tests(module: object) -> bool:
    return _file_of(module) in test_files


def is_courses(value: object) -> bool:
    """Whether it is a function or a class of the course's, or an instance of such a class."""
    return _file_of(sys.modules.get(getattr(value, "__module__", ""))) in sources


def _file_of(module: object) -> str:
    return tidy(getattr(module, "__dict__", {}).get("__file__") or "")


def steps(error: BaseException) -> list[TracebackType]:
    """Outermost first."""
    found, step = [], error.__traceback__
    while step:
        found.append(step)
        step = step.tb_next
    return found


def file_at(step: TracebackType) -> str:
    name = step.tb_frame.f_code.co_filename
    return name if name.startswith("<") else tidy(name)


def passed_students(error: BaseException) -> bool:
    return any(file_at(step) in student_files for step in steps(error))


def last_step_in_course(error: BaseException) -> TracebackType | None:
    """Where the course's own code raised `error`, if it did and no code that it called."""
    step = None
    for step in reversed(steps(error)):
        file = file_at(step)
        if file in sources or file.startswith("<doctest "):
            return step
        if not is_machinery(step):
            return None
    # It comes from an import that was made on the course's behalf.
    return step


def is_machinery(step: TracebackType) -> bool:
    return str(step.tb_frame.f_globals.get("__name__")).startswith(
        ("importlib", "_frozen_importlib", "_grader")
    )


def short_path(full: str) -> str:
    return full[len(ROOT) + 1 :].replace(os.sep, "/")
