"""The main benchmark: each variant's run time, text size and compile time against a baseline's."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import estimates
import front_end
import tables
from builder import Builder
from commands import BenchError
from estimates import Estimate
from programs import Program
from sources import recipe_of
from trial import Entrant, Method, Trial, run_trial
from variants import Variant


def _has_library(program: Program) -> bool:
    return recipe_of(program.source).shared is not None


def _applies(variant: Variant, program: Program) -> bool:
    return ((bool(program.train) or not variant.needs_training)
            and (not variant.needs_library or _has_library(program)))


def run_trials(builder: Builder, programs: Sequence[Program], variants: Sequence[Variant],
               method: Method) -> list[Trial]:
    """The first variant is the baseline."""
    for program in programs:
        if variants[0].needs_training and not program.train:
            raise BenchError(f"{program.name} has no training input, so {variants[0].name} "
                             "cannot be its baseline")
    return [run_trial(builder, program,
                      {variant.name: Entrant(variant) for variant in variants
                       if variant is variants[0] or _applies(variant, program)}, method)
            for program in programs]


def added_per_start(trial: Trial, name: str, baseline: str, unit: float) -> Estimate:
    pairs = zip(trial.costs[name], trial.costs[baseline])
    return estimates.median([(cost - base) * unit for cost, base in pairs], trial.program.name)


@dataclass(frozen=True)
class _Quantity:
    key: str
    title: str
    samples: Callable[[Trial, str], Sequence[float]]
    absolute: Callable[[float], str]
    ratio_form: str


def _simulated(key: str) -> _Quantity:
    def absolute(count: float) -> str:
        return (f"{count / 1024:.1f} KiB" if key.endswith("_bytes") else
                f"{count / 1e6:.2f} M" if count >= 1e6 else f"{count:.0f}")

    return _Quantity(key, front_end.TITLES[key], lambda trial, name: [trial.events[name][key]],
                     absolute, ".3f")


def _quantities(method: Method) -> list[_Quantity]:
    def run_cost(cost: float) -> str:
        return f"{cost / 1e6:.1f} M" if method.count_instructions else f"{cost * 1e3:.1f} ms"

    return [
        _Quantity("run", "Instructions" if method.count_instructions else "Run time",
                  lambda trial, name: trial.costs[name], run_cost, tables.ratio_form(method)),
        _Quantity("text", "Text size", lambda trial, name: [trial.builds[name].text_bytes],
                  lambda size: f"{size / 1024:.0f} KiB", ".2f"),
        _Quantity("compile", "Compile time",
                  lambda trial, name: [trial.builds[name].compile_seconds],
                  lambda seconds: f"{seconds:.1f} s", ".2f"),
        *(_simulated(key) for key in front_end.TITLES if method.simulates),
    ]


class Comparison:
    def __init__(self, trials: Sequence[Trial], variants: Sequence[Variant],
                 method: Method) -> None:
        self._trials = trials
        self._names = [variant.name for variant in variants]
        self._baseline = self._names[0]
        self._method = method
        self._quantities = _quantities(method)
        # Only these enter the means: the others are chosen to be extremes.
        self._trained = [trial for trial in trials
                         if trial.program.train and not trial.program.is_kernel]
        self._held_out = [trial for trial in self._trained if trial.program.is_held_out]
        self._libraries = [trial for trial in self._trained if _has_library(trial.program)]

    def _ratio(self, quantity: _Quantity, trial: Trial, name: str) -> Estimate | None:
        if name not in trial.builds or self._baseline not in trial.builds:
            return None
        return estimates.ratio(quantity.samples(trial, name),
                               quantity.samples(trial, self._baseline), trial.program.name)

    def _mean(self, quantity: _Quantity, name: str, trials: Sequence[Trial]) -> Estimate | None:
        """A mean over fewer programs than the other rows' would mislead, so it is all or none."""
        ratios = [ratio for trial in trials if (ratio := self._ratio(quantity, trial, name))]
        complete = ratios and len(ratios) == len(trials)
        return estimates.geometric_mean(ratios) if complete else None

    def _added_per_start(self, trial: Trial, name: str) -> Estimate | None:
        if name not in trial.costs or self._baseline not in trial.costs:
            return None
        unit = 1 if self._method.count_instructions else 1e3
        return added_per_start(trial, name, self._baseline, unit)

    def _cell(self, quantity: _Quantity, trial: Trial, name: str) -> str:
        ratio = self._ratio(quantity, trial, name)
        if ratio is None:
            return tables.FAILED if name in trial.failures else tables.ABSENT
        if name == self._baseline:
            return quantity.absolute(statistics.median(quantity.samples(trial, name)))
        return tables.with_interval(ratio, quantity.ratio_form)

    def _summary(self, estimate: Estimate | None, name: str, form: str) -> str:
        if estimate is None or name == self._baseline:
            return tables.ABSENT
        return tables.with_interval(estimate, form)

    def _main_table(self, quantity: _Quantity) -> str:
        means = {"Geometric mean": self._trained}
        for title, part in ("Of those held out", self._held_out), ("Of libraries", self._libraries):
            if part and part != self._trained:
                means[title] = part
        header = ["Variant", *(trial.program.name for trial in self._trained), *means]
        rows = [[name, *(self._cell(quantity, trial, name) for trial in self._trained),
                 *(self._summary(self._mean(quantity, name, trials), name, quantity.ratio_form)
                   for trials in means.values())]
                for name in self._names]
        return tables.table(f"{quantity.title} against {self._baseline}", header, rows)

    def _side_table(self, subject: str, trials: Sequence[Trial]) -> str:
        run = self._quantities[0]
        starts = [trial for trial in trials if trial.program.times_start_up]
        unit, form = ("instructions", "+.0f") if self._method.count_instructions else ("ms", "+.2f")
        header = ["Variant", *(trial.program.name for trial in trials),
                  *(f"Added {unit} a start" for _ in starts)]
        rows = [[name, *(self._cell(run, trial, name) for trial in trials),
                 *(self._summary(self._added_per_start(trial, name), name, form)
                   for trial in starts)]
                for name in self._names
                if any(name in trial.builds or name in trial.failures for trial in trials)]
        return tables.table(f"{run.title} of {subject} against {self._baseline}", header, rows)

    def markdown(self) -> str:
        parts = [self._main_table(quantity) for quantity in self._quantities if self._trained]
        if untrained := [trial for trial in self._trials if not trial.program.train]:
            parts.append(self._side_table("threads and short processes", untrained))
        if kernels := [trial for trial in self._trials if trial.program.is_kernel]:
            parts.append(self._side_table("kernels", kernels))
        return "\n\n".join([*parts, tables.describe(self._method)])

    def _variant_json(self, trial: Trial, name: str) -> dict[str, object]:
        build = trial.builds[name]
        result: dict[str, object] = {
            "executable": str(build.executable), "rounds": trial.costs[name],
            "text_bytes": build.text_bytes, "compile_seconds": build.compile_seconds,
            "events": trial.events.get(name, {}),
            "ratios": {quantity.key: ratio.to_json() for quantity in self._quantities
                       if (ratio := self._ratio(quantity, trial, name))}}
        if trial.program.times_start_up and (added := self._added_per_start(trial, name)):
            unit = "instructions" if self._method.count_instructions else "ms"
            result[f"added_{unit}_per_start"] = added.to_json()
        return result

    def _means_json(self, trials: Sequence[Trial]) -> dict[str, object]:
        return {name: {quantity.key: mean.to_json() for quantity in self._quantities
                       if (mean := self._mean(quantity, name, trials))} for name in self._names}

    def to_json(self) -> dict[str, object]:
        return {
            "quantity": self._method.quantity,
            "baseline": self._baseline,
            "programs": {trial.program.name: {
                "version": recipe_of(trial.program.source).version,
                "variants": {name: self._variant_json(trial, name) for name in trial.builds},
                "failures": trial.failures} for trial in self._trials},
            "geometric_means": self._means_json(self._trained),
            "held_out_means": self._means_json(self._held_out),
            "library_means": self._means_json(self._libraries)}
