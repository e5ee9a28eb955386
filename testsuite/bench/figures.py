"""Take every figure of the manual, and write each between its two marks: <!-- NAME --> and
<!-- end -->.  Nothing is written until all are measured, of one build on one machine."""

import functools
import re
from collections.abc import Callable, Iterable, Sequence
from statistics import geometric_mean, median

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


def _span(values: Iterable[float], digits: int) -> str:
    rounded = {round(value, digits) for value in values}
    return " to ".join(f"{value:.{digits}f}" for value in sorted(rounded))


def _headline(results: Results) -> str:
    runs = [results(name) for name in SHIPPED_RUNS]

    def saved(name: str, average: Callable[[list[float]], float] = geometric_mean) -> str:
        ratios = [average([trial.ratio(name, "O2").value for trial in trials]) for trials in runs]
        return _span((100 * (1 - ratio) for ratio in ratios), 0) + "%"

    training = mean(results("training"), "arcprof-instrumented").interval()
    assert training
    text = [text_ratio(trials, "arcprof", "O2") for trials in runs]
    return (f"On {len(runs[0])} programs as Debian ships them, {len(held_out(runs[0]))} of them "
            f"never tuned on, it saves **{saved('arcprof')}** of the run time of `-O2`, and "
            f"**{saved('arcprof-lto')}** with LTO, depending on the GCC.\n"
            f"GCC's PGO saves {saved('gcc-pgo')}, and "
            f"Clang's with ThinLTO {saved('clang-pgo-thinlto')}. Those are geometric means; on the "
            f"median program arcprof saves {saved('arcprof', median)}, and "
            f"{saved('arcprof-lto', median)} with LTO.\n"
            f"A training build takes {_span(training, 2)} times as long to run, and the optimised "
            f"one has {_span(text, 2)} times the code.")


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
