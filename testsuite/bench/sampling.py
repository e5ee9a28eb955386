"""Training a build that is not instrumented."""

import math
from collections.abc import Sequence

import estimates
from front_end import under_qemu
from programs import Program, Step
from runner import Runner
from toolchains import COUNTS, Arcprof
from variants import Sampler

# The training input is run again and again for about this long.  That is some 15,000 samples at the
# timer's usual rate.
SECONDS = 15
# For about as many samples from one pass.
_BRANCHES_PER_STACK = 10007


def train(arcprof: Arcprof, runner: Runner, steps: Sequence[Step], sampler: Sampler) -> None:
    counts = runner.directory / COUNTS
    if sampler is Sampler.STACKS:
        text = runner.directory / "stacks.txt"
        runner.run_each_within(
            under_qemu("branch-stacks", f"report={text.name},period={_BRANCHES_PER_STACK}"), steps)
        arcprof.import_samples(counts, runner.executable, text)
        text.unlink()
    else:
        runner.run_within(arcprof.sampling_command(counts, sampler.name.lower()), steps,
                          math.ceil(SECONDS / runner.run(steps).cost))


def slowdown(arcprof: Arcprof, runner: Runner, program: Program, sampler: Sampler,
             rounds: int) -> estimates.Estimate:
    """Return the time on the clock under a sampler, against that with none."""
    command = arcprof.sampling_command(runner.directory / COUNTS, sampler.name.lower())
    # So that the database has enough samples to be written.
    runner.run_within(command, program.measure, 5)
    sampled: list[float] = []
    alone: list[float] = []
    for index in range(rounds):
        for is_sampled in (index % 2 == 0, index % 2 == 1):
            times = runner.run_within(command if is_sampled else [], program.measure, 1)
            (sampled if is_sampled else alone).extend(times)
    return estimates.ratio(sampled, alone, program.name)
