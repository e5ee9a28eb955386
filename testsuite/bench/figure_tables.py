"""Each table of doc/benchmark.md, from the measurements of figure_runs.py."""

import statistics
from collections.abc import Callable, Sequence
from typing import Any

import collectors
import drift
import estimates
from builder import section_sizes
from comparison import added_per_start
from estimates import Estimate
from figure_runs import HELD_OUT, KERNELS
from linkage import modules_of
from tables import with_interval
from titles import title
from trial import Trial

Results = Callable[[str], Any]  # by the name of a run; "gccs" gives the compilers' versions
Rows = Sequence[Sequence[str]]

SHIPPED_RUNS = ("shipped", "shipped-newest")


def _table(header: Sequence[str], rows: Rows) -> str:
    return "\n".join(["| " + " | ".join(header) + " |", "|---" * len(header) + "|",
                      *("| " + " | ".join(row) + " |" for row in rows)])


def _interval(estimate: Estimate) -> str:
    return with_interval(estimate, ".3f")


def mean(trials: Sequence[Trial], name: str, baseline: str = "O2") -> Estimate:
    return estimates.geometric_mean([trial.ratio(name, baseline) for trial in trials])


def held_out(trials: Sequence[Trial]) -> list[Trial]:
    return [trial for trial in trials if trial.program.name in HELD_OUT]


def text_ratio(trials: Sequence[Trial], name: str, baseline: str) -> float:
    return statistics.geometric_mean(
        trial.builds[name].text_bytes / trial.builds[baseline].text_bytes for trial in trials)


def _event_ratio(trials: Sequence[Trial], name: str, baseline: str, event: str) -> str:
    ratios = [trial.events[name][event] / trial.events[baseline][event] for trial in trials]
    return f"{statistics.geometric_mean(ratios):.3f}"


def _milliseconds(trial: Trial, name: str) -> str:
    return f"{1e3 * statistics.median(trial.costs[name]):.0f}"


def _program_titles(trials: Sequence[Trial]) -> list[str]:
    return [title(trial.program.name) for trial in trials]


def _row_title(name: str) -> str:
    return f"**{title(name)}**" if name in ("arcprof", "arcprof-lto") else title(name)


def _by_variant(trials: Sequence[Trial]) -> str:
    """For a few programs.  The first variant is the baseline."""
    baseline, *names = trials[0].builds
    return _table([f"Run time against {title(baseline)}", *_program_titles(trials)],
                  [[_row_title(name), *(_interval(trial.ratio(name, baseline)) for trial in trials)]
                   for name in names])


def _means(results: Results) -> str:
    parts = []
    for run, gcc in zip(SHIPPED_RUNS, results("gccs")):
        trials = results(run)
        parts.append(_table([f"GCC {gcc}, against `-O2`", "Held out", "All", "Text"], [
            [_row_title(name), _interval(mean(held_out(trials), name)),
             _interval(mean(trials, name)), f"{text_ratio(trials, name, 'O2'):.2f}"]
            for name in list(trials[0].builds)[1:]]))
    return "\n\n".join(parts)


def _peers(results: Results) -> str:
    pairs = [("arcprof", "gcc-pgo"), *(("arcprof-lto", peer) for peer in (
        "gcc-pgo-lto", "gcc-pgo-lto-bolt", "gcc-pgo-lto-tuned", "clang-pgo-thinlto"))]
    sets = [part for run in SHIPPED_RUNS for part in (held_out(results(run)), results(run))]
    return _table(["Run time of", "Against", *(heading for gcc in results("gccs")
                                               for heading in (f"GCC {gcc}: held out", "All"))],
                  [[title(ours), title(peer), *(_interval(mean(each, ours, peer)) for each in sets)]
                   for ours, peer in pairs])


def _each_program(results: Results) -> str:
    names = ["O2-again", "gcc-pgo", "arcprof", "gcc-pgo-lto-bolt", "gcc-pgo-lto-tuned",
             "clang-pgo-thinlto", "arcprof-lto"]
    return "\n\n".join(
        _table([f"GCC {gcc}", "`-O2`, ms", *map(title, names)],
               [[title(trial.program.name), _milliseconds(trial, "O2"),
                 *(f"{trial.ratio(name, 'O2').value:.3f}" for name in names)]
                for trial in results(run)])
        for run, gcc in zip(SHIPPED_RUNS, results("gccs")))


