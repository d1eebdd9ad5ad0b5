"""Matches the tests that the grader listed from the sources with those that a framework found."""

from __future__ import annotations

import re
from typing import Any, Generic, TypeVar

from . import missing
from .results import Refusal, Results

Item = TypeVar("Item")

# In place of a test's path: all of a file's tests that its source does not show.
MADE_AT_RUN_TIME = "*"


class Found(Generic[Item]):
    """A file's tests, as paths such as `TestSum.test_zero`. The rows of one have the same path."""

    def __init__(self, listed: list[str]) -> None:
        self.listed = set(listed)
        self.items: dict[str, list[Item]] = {}
        self.module: object = None
        self.errors: list[BaseException] = []

    def add(self, path: str, item: Item) -> None:
        self.items.setdefault(self._listed_as(path), []).append(item)

    def _listed_as(self, path: str) -> str:
        if path in self.listed:
            return path
        # `parameterized` and `ddt` make a method for each row, with its number in the name.
        starts = (path[: it.start()] for it in re.finditer(r"_\d", path))
        return max((it for it in starts if it in self.listed), key=len, default=path)

    def choose(self, wanted: list[dict[str, Any]], results: Results) -> list[tuple[int, Item]]:
        """Fails each wanted test that cannot be run, and gives the pieces of the others."""
        chosen: list[tuple[int, Item]] = []
        for index, test in enumerate(wanted):
            try:
                items = self._pieces(test["path"], test["row"])
            except BaseException as error:  # noqa: BLE001
                results.begin(index)
                results.fail(index, error)
                missing.blockers.clear()
                continue
            results.left[index] = len(items)
            chosen += [(index, item) for item in items]
        return chosen

    def _pieces(self, path: str, row: list[int] | None) -> list[Item]:
        for error in missing.fatal:
            raise error
        unlisted = [it for it in self.items if it not in self.listed]
        if unlisted and MADE_AT_RUN_TIME not in self.listed:
            raise Refusal(
                f"its file has a test, {unlisted[0]}, that the source does not show, and which "
                "would not be marked; write that test out, or use `parametrize` or `subTest`"
            )
        paths = unlisted if path == MADE_AT_RUN_TIME else [path]
        items = [item for each in paths for item in self.items.get(each, [])]
        if not items:
            raise self._why_absent(path)
        if row is None:
            return items
        if len(items) != row[1]:
            raise Refusal(f"it has {len(items)} rows, where its source shows {row[1]}")
        return [items[row[0]]]

    def _why_absent(self, path: str) -> BaseException:
        first, *rest = path.split(".")
        scope = getattr(self.module, "__dict__", {})
        lost = scope.get(missing.LOST, {})
        owner = scope.get(first)
        causes = [lost.get(first), *(lost.values() if path == MADE_AT_RUN_TIME else ())]
        for name in rest:
            members = (vars(it)[name] for it in getattr(owner, "__mro__", ()) if name in vars(it))
            owner = next(members, None)
            causes.append(owner.cause if isinstance(owner, missing.Tripwire) else None)
        known: BaseException | None = next(filter(None, [*causes, *self.errors]), None)
        return known or Refusal("the framework does not find it")
