"""Has pytest collect a file, and then runs the tests that are asked for in place of all of them."""

from __future__ import annotations

import inspect
import io
import os
import sys
import unittest
from typing import Any, Callable, Generator

import pytest
from _pytest.config import default_plugins

from . import course, missing
from .choosing import Found
from .results import Refusal, Results
from .with_unittest import Run, refuse_unawaited

# A course's `addopts` must not choose among the tests, or take them to other processes.
OVERRIDDEN: dict[str, object] = {
    "keyword": "",
    "markexpr": "",
    "deselect": None,
    "ignore": None,
    "maxfail": 0,
    "usepdb": False,
    "collectonly": False,
    "doctestmodules": False,
    "numprocesses": 0,
    "dist": "no",
}
OPTIONS = [
    "--assert=plain",
    "--capture=no",
    "--tb=no",
    "--runxfail",
    "--rootdir=.",
    "--confcutdir=.",
]

for plugin in default_plugins:
    __import__(f"_pytest.{plugin}")


def load(request: dict[str, Any], begin: Callable[[], None], serve: Callable[[Run], None]) -> None:
    plugin = Plugin(request, begin, serve)
    main, pytest.main = pytest.main, lambda *_, **__: 0
    settings = request["settings"] or os.devnull
    sys.stderr = complaints = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    try:
        main([*OPTIONS, "-c", settings, course.full_path(request["file"])], [plugin])
    except BaseException as error:  # noqa: BLE001
        missing.fatal.append(error)
    plugin.restore_output()
    complaints.seek(0)
    said = complaints.read().strip().splitlines()
    missing.fatal.append(Refusal("\n".join(["pytest did not start:", *said[-8:]])))
    serve(plugin.run)


class Plugin:
    def __init__(
        self, request: dict[str, Any], begin: Callable[[], None], serve: Callable[[Run], None]
    ) -> None:
        self.begin, self.serve = begin, serve
        self.found: Found[pytest.Item] = Found(request["listed"])
        self.order: dict[int, int] = {}
        self.streams = sys.stdout, sys.stderr
        self.running: tuple[int, Results] | None = None

    def restore_output(self) -> None:
        sys.stdout, sys.stderr = self.streams

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, Any, None]:
        vars(config.option).update(OVERRIDDEN)
        # pytest's own report goes to the stream that it finds as it starts.
        sys.stdout = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        self.restore_output()

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        self.begin()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        report = (yield).get_result()
        failure = getattr(getattr(report, "call", None), "excinfo", None)
        if failure is not None:
            error = failure.value.__cause__ or failure.value
            is_own = course.steps(error) and isinstance(error, SyntaxError)
            self.found.errors.append(error if is_own else Refusal(str(failure.value).strip()))
        elif type(collector) is pytest.Module:
            self.found.module = collector.obj

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        classes = [it for it in item.listchain() if isinstance(it, pytest.Class)]
        home = getattr(
            classes[0].obj if classes else getattr(item, "function", None), "__module__", ""
        )
        # What `import *` brings of a student's is no test, whatever it is called.
        if not course.is_students(sys.modules.get(home)):
            own = getattr(item, "originalname", item.name)
            self.found.add(".".join([*(it.name for it in classes), own]), item)
        # A disabled test is asked for only where the course wants it run.
        for node in item.listchain():
            node.own_markers[:] = [it for it in node.own_markers if not _disables(it)]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        self.order = {id(item): place for place, item in enumerate(session.items)}
        self.serve(self.run)

    def run(self, wanted: list[dict[str, Any]], results: Results) -> None:
        chosen = self.found.choose(wanted, results)
        chosen.sort(key=lambda it: self.order.get(id(it[1]), len(self.order)))
        following = [item for _, item in chosen[1:]]
        for (index, item), after in zip(chosen, [*following, None]):
            self.running = index, results
            results.begin(index, getattr(item, "obj", None))
            values = getattr(getattr(item, "callspec", None), "params", {}).values()
            missing.blockers.extend(it.cause for it in values if isinstance(it, missing.Tripwire))
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=after)
            results.end(index)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_call(self, item: pytest.Item) -> None:
        instance = getattr(item, "instance", None)
        if isinstance(instance, unittest.TestCase):
            refuse_unawaited(instance)

    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        """Runs an `async` test that no plug-in has taken."""
        if not inspect.iscoroutinefunction(pyfuncitem.obj):
            return None
        import asyncio

        given = {name: pyfuncitem.funcargs[name] for name in pyfuncitem._fixtureinfo.argnames}
        asyncio.run(pyfuncitem.obj(**given))
        return True

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if self.running and (call.excinfo is not None or not report.passed):
            index, results = self.running
            results.fail(index, self.cause(call.excinfo.value) if call.excinfo else None)

    def cause(self, error: BaseException) -> BaseException:
        """A fixture may be absent because it was lost."""
        name = error.argname if isinstance(error, pytest.FixtureLookupError) else None
        tables = (
            getattr(it, "__dict__", {}).get(missing.LOST) for it in list(sys.modules.values())
        )
        return next((it[name] for it in tables if it and name in it), error) if name else error


def _disables(mark: pytest.Mark) -> bool:
    return mark.name == "skip" or (
        mark.name == "skipif" and not mark.args and "condition" not in mark.kwargs
    )
