"""Serves one student's tests, from up to three processes.

    framework imported ── fork for a file ──▶ file imported ── fork for a test ──▶ test

Each test thus starts from what importing its file left, as it would in a new interpreter. Where a
fork would not be a true copy of that, or the grader wants none, the process does the work itself,
and does no more after it.
"""

from __future__ import annotations

import gc
import os
import sys
import unittest
from contextlib import ExitStack
from importlib import import_module
from time import process_time
from typing import Any, Callable

from . import comparing, course, missing, rewriting, stand_ins, traces
from .channel import Channel
from .results import Refusal, Results
from .with_unittest import Run

# A test file may mock these as it is imported.
_fork, _wait, _process_id = getattr(os, "fork", None), os.waitpid, os.getpid


def main() -> None:
    channel = Channel()
    start = channel.build
    course.describe(start)
    engine = import_module(f"{__package__}.with_{start['engine']}")
    comparing.guard(unittest.TestCase)
    rewriting.install()
    stand_ins.install()
    for name in start["namesakes"]:
        sys.modules.pop(name, None)
    gc.freeze()
    gc.enable()
    folder = traces.Folder()
    channel.send("ready", folder=course.ROOT, memory_kib=traces.peak_memory_kib())
    while True:
        request = channel.receive()

        def load(request: dict[str, Any] = request) -> None:
            sys.path[:0] = map(course.full_path, request["folders"])
            sys.argv = [request["file"]]
            loaded = Loaded(channel, request["forks"])
            engine.load(request, loaded.begin, loaded.serve)

        if request["forks"]:
            _in_a_fork(channel, load, folder)
        else:
            load()


def _in_a_fork(channel: Channel, work: Callable[[], None], folder: traces.Folder) -> None:
    assert _fork is not None
    child = _fork()
    if child == 0:
        channel.speaker = _process_id()
        try:
            work()
        finally:
            channel.close()
    status = _wait(child, 0)[1]
    code = -os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)
    channel.send("ended", status=code, is_clean=folder.restore())


class Loaded:
    """The process that imports one file."""

    def __init__(self, channel: Channel, forks: bool) -> None:
        self.channel, self.forks = channel, forks
        self.files = traces.open_files()
        self.started = process_time()
        self.importing = ExitStack()

    def begin(self) -> None:
        """The framework's own setting up is over."""
        self.started = process_time()
        self.importing.enter_context(stand_ins.no_runner())
        self.channel.send("importing")

    def serve(self, run: Run) -> None:
        self.importing.close()
        missing.blockers.clear()
        forks = self.forks and traces.open_files() <= self.files
        forks = forks and not (traces.has_threads() or traces.has_started_processes())
        folder = traces.Folder()
        # `random` seeds itself again in a fork, which would undo a seed that the file has set.
        random: Any = sys.modules.get("random")
        state = random.getstate() if hasattr(random, "getstate") else None
        gc.freeze()
        cpu_ms = int((process_time() - self.started) * 1000)
        self.channel.send("loaded", cpu_ms=cpu_ms, memory_kib=traces.peak_memory_kib())
        while True:
            wanted = self.channel.receive()["tests"]
            if not wanted:
                self.channel.close()

            def test(wanted: list[dict[str, Any]] = wanted) -> None:
                if state is not None:
                    random.setstate(state)
                self.run_all(run, wanted, is_last=not forks)

            if forks:
                _in_a_fork(self.channel, test, folder)
            else:
                test()
                self.channel.close()

    def run_all(self, run: Run, wanted: list[dict[str, Any]], is_last: bool) -> None:
        results = Results(self.channel, [1] * len(wanted))
        try:
            run(wanted, results)
            results.refuse_rest(Refusal("the framework did not run it"))
        except BaseException as error:  # noqa: BLE001
            if results.current is not None:
                results.fail(results.current, error)
            results.refuse_rest(error)
        is_last = is_last or traces.has_started_processes()
        self.channel.send("finished", memory_kib=traces.peak_memory_kib(), is_last=is_last)
