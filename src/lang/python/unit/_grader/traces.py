"""What one test could leave behind for the next."""

from __future__ import annotations

import _thread
import os
import stat
import sys
from typing import Tuple

from . import course

Stamp = Tuple[int, ...]

# Far more than the interpreter and a framework keep open, or a usual test makes.
MOST_FILES = 64
# More than this is left for the sandbox to hold against the disk limit.
MOST_BYTES = 1 << 19


class Folder:
    """The working folder, as it was when this was made."""

    def __init__(self) -> None:
        self.stamps = _stamps(course.ROOT)

    def restore(self) -> bool:
        """Removes what is new, and says whether the rest is as it was."""
        try:
            now = _stamps(course.ROOT)
            new = sorted(now.keys() - self.stamps.keys(), reverse=True)
            if len(new) > MOST_FILES or sum(sum(now[it][1:2]) for it in new) > MOST_BYTES:
                return False
            for path in new:
                (os.rmdir if len(now.pop(path)) == 1 else os.unlink)(path)
        except (OSError, RecursionError):
            return False
        return now == self.stamps


def _stamps(folder: str) -> dict[str, Stamp]:
    stamps: dict[str, Stamp] = {}
    with os.scandir(folder) as entries:
        for entry in entries:
            it = entry.stat(follow_symlinks=False)
            if entry.is_dir(follow_symlinks=False):
                stamps.update({entry.path: (it.st_mode,), **_stamps(entry.path)})
            else:
                stamps[entry.path] = (it.st_mode, it.st_size, it.st_mtime_ns, it.st_ctime_ns)
    return stamps


def open_files() -> set[int]:
    """Those of the working folder, and pipes, whose state every fork would share."""
    found = set()
    for number in range(3, MOST_FILES):
        try:
            file = os.fstat(number)
            if file.st_ino not in _STREAMS and not stat.S_ISCHR(file.st_mode):
                found.add(number)
        except OSError:
            pass
    return found


_STREAMS = {os.fstat(number).st_ino for number in (0, 1)}


def has_threads() -> bool:
    return _thread._count() > 0


def has_started_processes() -> bool:
    if sys.platform == "win32":
        return True
    import resource

    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss > 0
    return True


def peak_memory_kib() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak // 1024 if sys.platform == "darwin" else peak
