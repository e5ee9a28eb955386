"""Compare arcprof with GCC's and Clang's profile-guided optimisation and with BOLT.

Real programs are built in each variant, trained on one input and measured on another, and every
run's output is checked against that of -O2.  Builds are kept in .cache/bench, or below
$ARCPROF_CACHE.  Exit status: 0 fine, 1 a build, a run or a check failed, 2 wrong usage.
"""

import argparse
import json
import os
import signal
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

import cache
import collectors
import comparison
import costs
import drift
import figures
import front_end
import scale
import tables
import variants
from builder import Builder
from commands import BenchError, progress, require
from figure_runs import Machine
from linkage import Linkage
from programs import PROGRAMS
from toolchains import Toolchains
from trial import Method
from variants import Variant

Choice = TypeVar("Choice")

# Resolves about 2% on a shared machine.
DEFAULT_ROUNDS = 50


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive whole number")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python3 testsuite/bench", description=__doc__)
    add = parser.add_argument
    add("--arcprof", type=Path, default=cache.CHECKOUT / "build/bin/arcprof", metavar="PATH",
        help="the tool under test (default: build/bin/arcprof)")
    add("--gcc", default="gcc", help="the GCC for its own variants and arcprof's (default: gcc)")
    add("--programs", nargs="+", metavar="NAME",
        help="programs, or pairs with --drift, between commas or spaces (default: all)")
    add("--variants", nargs="+", metavar="NAME",
        help="variants, likewise; arcprof's take plugin arguments, as in arcprof+cold=size")
    add("--baseline", metavar="VARIANT", help="what the others are divided by (default: O2)")
    add("--rounds", type=_positive, default=DEFAULT_ROUNDS, metavar="N",
        help="timed runs of each build (default: %(default)s)")
    add("--together", action="store_true",
        help="run each round's builds at once on one core, which cancels most noise")
    add("--instructions", action="store_true",
        help="count instructions with Cachegrind, in one run, instead of timing")
    add("--front-end", action="store_true",
        help="also simulate taken branches, instruction-cache and iTLB misses, under QEMU")
    add("--static", action="store_true",
        help="build each program as one executable with no hardening, not as it is shipped; "
        "--front-end, --drift, arcprof-stacks and the order-* variants imply it")
    add("--interpose", action="store_true",
        help="preload a wrapper round a hot function of each shared library")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--drift", action="store_true", help="train on one release and build a later one")
    either("--collectors", action="store_true",
           help="compare the ways of taking a profile: probes, counters and samples")
    either("--build-costs", action="store_true",
           help="compare the time and memory of building, a unit at a time")
    either("--scale", action="store_true", help="time large databases and large functions")
    either("--figures", nargs="*", metavar="NAME",
           help="take every figure of the manual and write it there, or print those named")
    add("--jobs", type=_positive, default=len(os.sched_getaffinity(0)), metavar="N",
        help="compilers to run at once (default: one for each core)")
    add("--json", action="store_true", help="print JSON, with every round, instead of Markdown")
    add("--build-only", action="store_true",
        help="build, train and check the output; print the executables and measure nothing")
    add("--list", action="store_true", help="list the programs, pairs and variants")
    return parser


def _listing(as_json: bool) -> str:
    sections = {
        "programs": {name: program.summary for name, program in PROGRAMS.items()},
        "pairs": {name: pair.summary for name, pair in drift.PAIRS.items()},
        "variants": {name: variant.summary + ("" if name in variants.DEFAULT else " (on request)")
                     for name, variant in variants.VARIANTS.items()}}
    if as_json:
        return json.dumps(sections, indent=1)
    return "\n\n".join(tables.table(title.title(), ["Name", "What it is"], list(entries.items()))
                       for title, entries in sections.items())


def _choose(words: list[str] | None, known: Mapping[str, Choice], kind: str) -> list[Choice]:
    names = dict.fromkeys(",".join(words or known).split(","))
    for name in names:
        if name not in known:
            raise BenchError(f"unknown {kind} '{name}'; choose from {', '.join(known)}")
    return [known[name] for name in names]