def _with_mean(trials: Sequence[Trial], label: Callable[[str], str]) -> str:
    baseline, *names = trials[0].builds
    return _table([f"Run time against {title(baseline)}", *_program_titles(trials), "Mean", "Text"],
                  [[label(name), *(f"{trial.ratio(name, baseline).value:.3f}" for trial in trials),
                    _interval(mean(trials, name, baseline)),
                    f"{text_ratio(trials, name, baseline):.2f}"] for name in names])


def _argument_title(name: str) -> str:
    return f"`{name.partition('+')[2]}`" if "+" in name else title(name)


def _front_end(results: Results) -> str:
    trials = results("front-end")
    baseline, *names = trials[0].builds
    events = {"instructions": "Instructions", "taken_branches": "Taken branches",
              "hot_bytes": "Hot text", "tlb_misses": "iTLB misses"}
    return _table([f"Against {title(baseline)}", *events.values()],
                  [[_argument_title(name),
                    *(_event_ratio(trials, name, baseline, event) for event in events)]
                   for name in names])


def _order(results: Results) -> str:
    trials = results("order")
    baseline, *names = trials[0].builds
    return _table([f"Against {title(baseline)}",
                   *(heading for program in _program_titles(trials) for heading in
                     (f"{program}: iTLB misses", "Touched pages", "Run time"))],
                  [[_row_title(name), *(cell for trial in trials for cell in (
                      _event_ratio([trial], name, baseline, "tlb_misses"),
                      _event_ratio([trial], name, baseline, "touched_pages"),
                      _interval(trial.ratio(name, baseline))))] for name in names])


def _kernels(results: Results) -> str:
    trials = {trial.program.name: trial for trial in results("kernels")}
    rows = [(_row_title(name), "", name) for name in list(trials[KERNELS[0]].builds)[1:]]
    rows.append(("arcprof, with another value than in training", "-wrong", "arcprof"))
    return _table(["Run time against `-O2`", *map(title, KERNELS)],
                  [[label, *(_interval(trials[kernel + suffix].ratio(name, "O2"))
                             for kernel in KERNELS)] for label, suffix, name in rows])


def _training(results: Results) -> str:
    trials = results("training")
    names = {name: "clang-O2" if name.startswith("clang") else "O2"
             for name in trials[0].builds if "instrumented" in name}
    return _table(["Run time", *map(title, names)], [
        *([title(trial.program.name),
           *(f"{trial.ratio(name, plain).value:.3f}" for name, plain in names.items())]
          for trial in trials),
        ["**Mean**", *(_interval(mean(trials, name, plain)) for name, plain in names.items())],
        ["Text", *(f"{text_ratio(trials, name, plain):.2f}" for name, plain in names.items())]])


def _threads(results: Results) -> str:
    *trials, starts = results("threads")
    return _table(["Run time against `-O2`", *_program_titles(trials),
                   "Added to a start of SQLite, ms"],
                  [[title(name),
                    *(with_interval(trial.ratio(name, "O2"), ".2f") for trial in trials),
                    with_interval(added_per_start(starts, name, "O2", 1e3), "+.2f")]
                   for name in list(starts.builds)[1:]])


def _kept(exact: Estimate, other: Estimate) -> str:
    kept = estimates.gain_kept(exact, other)
    return with_interval(kept, ".0%") if kept else "No clear gain"


def _sampling(results: Results) -> str:
    def cells(rows: dict[str, collectors.Row]) -> list[str]:
        sampled, exact = rows["arcprof-bursts"], rows[collectors.EXACT.name]
        assert sampled.slowdown
        return [_interval(sampled.slowdown), f"{sampled.overlap:.2f}", f"{exact.result.value:.3f}",
                f"{sampled.result.value:.3f}", _kept(exact.result, sampled.result)]

    return _table(["Program", "Cost", "Overlap", "From training", "From samples", "Gain kept"],
                  [["**Mean**" if program == collectors.MEAN else title(program), *cells(rows)]
                   for program, rows in results("sampling").rows.items()])


def _resampling(results: Results) -> str:
    trials = results("resampling")
    names = list(trials[0].builds)[1:]
    return _table(["Run time against `-O2`", "Trained",
                   *(f"Round {n}" for n in range(1, len(names)))],
                  [*([title(trial.program.name),
                      *(f"{trial.ratio(name, 'O2').value:.3f}" for name in names)]
                     for trial in trials),
                   ["**Mean**", *(_interval(mean(trials, name)) for name in names)]])


