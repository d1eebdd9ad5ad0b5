"""Parses sources and looks for modules, request by request. It runs none of them.

`checking.rs` is its other half.
"""

from __future__ import annotations

import importlib.util
import json
import marshal
import sys
import warnings
from typing import Any


def is_installed(name: str) -> bool:
    try:
        return name in sys.modules or importlib.util.find_spec(name) is not None
    except (ImportError, ValueError, OSError):
        return False


def answer(request: dict[str, Any]) -> dict[str, Any]:
    errors, compiled = [], {}
    for name, text in request["sources"].items():
        try:
            code = compile(text.encode(), name, "exec", dont_inherit=True)
            if name in request["to_compile"]:
                header = importlib.util.MAGIC_NUMBER + bytes(12)
                compiled[name] = list(header + marshal.dumps(code))
        # Null bytes, and nesting that is too deep, are refused with the other kinds.
        except (
            SyntaxError,
            ValueError,
            RecursionError,
            MemoryError,
            OverflowError,
        ) as error:
            message = (
                getattr(error, "msg", None)
                or str(error)
                or "the code is nested too deeply"
            )
            errors.append(
                {
                    "file": name,
                    "kind": type(error).__name__,
                    "message": message.encode(errors="replace").decode(),
                    "line": max(getattr(error, "lineno", None) or 0, 0),
                    "column": max(getattr(error, "offset", None) or 0, 0),
                }
            )
    absent = [name for name in request["modules"] if not is_installed(name)]
    return {"errors": errors, "compiled": compiled, "absent": absent}


def main() -> None:
    warnings.simplefilter("ignore")
    del sys.path[0]
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    # An installed package may have printed something as Python started.
    sys.stdout.flush()
    while requests.read(1):
        length = int.from_bytes(requests.read(4), "big")
        reply = json.dumps(answer(json.loads(requests.read(length)))).encode()
        replies.write(b"\0reply\0" + len(reply).to_bytes(4, "big") + reply)
        replies.flush()


main()
