"""Take every figure of the manual, and write each between its two marks: <!-- NAME --> and
<!-- end -->.  Nothing is written until all are measured, of one build on one machine."""

import functools
import re
from collections.abc import Callable, Sequence

import cache
import chart
import figure_runs
import figure_tables
from commands import BenchError, run
from figure_runs import Machine
from figure_tables import SHIPPED_RUNS, Results, held_out, mean, text_ratio

_PAGES = ("README.md", "doc/benchmark.md")
_MARKED = re.compile(r"^(<!-- ([a-z-]+) -->\n).*?^(<!-- end -->)$", re.MULTILINE | re.DOTALL)


def _gcc_version(machine: Machine) -> str:
    return run([machine.gcc, "-dumpfullversion"]).strip().removesuffix(".0")


def _provenance(results: Results) -> str:
    commit = run(["git", "log", "-1", "--format=%h", "--", "passes", "plugin", "profdb", "runtime"],
                 cache.CHECKOUT).strip()
    return (f"All are of the code of commit `{commit}`, with GCC {results('gccs')[0]} unless they "
            f"name another. Times are from {figure_runs.processor()}.")


def _headline(results: Results) -> str:
    trials = results("shipped")

    def saved(name: str) -> str:
        percents = {round(100 * (1 - mean(results(each), name).value)) for each in SHIPPED_RUNS}
        return " to ".join(map(str, sorted(percents))) + "%"

    training = mean(results("training"), "arcprof-instrumented").interval()
    assert training
    return (f"On {len(trials)} programs as Debian ships them, {len(held_out(trials))} of them "
            f"never tuned on, it saves **{saved('arcprof')}** of the run time of `-O2`, and "
            f"**{saved('arcprof-lto')}** with LTO, depending on the GCC.\n"
            f"GCC's PGO saves {saved('gcc-pgo')}, and "
            f"Clang's with ThinLTO {saved('clang-pgo-thinlto')}. A training build takes "
            f"{training[0]:.2f} to {training[1]:.2f} times as long to run, and the optimised one "
            f"has {text_ratio(trials, 'arcprof', 'O2'):.2f} times the code.")


FIGURES: dict[str, Callable[[Results], str]] = {
    **figure_tables.FIGURES, "provenance": _provenance, "headline": _headline}


def _results(machine: Machine) -> Results:
    @functools.cache
    def results(name: str) -> object:
        if name == "gccs":
            return [_gcc_version(each) for each in (machine, machine.with_newest_gcc())]
        return figure_runs.result(machine, name)

    return results


def _known(names: Sequence[str], known: Sequence[str]) -> Sequence[str]:
    if unknown := [name for name in names if name not in known]:
        raise BenchError(f"no figure '{unknown[0]}'; choose from {', '.join(known)}")
    return names or known


def build(machine: Machine, names: Sequence[str]) -> None:
    for name in _known(names, list(figure_runs.RUNS)):
        figure_runs.RUNS[name](machine)


def show(machine: Machine, names: Sequence[str]) -> None:
    results = _results(machine)
    for name in _known(names, list(FIGURES)):
        print(f"{FIGURES[name](results)}\n", flush=True)


def write(machine: Machine) -> None:
    results = _results(machine)
    texts = {name: figure(results) for name, figure in FIGURES.items()}
    for name in _PAGES:
        page = cache.CHECKOUT / name
        page.write_text(_MARKED.sub(lambda mark: f"{mark[1]}{texts[mark[2]]}\n{mark[3]}",
                                    page.read_text()))
    (cache.CHECKOUT / "doc/speed.svg").write_text(chart.draw({
        f"GCC {gcc}": {name: mean(results(each), name) for name in chart.VARIANTS}
        for gcc, each in zip(results("gccs"), SHIPPED_RUNS)}))
