"""Running one build on a workload, in a directory and an environment of its own."""

import hashlib
import os
import re
import shlex
import shutil
import subprocess
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from commands import BenchError, failure, require, run, wait_for
from front_end import Simulation
from linkage import modules_of
from programs import INPUTS, Program, Step
from sources import TREE, WORKLOADS, recipe_of
from toolchains import COUNTS, counts_environment

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# A step takes under a second, and some hundred times that when instrumented and under Valgrind;
# one that is still running after this long is a miscompiled loop.
TIMEOUT_SECONDS = 600


@dataclass(frozen=True)
class Outcome:
    cost: float  # CPU seconds, or instructions
    output: str  # a digest of all that the steps printed


class Runner:
    def __init__(self, program: Program, executable: Path, directory: Path) -> None:
        self.executable = executable
        self.directory = directory
        self._changed_input = program.changed_input
        self._environment = {"LC_ALL": "C", **counts_environment(directory),
                             **dict(program.environment)}
        (directory / COUNTS).mkdir(parents=True)
        (directory / INPUTS).symlink_to(program.inputs())
        (directory / TREE).symlink_to(recipe_of(program.source).tree)

    def use_fresh_copy(self) -> None:
        """Where a file's pages lie in memory moves its time by about 1%, for as long as they stay
        cached.  A copy for each round turns that bias into noise, which the intervals show."""
        for module in modules_of(self.executable):
            Path(shutil.copy(module, self.directory / "copy")).replace(self.directory / module.name)
        self.executable = self.directory / self.executable.name

    def interpose(self, function: str) -> None:
        """Preload a wrapper, which only passes each call on."""
        wrapper = self.directory / "wrapper.so"
        run(["gcc", "-O2", "-shared", "-fPIC", f'-DNAME="{function}"',
             WORKLOADS / "drivers/wrapper.c", "-o", wrapper])
        self._environment["LD_PRELOAD"] = str(wrapper)

    def run(self, steps: Sequence[Step], count_instructions: bool = False) -> Outcome:
        cost = 0.0
        output = hashlib.sha256()
        for step in steps:
            cost += self._instructions(step) if count_instructions else self._seconds(step)
            output.update(self._output_of(step).read_bytes())
        return Outcome(cost, output.hexdigest())

    def simulate(self, steps: Sequence[Step]) -> dict[str, int]:
        simulation = Simulation()
        for step in steps:
            self._seconds(step, simulation.wrapper())
            simulation.add(self.directory)
        return simulation.events()

    def run_within(self, wrapper: Sequence[str], steps: Sequence[Step], times: int,
                   warm_up: int = 0) -> float:
        """Repeat the steps as one command of a wrapper's.

        Return their CPU time and that of the wrapper's threads, from the end of the warm-up.
        """
        commands = [f"{shlex.join([str(self.executable), *step.arguments.split()])} "
                    f"<{step.stdin or os.devnull} >{self._output_of(step).name}" for step in steps]
        threads = "/proc/$PPID/task/*/schedstat" if wrapper else os.devnull
        script = (f"for n in {warm_up} {times}; do for ((i = 0; i < n; i++)); do "
                  f"{'; '.join(commands)}; done; times; cat {threads}; echo; done")
        command = [*wrapper, require("bash", "bash"), "-ec", script]
        done = subprocess.run(command, cwd=self.directory, env=self._environment, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode != 0:
            raise failure(command, done.returncode, done.stderr)
        before, after = map(_seconds_so_far, done.stdout.strip().split("\n\n"))
        return after - before

    def run_each_within(self, wrapper: Sequence[str], steps: Sequence[Step]) -> None:
        for step in steps:
            self._seconds(step, wrapper)

    def _output_of(self, step: Step) -> Path:
        return self.directory / (step.keep_as or "output")

    def _seconds(self, step: Step, wrapper: Sequence[str] = ()) -> float:
        if name := self._changed_input:
            shutil.rmtree(self.directory / name, ignore_errors=True)
            shutil.copytree(self.directory / INPUTS / name, self.directory / name)
            # A server moves into its data, and BOLT's path for the counts is relative.
            (self.directory / name / COUNTS).symlink_to(self.directory / COUNTS)
        command = [*wrapper, str(self.executable), *step.arguments.split()]
        with (open(self.directory / (step.stdin or os.devnull), "rb") as stdin,
              self._output_of(step).open("wb") as stdout):
            with subprocess.Popen(command, cwd=self.directory, env=self._environment, stdin=stdin,
                                  stdout=stdout, stderr=subprocess.PIPE) as child:
                watchdog = threading.Timer(TIMEOUT_SECONDS, child.kill)
                watchdog.start()
                try:
                    assert child.stderr
                    messages = child.stderr.read()
                    seconds = wait_for(child)
                finally:
                    watchdog.cancel()
        # A runtime that cannot write its counts only complains, and would look cheap.
        # Clang's also says when its tables of values are full, and goes on counting.
        complaints = [line for line in messages.splitlines()
                      if b"Unable to track new values" not in line]
        if child.returncode != 0 or complaints:
            raise failure(command, child.returncode, messages.decode(errors="replace"))
        return seconds

    def _instructions(self, step: Step) -> float:
        report = self.directory / "cachegrind.out"
        self._seconds(step, [require("valgrind", "valgrind"), "--tool=cachegrind",
                             "--cache-sim=no", f"--cachegrind-out-file={report}",
                             "--log-file=valgrind.log"])
        summary = re.search(rb"^summary: (\d+)", report.read_bytes(), re.MULTILINE)
        if summary is None:
            raise BenchError(f"Cachegrind gave no count for {self.executable}")
        return int(summary[1])


def _seconds_so_far(printed: str) -> float:
    """From bash's "times", and then the scheduler's statistics of some threads."""
    _, children, *threads = printed.splitlines()
    parts = [part.rstrip("s").split("m") for part in children.split()]
    return (sum(60 * float(minutes) + float(seconds) for minutes, seconds in parts) +
            sum(float(line.split()[0]) for line in threads) / 1e9)


def on_one_core(act: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """The kernel gives each a few milliseconds in turn, so all meet the same noise."""
    core = max(os.sched_getaffinity(0))
    with ThreadPoolExecutor(len(items), initializer=os.sched_setaffinity,
                            initargs=(0, [core])) as pool:
        return list(pool.map(act, items))
