"""A trial: build some variants of one program, check their output, and measure them in rounds."""

import random
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import cache
import estimates
from builder import Build, Builder
from commands import BenchError, progress
from programs import Program
from sources import Source, recipe_of
from runner import Runner, on_one_core
from variants import O2, Variant

ROUNDS_PER_MESSAGE = 10


@dataclass(frozen=True)
class Method:
    rounds: int  # 0 only builds and checks
    count_instructions: bool
    simulates: bool = False  # also runs each build once under QEMU
    interposes: bool = False  # on a hot function of the shared library
    is_together: bool = False  # a round's builds share one core, at the same time

    @property
    def quantity(self) -> str:
        return "instructions" if self.count_instructions else "CPU time"


@dataclass(frozen=True)
class Entrant:
    variant: Variant
    trained_on: Source | None = None


@dataclass
class Trial:
    """Results by the entrants' labels.  One that fails drops out, and the others go on."""

    program: Program
    builds: dict[str, Build] = field(default_factory=dict)
    costs: dict[str, list[float]] = field(default_factory=dict)  # one for each round
    events: dict[str, dict[str, int]] = field(default_factory=dict)  # see front_end.TITLES
    failures: dict[str, str] = field(default_factory=dict)

    def ratio(self, label: str, baseline: str) -> estimates.Estimate:
        return estimates.ratio(self.costs[label], self.costs[baseline], self.program.name)

    @contextmanager
    def attempt(self, label: str) -> Iterator[None]:
        try:
            yield
        except BenchError as error:
            progress(f"{self.program.name}: {label} failed: {error}")
            self.failures[label] = str(error)
            self.builds.pop(label, None)
            self.costs.pop(label, None)


def _measure(trial: Trial, reference: Build, method: Method, scratch: Path) -> None:
    program = trial.program
    steps = program.measure
    if program.times_start_up:
        # The starts are all alike, and Valgrind takes most of a second over each.
        steps = steps[:1] if method.count_instructions else steps
    divisor = len(steps) if program.times_start_up else 1
    expected = Runner(program, reference.executable, scratch / "reference").run(steps).output
    runners = {label: Runner(program, build.executable, scratch / f"{index:03}")
               for index, (label, build) in enumerate(trial.builds.items())}
    if method.interposes and (library := recipe_of(program.source).shared):
        for runner in runners.values():
            runner.interpose(library.hot_export)

    def run_checked(label: str, count_instructions: bool) -> float:
        outcome = runners[label].run(steps, count_instructions)
        if outcome.output != expected:
            raise BenchError(f"the output of {trial.builds[label].executable} is not that of "
                             f"{reference.executable}")
        return outcome.cost / divisor

    # This first run also warms the page cache, and creates an instrumented build's files.
    for label in runners:
        with trial.attempt(label):
            run_checked(label, count_instructions=False)

    if method.simulates:
        progress(f"{program.name}: simulating")
        for label in list(trial.builds):
            with trial.attempt(label):
                trial.events[label] = runners[label].simulate(steps)

    def run_once(label: str) -> None:
        with trial.attempt(label):
            trial.costs.setdefault(label, []).append(run_checked(label, method.count_instructions))

    shuffler = random.Random(program.name)
    for index in range(method.rounds):
        if index % ROUNDS_PER_MESSAGE == 0:
            progress(f"{program.name}: {method.quantity}, round {index + 1} of {method.rounds}")
        labels = shuffler.sample(list(trial.builds), len(trial.builds))
        for label in labels:
            runners[label].use_fresh_copy()
        if method.is_together:
            on_one_core(run_once, labels)
        else:
            for label in labels:
                run_once(label)


def run_trial(builder: Builder, program: Program, entrants: Mapping[str, Entrant],
              method: Method) -> Trial:
    """The costs of a program that times its start-up are those of one start."""
    trial = Trial(program)
    baseline = next(iter(entrants.values())).variant
    reference = builder.build(program, baseline if program.is_large else O2)
    for label, entrant in entrants.items():
        with trial.attempt(label):
            trial.builds[label] = builder.build(program, entrant.variant, entrant.trained_on)
    # In the cache, because a temporary folder is often in memory, where counts are cheaper.
    with tempfile.TemporaryDirectory(prefix=".run-", dir=cache.ROOT) as scratch:
        _measure(trial, reference, method, Path(scratch))
    return trial
