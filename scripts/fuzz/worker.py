"""Tries inputs in a process of its own, under caps on memory and time."""

import io
import multiprocessing
import random
import re
import resource
import signal
import tempfile
import traceback
import warnings
import zlib
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from numba.core import event

import blockray as br
from blockray.cli.app import EXIT_BAD_INPUT, main

_PACKAGE = Path(br.__file__).parent
_PATIENCE = 60  # seconds; a kernel cannot be interrupted, so a stuck one is killed by the clock


class Outcome(NamedTuple):
    verdict: str  # "result", "refused" or "failed"
    kind: str = ""  # what was raised, and where
    details: str = ""


class TooSlow(BaseException):
    pass


def write_files(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def run_command(*arguments):
    try:
        main(list(map(str, arguments)))
    except SystemExit as stop:
        if stop.code == EXIT_BAD_INPUT:
            raise br.BlockrayError(f"blockray {arguments[0]} refused it") from None


def attempt(use, files, turn=0):
    """`use` gets a folder of the files, an empty one, and a generator that the files seed."""
    rng = random.Random(zlib.crc32(b"".join(files[name] for name in sorted(files))) + turn)
    with (
        tempfile.TemporaryDirectory(prefix="fuzz-") as scratch,
        warnings.catch_warnings(),
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()),
    ):
        warnings.simplefilter("error", RuntimeWarning)  # NumPy's mean a wrong number
        warnings.simplefilter("ignore", br.BlockrayWarning)
        folder, out = Path(scratch, "in"), Path(scratch, "out")
        write_files(folder, files)
        out.mkdir()
        try:
            use(folder, out, rng)
        except br.BlockrayError as error:
            return Outcome("refused", _kind(error), str(error))
        except (Exception, TooSlow) as error:
            details = "".join(traceback.format_exception(error, limit=-12))
            return Outcome("failed", _kind(error), re.sub(r"(.{300}).+", r"\1...", details))
    return Outcome("result")


def _kind(error):
    frames = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [frame for frame in frames if frame[0].co_filename.startswith(str(_PACKAGE))] or frames
    code, line = own[-1]
    if isinstance(error, RecursionError):  # where it ends is chance
        code, line = Counter(own).most_common(1)[0][0]
    return f"{type(error).__name__} at {Path(code.co_filename).name}:{line}"


class Worker:
    """It is forked, so kernels that are loaded by then need not be loaded again."""

    def __init__(self, use, *, megabytes, seconds):
        self._use, self._megabytes, self._seconds = use, megabytes, seconds
        self._start()

    def attempt(self, files):
        self._pipe.send(files)
        try:
            if self._pipe.poll(self._seconds + _PATIENCE):
                return self._pipe.recv()
            kind = "no answer"
        except EOFError:
            self._process.join()
            kind = f"the process ended with status {self._process.exitcode}"
        self.close()
        self._start()
        return Outcome("failed", kind)

    def close(self):
        self._process.kill()
        self._process.join()

    def _start(self):
        self._pipe, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.get_context("fork").Process(
            target=self._serve, args=(theirs,), daemon=True
        )
        self._process.start()
        theirs.close()

    def _serve(self, pipe):
        self._pipe.close()
        resource.setrlimit(resource.RLIMIT_AS, (self._megabytes << 20,) * 2)
        signal.signal(signal.SIGPROF, _too_slow)
        event.register("numba:compiler_lock", _PauseClock())
        while True:
            try:
                files = pipe.recv()
            except (EOFError, ConnectionError):
                return
            signal.setitimer(signal.ITIMER_PROF, self._seconds)
            outcome = attempt(self._use, files)
            signal.setitimer(signal.ITIMER_PROF, 0)
            pipe.send(outcome)


def _too_slow(*_):
    raise TooSlow


class _PauseClock(event.Listener):
    """Compiling a kernel is not the input's fault."""

    def __init__(self):
        self._left = []

    def on_start(self, _):
        self._left.append(signal.setitimer(signal.ITIMER_PROF, 0)[0])

    def on_end(self, _):
        signal.setitimer(signal.ITIMER_PROF, self._left.pop())
