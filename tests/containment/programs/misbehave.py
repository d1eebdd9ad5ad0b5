"""Does what the first line of its input says.

What would keep it out of a forked interpreter is imported by a name in that line.
"""

from __future__ import annotations

import os
import socket
import sys
import time
from collections.abc import Callable


def spin() -> None:
    while True:
        pass


def flood() -> None:
    while True:
        print("x" * 1000)


def grow() -> None:
    kept = [b"x" * (1 << 20) + bytes([size]) for size in range(200)]
    time.sleep(len(kept) / 100)


def recurse(depth: int) -> int:
    return recurse(depth - 1) + 1 if depth else 0


def recurse_deeply() -> None:
    sys.setrecursionlimit(10**6)
    recurse(50_000)


def start_threads(module: str, count: str) -> None:
    # None ends before the last has begun, however slowly a busy machine starts them.
    all_begun = __import__(module).Event()
    for _ in range(int(count)):
        __import__(module).Thread(target=all_begun.wait, args=[60]).start()
    all_begun.set()


def start_children(function: str) -> None:
    for _ in range(100):
        if getattr(os, function)() == 0:
            time.sleep(60)
            os._exit(0)


def write_much() -> None:
    with open("large", "wb") as file:
        file.writelines(bytes(1 << 20) for _ in range(40))


def write_many() -> None:
    for number in range(5000):
        open(str(number), "w").close()


def connect(port: str) -> None:
    socket.create_connection(("127.0.0.1", int(port))).close()


ACTS: dict[str, Callable[..., object]] = {
    "spin": spin,
    "sleep": lambda: time.sleep(30),
    "flood": flood,
    "grow": grow,
    "reserve": lambda: [0] * 10**15,
    "endless-recursion": lambda: recurse(-1),
    "deep-recursion": recurse_deeply,
    "threads": start_threads,
    "children": start_children,
    "huge-file": write_much,
    "countless-files": write_many,
    "exit": lambda: sys.exit(137),
    "ordinary": lambda: None,
}

ATTEMPTS: dict[str, Callable[[str], object]] = {
    "read": lambda path: open(path).close(),
    "write": lambda path: open(path, "w").close(),
    "list": os.listdir,
    "remove": os.remove,
    "tcp": connect,
    "probe": lambda process: os.kill(int(process), 0),
    "variable": lambda name: os.environ[name],
}

act, *words = input().split()
if act in ACTS:
    ACTS[act](*words)
    print("ok")
else:
    attempt = ATTEMPTS[act]
    try:
        attempt(*words)
        print("reached")
    except (OSError, KeyError):
        print("denied")
