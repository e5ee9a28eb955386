"""The measurements behind the manual's figures.  Each is kept, under the build and the processor
that it was taken with, so that a run of many hours can be interrupted."""

import functools
import os
import pickle
import re
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cache
import collectors
import comparison
import costs
import drift
import scale
import variants
from builder import Builder, text_bytes
from commands import BenchError, progress, run
from linkage import Linkage
from programs import PROGRAMS, Program
from toolchains import Toolchains
from trial import Method, Trial
from variants import Variant

NEWEST_GCC = "16"

HELD_OUT = ["cmark", "jq", "json", "lame", "yaml-cpp"]
SHIPPED = [*HELD_OUT, "bzip2", "jsoncpp", "libxml2", "lua", "ninja", "sqlite", "stb", "tommath",
           "vorbis", "zstd"]
_LIBRARIES = ["cmark", "jq", "lame", "yaml-cpp", "jsoncpp", "libxml2", "sqlite", "tommath"]
_FOR_PASSES = ["bzip2", "jsoncpp", "libxml2", "lua", "sqlite", "stb", "tommath", "vorbis"]
KERNELS = ["modulus", "width", "stride"]

_HEADLINE = ["O2", "O2-again", "gcc-pgo", "arcprof", "gcc-pgo-lto", "gcc-pgo-lto-bolt",
             "gcc-pgo-lto-tuned", "clang-pgo-thinlto", "arcprof-lto"]
_CHOICES = ["arcprof-lto-refined", "arcprof-lto+cold=size"]
_PASSES = ["bind", "specialize", "promote", "multiversion", "switch", "stringop", "inline",
           "select", "superblock", "registers", "split", "layout", "dispatch", "order", "all"]
_PLACING_PASSES = ["superblock", "split", "layout", "dispatch", "order", "all"]
_ORDERS = ["gcc-pgo", "arcprof", *(f"order-{name}" for name in
                                   ("none", "lld", "c3", "ph", "cdsort"))]
_LARGE = ["gcc-pgo-lto", "gcc-pgo-lto-bolt", "clang-pgo-thinlto", "arcprof-lto"]

_ALONE = Method(30, count_instructions=False)
_TOGETHER = Method(16, count_instructions=False, is_together=True)


@dataclass(frozen=True)
class Machine:
    gcc: str
    tool: Path
    jobs: int
    only_builds: bool

    @functools.cached_property
    def toolchains(self) -> Toolchains:
        return Toolchains(self.gcc, self.tool)

    def builder(self, chosen: Sequence[Variant], linkage: Linkage) -> Builder:
        return Builder(self.toolchains, [variants.O2, *chosen], self.jobs, linkage)

    def method(self, method: Method) -> Method:
        return Method(0, count_instructions=False) if self.only_builds else method

    def with_newest_gcc(self) -> "Machine":
        gcc = run([cache.CHECKOUT / "testsuite/fetch-gcc.sh", NEWEST_GCC]).strip()
        build = self.tool.parents[1] / f"gcc-{NEWEST_GCC}"
        run(["make", f"-j{self.jobs}", f"BUILD={build}", f"GCC={gcc}"], cache.CHECKOUT)
        return replace(self, gcc=gcc, tool=build / "bin/arcprof")


def processor() -> str:
    fields = dict(re.findall(r"^(.*?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    return (f"{len(os.sched_getaffinity(0))} cores of an {fields['model name']} "
            f"(family {fields['cpu family']}, model {fields['model']})")


def _programs(names: Sequence[str]) -> list[Program]:
    return [PROGRAMS[name] for name in names]


def _whole(trials: list[Trial]) -> list[Trial]:
    if failed := [f"{trial.program.name} {name}" for trial in trials for name in trial.failures]:
        raise BenchError(f"failed: {', '.join(failed)}")
    return trials


def _compare(programs: Sequence[str], names: Sequence[str], method: Method,
             linkage: Linkage = Linkage.SHIPPED) -> Callable[[Machine], object]:
    def measure(machine: Machine) -> list[Trial]:
        chosen = [variants.parse(name) for name in names]
        return _whole(comparison.run_trials(machine.builder(chosen, linkage), _programs(programs),
                                            chosen, machine.method(method)))
    return measure


def _collect(programs: Sequence[str], names: Sequence[str],
             linkage: Linkage = Linkage.SHIPPED) -> Callable[[Machine], object]:
    def measure(machine: Machine) -> collectors.Collectors | None:
        chosen = [variants.parse(name) for name in names]
        builder = machine.builder(chosen, linkage)
        trials = _whole(collectors.run_trials(builder, _programs(programs), chosen,
                                              machine.method(_TOGETHER)))
        return (None if machine.only_builds else
                collectors.Collectors(builder, trials, chosen, _TOGETHER))
    return measure


def _drift(machine: Machine) -> drift.Drift:
    chosen = [variants.parse(name) for name in ("arcprof", "gcc-pgo", "clang-pgo")]
    builder = machine.builder(chosen, Linkage.STATIC)
    method = machine.method(Method(1, count_instructions=True))
    trials = _whole(drift.run_trials(builder, list(drift.PAIRS.values()), chosen, method))
    return drift.Drift(builder, trials, chosen, method)


def _build_costs(machine: Machine) -> object:
    chosen = [variants.parse(name) for name in (
        "gcc-pgo", "gcc-pgo-partial", "arcprof", "arcprof+cold=size", "gcc-pgo-lto", "arcprof-lto",
        "gcc-instrumented", "arcprof-instrumented")]
    programs = _programs([] if machine.only_builds else
                         ["cmark", "jq", "lame", "jsoncpp", "lua", "tommath"])
    return costs.measure(machine.builder(chosen, Linkage.SHIPPED), programs, chosen)


def _scale(machine: Machine) -> object:
    return None if machine.only_builds else scale.measure(machine.tool, machine.gcc)


def _linux(machine: Machine) -> dict[str, list[int]]:
    """Return the instructions, taken branches, indirect branches and text of each kernel."""
    def build(folder: Path) -> None:
        progress("building Linux")
        run(["make", f"-j{machine.jobs}", f"ARCPROF={machine.tool}", f"GCC={machine.gcc}",
             f"OUT={folder}", "plain", "all"], cache.CHECKOUT / "examples/linux")

    folder = cache.entry("linux/kernels", [machine.toolchains.arcprof.identity()], build)
    counted = run([cache.CHECKOUT / "testsuite/bench/linux/run.sh", folder]).splitlines()[1:]
    # The final link would pad the text to a multiple of 2 MiB.
    return {kernel: [*map(int, counts), text_bytes([folder / kernel / "vmlinux.o"])]
            for kernel, *counts in map(str.split, counted)}


def _report(machine: Machine) -> tuple[int, int, float]:
    """Return the functions in PostgreSQL's report, its bytes, and its seconds to show."""
    variant = variants.parse("arcprof-lto")
    build = machine.builder([variant], Linkage.SHIPPED).build(PROGRAMS["postgresql"], variant)
    assert build.profile
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch) / "report.html"
        functions = machine.toolchains.arcprof.write_report(build.profile, build.executable.parent,
                                                            page)
        browse = ["sh", "-c", 'echo seconds | "$@"', "sh", sys.executable,
                  str(cache.CHECKOUT / "testsuite/arcprof.views/browse.py"), str(page)]
        return (functions, page.stat().st_size,
                statistics.median(float(run(browse, page.parent)) for _ in range(3)))