def _choose_variants(options: argparse.Namespace) -> list[Variant]:
    """Return the variants to run; in a plain comparison, the baseline comes first."""
    words = options.variants or (variants.DEFAULT_FOR_DRIFT if options.drift else
                                 costs.DEFAULT if options.build_costs else
                                 collectors.DEFAULT if options.collectors else variants.DEFAULT)
    chosen = [variant for word in words for variant in variants.parse_list(word)]
    if not options.drift and not options.collectors:
        chosen.insert(0, variants.parse(options.baseline or variants.O2.name))
    elif options.baseline:
        raise BenchError("--drift and --collectors take no --baseline: they use -O2")
    return list(dict.fromkeys(chosen))


def _benchmark(parser: argparse.ArgumentParser, options: argparse.Namespace) -> int:
    try:
        chosen = _choose_variants(options)
        pairs = _choose(options.programs, drift.PAIRS, "pair") if options.drift else []
        usual = [name for name, program in PROGRAMS.items() if not program.is_large
                 and (not options.collectors or (program.train and not program.is_kernel))]
        programs = [] if options.drift else _choose(options.programs or usual, PROGRAMS, "program")
    except BenchError as error:
        parser.error(str(error))
    if options.instructions:
        require("valgrind", "valgrind")
    if options.front_end:
        front_end.Simulation().wrapper()
    rounds = 0 if options.build_only else 1 if options.instructions else options.rounds
    method = Method(rounds, options.instructions, options.front_end, options.interpose,
                    options.together)
    is_static = (options.static or options.front_end or options.drift
                 or any(variant.trainer and variant.trainer.sampler is variants.Sampler.STACKS
                        for variant in chosen)
                 or any(variant.relinks for variant in chosen))
    builder = Builder(Toolchains(options.gcc, options.arcprof), [variants.O2, *chosen],
                      options.jobs, Linkage.STATIC if is_static else Linkage.SHIPPED)
    if options.build_costs:
        print(costs.markdown(builder, programs, chosen))
        return 0
    trials = (drift.run_trials(builder, pairs, chosen, method) if options.drift
              else collectors.run_trials(builder, programs, chosen, method) if options.collectors
              else comparison.run_trials(builder, programs, chosen, method))

    if options.build_only:
        built = {f"{trial.program.name} {label}": str(build.executable)
                 for trial in trials for label, build in trial.builds.items()}
        print(json.dumps(built, indent=1) if options.json
              else tables.table("Builds", ["Build", "Executable"], list(built.items())))
    else:
        report: drift.Drift | collectors.Collectors | comparison.Comparison = (
            drift.Drift(builder, trials, chosen, method) if options.drift
            else collectors.Collectors(builder, trials, chosen, method) if options.collectors
            else comparison.Comparison(trials, chosen, method))
        print(json.dumps(report.to_json(), indent=1) if options.json else report.markdown())

    failed = [f"{trial.program.name} {label}" for trial in trials for label in trial.failures]
    if failed:
        progress(f"failed: {', '.join(failed)}")
    return 1 if failed else 0


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    if options.list:
        print(_listing(options.json))
        return 0
    try:
        if options.scale:
            print(scale.markdown(options.arcprof.absolute(), options.gcc))
            return 0
        if options.figures is not None:
            machine = Machine(options.gcc, options.arcprof.absolute(), options.jobs,
                              options.build_only)
            if options.build_only:
                figures.build(machine, options.figures)
            elif options.figures:
                figures.show(machine, options.figures)
            else:
                figures.write(machine)
            return 0
        return _benchmark(parser, options)
    except (BenchError, OSError) as error:
        progress(str(error))
        return 1
    except KeyboardInterrupt:
        progress("interrupted; finished builds are kept")
        return 128 + signal.SIGINT


if __name__ == "__main__":
    sys.exit(main())
