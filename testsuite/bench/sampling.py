"""Training a build that is not instrumented."""

import math
from collections.abc import Sequence

import estimates
from front_end import under_qemu
from programs import Program, Step
from runner import Runner, on_one_core
from toolchains import COUNTS, Arcprof
from variants import Sampler

# The training input is run again and again for about this long.  That is some 15,000 samples at the
# timer's usual rate.
SECONDS = 30
# Each timed run under a sampler.  As long again goes before it, in which the block table is read.
_SLOWDOWN_SECONDS = 2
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


def slowdown(arcprof: Arcprof, runners: Sequence[Runner], program: Program, sampler: Sampler,
             rounds: int) -> estimates.Estimate:
    """Return the CPU time of a program and its sampler, against that of the program alone.

    The two run at once on one core, so that they meet the same noise.
    """
    sampled, alone = runners
    command = arcprof.sampling_command(sampled.directory / COUNTS, sampler.name.lower())
    passes = math.ceil(_SLOWDOWN_SECONDS / alone.run(program.measure).cost)

    def measure(runner: Runner) -> float:
        return runner.run_within(command if runner is sampled else [], program.measure, passes,
                                 warm_up=passes)

    times = [on_one_core(measure, runners) for _ in range(rounds)]
    return estimates.ratio([each[0] for each in times], [each[1] for each in times], program.name)