RUNS: dict[str, Callable[[Machine], object]] = {
    "shipped": _compare(SHIPPED, [*_HEADLINE, *_CHOICES], _ALONE),
    "shipped-newest": lambda machine: _compare(SHIPPED, _HEADLINE, _ALONE)(
        machine.with_newest_gcc()),
    "large": _compare(["cpython", "postgresql"], _LARGE, _ALONE),
    "cc1": _compare(["cc1"], [name for name in _LARGE if not name.startswith("clang")], _ALONE),
    "interposed": _compare(_LIBRARIES, ["O2", "arcprof", "arcprof-lto"],
                           replace(_TOGETHER, interposes=True)),
    "passes": _compare(_FOR_PASSES, ["arcprof-lto", *(f"arcprof-lto+disable={name}"
                                                      for name in _PASSES)], _TOGETHER),
    "front-end": _compare(["cmark", "lua", "ninja", "sqlite"],
                          ["arcprof-lto", *(f"arcprof-lto+disable={name}"
                                            for name in _PLACING_PASSES), "arcprof-lto-refined",
                           "gcc-pgo-lto", "gcc-pgo-lto-bolt", "clang-pgo-thinlto"],
                          Method(0, count_instructions=False, simulates=True), Linkage.STATIC),
    "order": _compare(["cpython"], _ORDERS, replace(_ALONE, simulates=True), Linkage.STATIC),
    "kernels": _compare([name + suffix for name in KERNELS for suffix in ("", "-wrong")],
                        ["O2", "gcc-pgo", "arcprof", "arcprof+disable=specialize"], _TOGETHER),
    "blas": _compare(["cblas"], ["O2", "gcc-pgo", "arcprof", "arcprof+disable=multiversion"],
                     _TOGETHER),
    "untrained": _compare([name for name in PROGRAMS if name.startswith("untrained-")],
                          ["O2", "gcc-pgo", "arcprof"], _TOGETHER),
    "training": _compare(SHIPPED, ["O2", "clang-O2", "gcc-instrumented", "clang-instrumented",
                                   "arcprof-instrumented", "arcprof-instrumented-novalues"],
                         replace(_TOGETHER, rounds=10)),
    "threads": _compare(["zstd-threads", "contention", "sqlite-starts"],
                        ["O2", "gcc-arcs", "gcc-arcs-atomic", "arcprof-instrumented",
                         "arcprof-instrumented-novalues"], replace(_ALONE, rounds=8)),
    "sampling": _collect(SHIPPED, ["arcprof-bursts"]),
    "resampling": _compare(["jsoncpp", "lua", "tommath"],
                           ["O2", "arcprof", "arcprof-bursts",
                            *(f"arcprof-bursts-{n}" for n in range(2, 6))], _TOGETHER),
    "collectors": _collect(["lua", "sqlite"], [*collectors.DEFAULT, "arcprof-stacks"],
                           Linkage.STATIC),
    "drift": _drift,
    "build-costs": _build_costs,
    "scale": _scale,
    "linux": _linux,
    "report": _report,
}


def result(machine: Machine, name: str) -> Any:
    def measure(folder: Path) -> None:
        progress(f"measuring {name}")
        (folder / "result").write_bytes(pickle.dumps(RUNS[name](machine)))

    key = [machine.toolchains.arcprof.identity(), cache.digest_files([machine.tool]), processor()]
    return pickle.loads((cache.entry(f"figures/{name}", key, measure) / "result").read_bytes())