def _collectors(results: Results) -> str:
    rows = results("collectors").rows[collectors.MEAN]
    exact = rows[collectors.EXACT.name]
    return _table(["Profile", "Cost", "Text", "Overlap", "Trace-selection error at 0.1, 1, 3, 5%",
                   "Result", "Gain kept"],
                  [["`mode=arc`" if row is exact else _argument_title(name),
                    _interval(row.slowdown) if row.slowdown else "", f"{row.text:.2f}",
                    f"{row.overlap:.3f}",
                    ", ".join(f"{100 * error:.1f}" for error in row.trace_errors),
                    _interval(row.result), "" if row is exact else _kept(exact.result, row.result)]
                   for name, row in rows.items()])


def _block_table(results: Results) -> str:
    def cells(trial: Trial) -> list[str]:
        sizes = section_sizes(modules_of(trial.builds["arcprof-table"].executable)[-1])
        return [_interval(trial.ratio("arcprof-table", "O2")),
                *(f"{sizes[f'.debug_arcprof_{name}'] / sizes['.text']:.0%}"
                  for name in ("ranges", "scopes", "graphs"))]

    return _table(["With the table alone", "Run time against `-O2`", "Address ranges", "Scopes",
                   "Graphs"],
                  [[title(trial.program.name), *cells(trial)]
                   for trial in results("sampling").trials
                   if trial.program.name in ("lua", "ninja", "sqlite")])


def _drift(results: Results) -> str:
    def cells(row: drift.Row) -> list[str]:
        assert row.fresh and row.stale
        program = title(row.pair.new.name.removesuffix("-major"))
        return [f"{program} {' to '.join(drift.releases(row.pair))}" if row.weight else "",
                _row_title(row.variant.name), f"{row.fresh.value:.4f}", f"{row.stale.value:.4f}",
                _kept(row.fresh, row.stale),
                *(f"{row.weight[key]:.1%}" if row.weight else "" for key in ("exact", "recovered"))]

    return _table(["Releases", "Tool", "Fresh profile", "Old profile", "Gain kept", "Weight exact",
                   "Weight recovered"], [cells(row) for row in results("drift").rows])


def _build_costs(results: Results) -> str:
    measured = results("build-costs")
    baseline, *names = next(iter(measured.values()))

    def ratios(name: str, field: str) -> list[float]:
        return [getattr(costs[name], field) / getattr(costs[baseline], field)
                for costs in measured.values()]

    return _table([f"Build time against {title(baseline)}", *map(title, measured), "Mean",
                   "Mean memory"],
                  [[_row_title(name), *(f"{ratio:.2f}" for ratio in ratios(name, "seconds")),
                    *(f"{statistics.geometric_mean(ratios(name, field)):.2f}"
                      for field in ("seconds", "peak_bytes"))] for name in names])


def _scale(results: Results) -> str:
    header, rows, sentence = results("scale")
    return f"{_table(header, rows)}\n\n{sentence}"


def _linux(results: Results) -> str:
    plain, optimised = results("linux").values()
    return _table(["Millions", "Instructions", "Taken branches", "Indirect branches",
                   "Bytes of text"],
                  [["`-O2`", *(f"{count / 1e6:.4g}" for count in plain)],
                   ["**arcprof**", *(f"{count / 1e6:.4g}" for count in optimised)],
                   ["Ratio", *(f"{ours / theirs:.3f}" for ours, theirs in zip(optimised, plain))]])


def _report(results: Results) -> str:
    functions, size, seconds = results("report")
    return (f"PostgreSQL's profile has {functions:,} functions. Its report, made without a binary, "
            f"has {size / 1e6:.0f} MB, and headless Chromium shows it in {seconds:.1f} s.")


FIGURES: dict[str, Callable[[Results], str]] = {
    "means": _means, "peers": _peers, "each-program": _each_program,
    "large": lambda results: _by_variant(results("large")),
    "compiler": lambda results: _by_variant(results("cc1")),
    "interposed": lambda results: _with_mean(results("interposed"), _row_title),
    "passes": lambda results: _with_mean(results("passes"), _argument_title),
    "front-end": _front_end, "order": _order, "kernels": _kernels,
    "blas": lambda results: _by_variant(results("blas")),
    "untrained": lambda results: _by_variant(results("untrained")),
    "training": _training, "threads": _threads, "sampling": _sampling, "resampling": _resampling,
    "collectors": _collectors, "block-table": _block_table, "drift": _drift,
    "build-costs": _build_costs, "scale": _scale, "linux": _linux, "report": _report,
}
