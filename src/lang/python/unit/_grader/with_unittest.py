"""Runs a file's tests as `python -m unittest` does."""

from __future__ import annotations

import inspect
import sys
import unittest
from typing import Any, Callable, Iterator

from . import course, missing
from .choosing import Found
from .results import Refusal, Results

Run = Callable[["list[dict[str, Any]]", Results], None]


def load(request: dict[str, Any], begin: Callable[[], None], serve: Callable[[Run], None]) -> None:
    found: Found[unittest.TestCase] = Found(request["listed"])
    begin()
    try:
        __import__(request["module"])
        found.module = module = sys.modules[request["module"]]
        names = {id(value): name for name, value in reversed(list(vars(module).items()))}
        for test in _flat(Loader().loadTestsFromModule(module)):
            kind = type(test)
            if not course.is_students(kind):
                found.add(f"{names.get(id(kind), kind.__name__)}.{test._testMethodName}", test)
    except BaseException as error:  # noqa: BLE001
        missing.fatal.append(error)

    def run(wanted: list[dict[str, Any]], results: Results) -> None:
        chosen = sorted(found.choose(wanted, results), key=lambda it: it[1].id())
        if chosen:
            # What is printed while its class is set up belongs to the first.
            results.begin(chosen[0][0])
            unittest.TestSuite(test for _, test in chosen).run(Listener(chosen, results))

    serve(run)


class Loader(unittest.TestLoader):
    def getTestCaseNames(self, kind: type[unittest.TestCase]) -> list[str]:
        """As `unittest`'s, but a lost test does not stop it."""
        members = ((it, inspect.getattr_static(kind, it)) for it in dir(kind) if it[:4] == "test")
        kept = (name for name, it in members if not isinstance(it, missing.Tripwire))
        return [name for name in kept if callable(getattr(kind, name))]


def _flat(suite: unittest.TestSuite | unittest.TestCase) -> Iterator[unittest.TestCase]:
    if isinstance(suite, unittest.TestSuite):
        for each in suite:
            yield from _flat(each)
    else:
        yield suite


def refuse_unawaited(test: unittest.TestCase) -> None:
    """`unittest` passes such a test without running any of it."""
    method = getattr(test, test._testMethodName, None)
    if inspect.isgeneratorfunction(method):
        raise Refusal("it has a `yield`, so none of it would run")
    if inspect.iscoroutinefunction(method) and not hasattr(test, "asyncSetUp"):
        raise Refusal("it is `async`, so its class must extend `IsolatedAsyncioTestCase`")


class Listener(unittest.TestResult):
    def __init__(self, chosen: list[tuple[int, unittest.TestCase]], results: Results) -> None:
        super().__init__()
        self.results = results
        self.indices = {id(test): index for index, test in chosen}
        self.index = chosen[0][0]
        self.has_started = False

    def startTest(self, test: unittest.TestCase) -> None:
        self.index, self.has_started = self.indices.get(id(test), self.index), True
        self.results.begin(self.index, getattr(test, test._testMethodName, None))
        try:
            refuse_unawaited(test)
        except Refusal as refusal:
            self.results.fail(self.index, refusal)

    def stopTest(self, test: unittest.TestCase) -> None:
        self.results.end(self.index)

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        """It may be a class's or a module's: before all of its tests, or after the last."""
        if self.has_started:
            self.results.fail(self.index, err[1])
        else:
            self.results.refuse_rest(err[1])

    addFailure = addExpectedFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err is not None:
            vars(err[1])["subtest"] = subtest.id()[len(test.id()) :].strip()
            self.addError(test, err)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        error = sys.exc_info()[1]
        is_raised = isinstance(error, unittest.SkipTest)
        self.addError(test, (None, error if is_raised else unittest.SkipTest(reason)))
