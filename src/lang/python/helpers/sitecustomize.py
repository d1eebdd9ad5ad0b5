"""Holds an interpreter just before it opens its script, and forks it for each test.

Python imports this module as it starts. In each child the import then ends, and the interpreter
goes on as it always does: its own code runs the script, reports errors and shuts down. A plain
script is first tried from bytecode that is ready, which counts only if it ends well.
`forking.rs` is the other half.
"""

from __future__ import annotations

import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

REPLY_MARK = b"\0reply\0"
MOST_FILES = 500


class Requests:
    def __init__(self, descriptor: int) -> None:
        self.stream = open(descriptor, "rb")  # noqa: SIM115

    def has_another(self) -> bool:
        return bool(self.stream.read(1))

    def number(self) -> int:
        return int.from_bytes(self.stream.read(4), "big")

    def data(self) -> bytes:
        return self.stream.read(self.number())

    def texts(self) -> list[str]:
        return [os.fsdecode(self.data()) for _ in range(self.number())]

    def files(self) -> list[tuple[str, bytes]]:
        return [(os.fsdecode(self.data()), self.data()) for _ in range(self.number())]


def number(value: float) -> bytes:
    return min(int(value), 2**31 - 1).to_bytes(4, "big")


def counted(data: bytes) -> bytes:
    return number(len(data)) + data


def write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]


def lay(name: str, data: bytes) -> None:
    """A name that ends in a slash is a folder's."""
    folder, _, own_name = name.rpartition("/")
    if folder:
        os.makedirs(folder, exist_ok=True)
    if own_name:
        file = os.open(name, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)
        write_all(file, data)
        os.close(file)


def input_file(data: bytes) -> int:
    """Call while the folder is empty."""
    lay("input", data)
    file = os.open("input", os.O_RDONLY)
    os.unlink("input")
    return file


def empty(folder: str, wanted: list[str], found: list[bytes], sizes: list[int]) -> None:
    """Reads the `wanted` files on the way. Anything unusual ends this process."""
    for entry in list(os.scandir(folder or ".")):
        name = folder + entry.name
        sizes.append(entry.stat(follow_symlinks=False).st_size)
        if entry.is_dir(follow_symlinks=False) and len(sizes) <= MOST_FILES:
            empty(name + "/", wanted, found, sizes)
            os.rmdir(name)
        elif entry.is_file(follow_symlinks=False) and len(sizes) <= MOST_FILES:
            if name in wanted:
                with open(name, "rb") as file:
                    found.append(counted(os.fsencode(name)) + counted(file.read()))
            os.unlink(name)
        else:
            os._exit(1)


def drain(pipes: list[int], most: int) -> list[bytes]:
    kept = {pipe: bytearray() for pipe in pipes}
    while pipes:
        for pipe in select.select(pipes, [], [])[0]:
            data = os.read(pipe, 1 << 16)
            kept[pipe] += data
            if len(kept[pipe]) > most:
                os._exit(1)
            if not data:
                pipes.remove(pipe)
                os.close(pipe)
    return [bytes(data) for data in kept.values()]


def set_streams(*descriptors: int) -> None:
    for standard, descriptor in enumerate(descriptors):
        os.dup2(descriptor, standard)
        os.close(descriptor)


def open_input_again() -> None:
    """The stream that Python made remembers that it was a pipe, in which nothing can seek."""
    first = sys.stdin
    file = input_file(b"")
    os.dup2(file, 0)
    os.close(file)
    stream = open(  # noqa: SIM115
        0, encoding=first.encoding, errors=first.errors, newline="\n", closefd=False
    )
    stream.buffer.raw.name = "<stdin>"  # type: ignore[attr-defined]
    sys.stdin = sys.__stdin__ = stream  # type: ignore[misc]


def leave_early() -> None:
    """Skips taking the interpreter apart, which costs more than a small test does.

    It is only for programs that never call `exit`. Their status is 0 unless an error ended them,
    which Python keeps.
    """
    has_failed = hasattr(sys, "last_type") or hasattr(sys, "last_exc")
    if not has_failed and (sys.stdout, sys.stderr) == (sys.__stdout__, sys.__stderr__):
        for stream in (sys.stdout, sys.stderr):
            if not stream.closed:
                stream.flush()
        os._exit(0)


