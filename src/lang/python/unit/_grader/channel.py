"""The line to the grader. Events share a pipe with what tests print, and follow a secret token."""

from __future__ import annotations

import os
import sys
from json import JSONDecoder, JSONEncoder
from os import _exit, getpid, read, write
from typing import Any, NoReturn

# Taken now, since a test may mock the modules that they come from.
_decode, _encode = JSONDecoder().decode, JSONEncoder().encode
_streams = (sys.stdout, sys.stderr)


class Channel:
    def __init__(self) -> None:
        self._requests, self._events = os.dup(0), os.dup(1)
        nothing = os.open(os.devnull, os.O_RDONLY)
        os.dup2(nothing, 0)
        os.close(nothing)
        os.dup2(1, 2)
        for stream in _streams:
            stream.reconfigure(line_buffering=True)  # type: ignore[union-attr]
        first = self.receive()
        self._token: bytes = first["token"].encode()
        self.build: dict[str, Any] = first["build"]
        self.speaker = os.getpid()

    def receive(self) -> dict[str, Any]:
        """Unbuffered, since several processes take turns to read."""
        length = int.from_bytes(self._read(5)[1:], "big")
        request: dict[str, Any] = _decode(self._read(length).decode())
        return request

    def _read(self, length: int) -> bytes:
        data = b""
        while len(data) < length:
            data += read(self._requests, length - len(data)) or _exit(0)
        return data

    def send(self, event: str, **fields: object) -> None:
        # A process that the code under test forked must not answer for it.
        if getpid() != self.speaker:
            _exit(0)
        flush()
        body = _encode({"event": event, **fields}).encode()
        rest = self._token + len(body).to_bytes(4, "big") + body
        while rest:
            rest = rest[write(self._events, rest) :]

    def close(self) -> NoReturn:
        _exit(0)


def flush() -> None:
    for stream in _streams:
        try:
            stream.flush()
        except (OSError, ValueError):
            pass
