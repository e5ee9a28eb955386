"""The time and memory of compiling and linking.  Each unit goes through every variant before the
next does, so that a change in the machine's speed falls on all alike."""

import random
import statistics
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import tables
from builder import Builder
from commands import Cost, cost_of, progress
from programs import Program
from variants import Variant

DEFAULT = ["gcc-pgo", "gcc-pgo-partial", "arcprof", "arcprof+cold=size", "gcc-instrumented",
           "arcprof-instrumented"]


def _measure(builder: Builder, program: Program, variants: Sequence[Variant]) -> list[Cost]:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(tempfile.mkdtemp(dir=scratch)) for _ in variants]
        builds = [builder.commands(folder, program, variant)
                  for folder, variant in zip(folders, variants)]
        progress(f"{program.name}: compiling")
        costs: list[list[Cost]] = [[] for _ in variants]
        for unit, commands in enumerate(zip(*builds)):
            for i in random.Random(unit).sample(range(len(variants)), len(variants)):
                costs[i].append(cost_of(commands[i], folders[i]))
    return [Cost(sum(cost.seconds for cost in units), max(cost.peak_bytes for cost in units))
            for units in costs]


def measure(builder: Builder, programs: Sequence[Program],
            variants: Sequence[Variant]) -> dict[str, dict[str, Cost]]:
    """By the names of the program and of the variant."""
    return {program.name: {variant.name: cost for variant, cost
                           in zip(variants, _measure(builder, program, variants))}
            for program in programs}


def markdown(builder: Builder, programs: Sequence[Program], variants: Sequence[Variant]) -> str:
    """The first variant is the baseline."""
    programs = [program for program in programs if program.train and not program.is_kernel]
    measured = [_measure(builder, program, variants) for program in programs]

    def table(title: str, value: Callable[[Cost], float], unit: str) -> str:
        rows = [[variants[0].name, *(f"{value(costs[0]):.0f} {unit}" for costs in measured), ""]]
        for i, variant in enumerate(variants[1:], 1):
            ratios = [value(costs[i]) / value(costs[0]) for costs in measured]
            rows.append([variant.name, *(f"{ratio:.2f}" for ratio in
                                         [*ratios, statistics.geometric_mean(ratios)])])
        return tables.table(f"{title} against {variants[0].name}",
                            ["Variant", *(program.name for program in programs), "Geometric mean"],
                            rows)

    return "\n\n".join([table("Build time", lambda cost: cost.seconds, "s"),
                        table("Peak memory", lambda cost: cost.peak_bytes / 2**20, "MiB")])
