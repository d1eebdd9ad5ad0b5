"""Runs the course's examples. Those in a student's own docstrings are never read."""

from __future__ import annotations

import doctest
import sys
from typing import TYPE_CHECKING, Any, Callable

from . import comparing, missing
from .results import Mismatch, Refusal, Results

if TYPE_CHECKING:
    from .with_unittest import Run


def load(request: dict[str, Any], begin: Callable[[], None], serve: Callable[[Run], None]) -> None:
    """Examples see the names of `module`, which is the student's if the file is a starter."""
    scope: dict[str, Any] = {"__name__": "__main__"}
    begin()
    try:
        if request["module"]:
            __import__(request["module"])
            scope = vars(sys.modules[request["module"]])
    except ModuleNotFoundError as error:
        is_absent = error.name == request["module"]
        missing.fatal.append(
            missing.MissingCode(f"there is no {error.name}.py") if is_absent else error
        )
    except BaseException as error:  # noqa: BLE001
        missing.fatal.append(error)

    def run(wanted: list[dict[str, Any]], results: Results) -> None:
        for index, test in enumerate(wanted):
            results.begin(index)
            runner = Runner(test["examples"])
            try:
                _require(scope, test["path"] if request["is_starter"] else "")
                runner.check(scope, request["file"])
            except BaseException as error:  # noqa: BLE001
                results.fail(index, error, (request["file"], runner.line))
            results.left[index] = 1
            results.end(index)

    serve(run)


def _require(scope: dict[str, Any], path: str) -> None:
    """Without the student's own `max`, its examples would try Python's."""
    for error in missing.fatal:
        raise error
    first, _, rest = path.partition(".")
    if first and first not in scope:
        raise missing.MissingCode(f"your `{scope['__name__']}` has no `{first}`")
    if rest and not hasattr(scope[first], rest.partition(".")[0]):
        raise missing.MissingCode(f"your `{first}` has no `{rest}`")


class Runner(doctest.DocTestRunner):
    """Stops at the first example that fails."""

    def __init__(self, examples: dict[str, Any]) -> None:
        flags = sum(doctest.OPTIONFLAGS_BY_NAME.get(it, 0) for it in set(examples["options"]))
        super().__init__(verbose=False, optionflags=flags)
        self.examples, self.line = examples, examples["line"]

    def check(self, scope: dict[str, Any], file: str) -> None:
        text = self.examples["text"]
        names = {**scope, missing.LOST: {missing.ANY_NAME: None}}
        try:
            text = eval(f"({text})", {}) if self.examples["is_literal"] else text
            test = doctest.DocTestParser().get_doctest(text, names, file, file, 0)
        except (SyntaxError, ValueError) as error:
            raise Refusal(f"its examples cannot be read: {error}") from None
        if not self.run(test, out=len).attempted:
            raise Refusal("none of its examples is run")

    def report_start(self, out: object, test: doctest.DocTest, example: doctest.Example) -> None:
        self.line = self.examples["line"] + example.lineno

    def report_failure(
        self, out: object, test: doctest.DocTest, example: doctest.Example, got: str
    ) -> None:
        expected, actual = (
            comparing.shown(it, comparing.LONGEST, str) for it in (example.want, got)
        )
        if example.exc_msg is not None and actual.startswith("Traceback"):
            expected, actual = example.exc_msg, actual.splitlines()[-1]
        expected, actual = expected.rstrip("\n"), actual.rstrip("\n")
        said = f"expected {expected or 'nothing'}, but got {actual or 'nothing'}"
        raise Mismatch(said, expected, actual)

    def report_unexpected_exception(
        self, out: object, test: doctest.DocTest, example: doctest.Example, exc_info: Any
    ) -> None:
        raise exc_info[1]
