"""The ways of taking a profile, side by side: what each costs, how true it is, and what it brings.

The truth is the profile of mode=arc on the same training input.
"""

import dataclasses
import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path

import cache
import estimates
import sampling
import tables
import variants
from builder import Builder
from commands import BenchError
from estimates import Estimate
from programs import Program
from runner import Runner
from trial import Entrant, Method, Trial, run_trial
from variants import O2, Sampler, Variant

MEAN = "mean"  # in place of a program's name
EXACT = variants.parse("arcprof")
DEFAULT = ["arcprof+mode=probe", "arcprof+mode=node", "arcprof", "arcprof-bursts",
           "arcprof-timer", "arcprof-ptrace"]


def _collector(variant: Variant) -> Variant:
    if variant.trainer is None or variant.tool is not variants.Tool.ARCPROF:
        raise BenchError(f"--collectors compares arcprof's optimised variants, not {variant.name}")
    return variant.trainer


def run_trials(builder: Builder, programs: Sequence[Program], chosen: Sequence[Variant],
               method: Method) -> list[Trial]:
    collectors = [dataclasses.replace(_collector(variant), sampler=None)
                  for variant in (EXACT, *chosen)]
    entrants = {variant.name: Entrant(variant) for variant in (O2, EXACT, *chosen, *collectors)}
    return [run_trial(builder, program, entrants, method) for program in programs]


@dataclasses.dataclass(frozen=True)
class Row:
    slowdown: Estimate | None
    text: float
    overlap: float
    trace_errors: list[float]
    result: Estimate


def _mean(rows: Sequence[Row]) -> Row:
    slowdowns = [row.slowdown for row in rows if row.slowdown]
    return Row(estimates.geometric_mean(slowdowns) if slowdowns else None,
               statistics.geometric_mean(row.text for row in rows),
               statistics.mean(row.overlap for row in rows),
               [statistics.mean(errors) for errors in zip(*(row.trace_errors for row in rows))],
               estimates.geometric_mean([row.result for row in rows]))


class Collectors:
    def __init__(self, builder: Builder, trials: Sequence[Trial], chosen: Sequence[Variant],
                 method: Method) -> None:
        self._arcprof = builder.toolchains.arcprof
        self._method = method
        self.trials = [trial for trial in trials if not trial.failures]
        self.rows = {trial.program.name: {variant.name: self._row(trial, variant)
                                          for variant in dict.fromkeys([*chosen, EXACT])}
                     for trial in self.trials}
        if len(self.trials) > 1:
            by_program = list(self.rows.values())
            self.rows[MEAN] = {name: _mean([rows[name] for rows in by_program])
                               for name in by_program[0]}

    def _slowdown(self, trial: Trial, collector: Variant) -> Estimate | None:
        """A sampler's is against the same build without it.  QEMU's would say nothing."""
        if collector.sampler is None:
            return trial.ratio(collector.name, O2.name)
        if collector.sampler is Sampler.STACKS or self._method.count_instructions:
            return None
        with tempfile.TemporaryDirectory(prefix=".run-", dir=cache.ROOT) as scratch:
            runners = [Runner(trial.program, trial.builds[collector.name].executable,
                              Path(tempfile.mkdtemp(dir=scratch))) for _ in range(2)]
            return sampling.slowdown(self._arcprof, runners, trial.program, collector.sampler,
                                     min(self._method.rounds, estimates.FEWEST_ROUNDS))

    def _row(self, trial: Trial, variant: Variant) -> Row:
        collector = _collector(variant)
        truth, estimate = trial.builds[EXACT.name].profile, trial.builds[variant.name].profile
        assert truth and estimate
        return Row(self._slowdown(trial, collector),
                   trial.builds[collector.name].text_bytes / trial.builds[O2.name].text_bytes,
                   *self._arcprof.compare(truth, estimate), trial.ratio(variant.name, O2.name))

    def _cells(self, row: Row, exact: Row) -> list[str]:
        form = tables.ratio_form(self._method)
        kept = estimates.gain_kept(exact.result, row.result)
        return [tables.with_interval(row.slowdown, form) if row.slowdown else tables.ABSENT,
                f"{row.text:.2f}", f"{row.overlap:.3f}",
                ", ".join(f"{100 * error:.1f}" for error in row.trace_errors),
                tables.with_interval(row.result, form),
                tables.with_interval(kept, ".0%") if kept else "no clear gain"]

    def markdown(self) -> str:
        header = ["Variant", "Slowdown", "Text", "Overlap", "Trace error at 0.1, 1, 3, 5%",
                  "Result", "Gain kept"]
        parts = [tables.table(f"Collectors: {program}", header,
                              [[name, *self._cells(row, rows[EXACT.name])]
                               for name, row in rows.items()])
                 for program, rows in self.rows.items()]
        return "\n\n".join([*parts, tables.describe(self._method)])

    def to_json(self) -> dict[str, object]:
        return {"quantity": self._method.quantity,
                "collectors": {program: {name: {
                    "slowdown": row.slowdown and row.slowdown.to_json(), "text": row.text,
                    "overlap": row.overlap, "trace_selection_error": row.trace_errors,
                    "result": row.result.to_json()} for name, row in rows.items()}
                    for program, rows in self.rows.items()}}
