"""Running build commands, and the one error that the benchmark reports."""

import os
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

# Enough of a failed command's output to show a compiler error with its context.
QUOTED_LINES = 20


class BenchError(Exception):
    """A failure whose message is fit to show to the user."""


def progress(message: str) -> None:
    print(f"bench: {message}", file=sys.stderr, flush=True)


def require(program: str, package: str) -> str:
    """Return the full path of a program, or say which package has it."""
    path = shutil.which(program)
    if path is None:
        raise BenchError(f"cannot find {program}; install {package}")
    return str(Path(path).absolute())


def failure(command: Command, status: int, output: str) -> BenchError:
    ending = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
    tail = "".join(f"\n  {line}" for line in output.splitlines()[-QUOTED_LINES:])
    return BenchError(f"`{shlex.join(map(str, command))}` {ending}{tail}")


def run(command: Command, directory: Path | None = None, log: Path | None = None) -> str:
    """Return a command's standard output, and append the command and its messages to a log."""
    try:
        done = subprocess.run(command, cwd=directory, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise BenchError(f"cannot run {command[0]}: {error.strerror}") from error
    if log is not None:
        with log.open("a") as stream:
            stream.write(f"$ {shlex.join(map(str, command))}\n{done.stdout}{done.stderr}")
    if done.returncode != 0:
        raise failure(command, done.returncode, done.stdout + done.stderr)
    return done.stdout


@dataclass(frozen=True)
class Cost:
    seconds: float  # of CPU time, user and system
    peak_bytes: float  # resident in its largest process


def wait_for(child: "subprocess.Popen[bytes]") -> float:
    """Return its CPU time, user and system."""
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    return float(usage.ru_utime + usage.ru_stime)


def cost_of(command: Command, directory: Path) -> Cost:
    """A child of ours would start with our own peak, so GNU time comes between."""
    with tempfile.NamedTemporaryFile("r") as peak:
        before = child_seconds()
        run([require("time", "time"), "-f", "%M", "-o", peak.name, *command], directory)
        return Cost(child_seconds() - before, int(peak.read()) * 1024)


def child_seconds() -> float:
    """Return the CPU time, user and system, of all children that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