def prepared(own_files: list[tuple[str, bytes]]) -> Callable[[], None] | None:
    """What runs the script in a child, and ends that with 0 only if the script ran to its end."""
    source = dict(own_files).get(sys.argv[0])
    if source is None:
        return None
    script, main = os.path.abspath(sys.argv[0]), sys.modules["__main__"]
    sys.stderr = warnings = io.StringIO()
    code = compile(source, script, "exec", dont_inherit=True)
    sys.stderr = sys.__stderr__
    folder = os.path.dirname(script)

    def run() -> None:
        try:
            sys.path.insert(0, folder)
            exec(code, main.__dict__)  # noqa: S102
            leave_early()
        finally:
            os._exit(1)

    # Each run would show them.
    return None if warnings.getvalue() else run


def serve() -> None:
    """Returns only in a child."""
    requests, replies = Requests(os.dup(0)), os.dup(1)
    open_input_again()
    requests.has_another()
    for name in requests.texts():
        __import__(name)
    preloaded = {name.partition(".")[0] for name in set(sys.modules) - LOADED}
    own_files = requests.files()
    may_leave_early, may_be_prepared = requests.number(), requests.number()
    shortcut = prepared(own_files) if may_be_prepared else None
    if may_leave_early:
        atexit.register(leave_early)
        # A child that is taken apart after all need not copy what is here already.
        gc.freeze()
    folder_mode = os.stat(".").st_mode
    start_up = time.process_time()

    is_again = False
    while is_again or requests.has_another():
        if not is_again:
            arguments, given = requests.texts(), requests.data()
            files, wanted = own_files + requests.files(), requests.texts()
            most_output, most_disk = requests.number(), requests.number()
        # A new interpreter would import such a file in place of the module.
        if any(
            name.partition("/")[0].partition(".")[0] in preloaded for name, _ in files
        ):
            break
        stdin = input_file(given)
        for name, data in files:
            lay(name, data)
        (output, stdout), (errors, stderr) = os.pipe(), os.pipe()
        started = time.monotonic()
        child = os.fork()
        if child == 0:
            requests.stream.close()
            for descriptor in (replies, output, errors):
                os.close(descriptor)
            set_streams(stdin, stdout, stderr)
            sys.argv += arguments
            getattr(sys, "orig_argv", []).extend(arguments)
            if shortcut:
                shortcut()
            return
        for descriptor in (stdin, stdout, stderr):
            os.close(descriptor)
        said = drain([output, errors], most_output)
        _, status, usage = os.wait4(child, 0)
        wall = time.monotonic() - started
        found: list[bytes] = []
        sizes: list[int] = []
        empty("", wanted, found, sizes)
        is_again = bool(shortcut and status)
        if is_again:
            shortcut = None
            continue
        if (
            not os.WIFEXITED(status)
            or sum(sizes) > most_disk
            or os.stat(".").st_mode != folder_mode
        ):
            break
        cpu = start_up + usage.ru_utime + usage.ru_stime
        figures = [
            os.WEXITSTATUS(status),
            cpu * 1e3,
            (start_up + wall) * 1e3,
            usage.ru_maxrss,
        ]
        parts = [*map(number, figures), *map(counted, said), number(len(found)), *found]
        write_all(replies, REPLY_MARK + b"".join(parts))
    os._exit(0)


def leave_no_trace() -> ImportError | None:
    """Imports the installation's own `sitecustomize`, or gives the error that says it has none."""
    folder, *rest = os.environ.pop("PYTHONPATH").split(os.pathsep)
    if rest:
        os.environ["PYTHONPATH"] = os.pathsep.join(rest)
    sys.path.remove(folder)
    sys.path_importer_cache.pop(folder, None)
    del sys.modules[__name__]
    try:
        __import__(__name__)
    except ImportError as error:
        return error
    return None


try:
    OWN_MODULE = sys.modules[__name__]
    NO_OTHER = leave_no_trace()
    LOADED = set(sys.modules)
    import atexit
    import gc
    import select
    import time

    # `wait4` would import it, after the first test.
    __import__("resource")
    serve()
except BaseException:  # noqa: BLE001
    # Python would report the error and run the script in this very process.
    os._exit(1)
if NO_OTHER:
    raise NO_OTHER
