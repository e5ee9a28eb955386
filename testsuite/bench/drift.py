"""The drift benchmark: train on one release, and build a later one with that stale profile.

Each tool is held against its own compiler's -O2 and its own fresh profile, so that the share of
the gain that it keeps does not depend on which compiler is the better.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import estimates
import recipes
import tables
from builder import Builder
from commands import BenchError
from estimates import Estimate
from programs import PROGRAMS, Program
from sources import Source, recipe_of
from trial import Entrant, Method, Trial, run_trial
from variants import CLANG_O2, O2, Tool, Variant

# The Debian release after the one that has CPython 3.11, and so the benchmark's other programs.
LATER_SUITE = "trixie"


@dataclass(frozen=True)
class Pair:
    old: Source
    new: Program  # named after the pair
    summary: str


def _next_debian(name: str) -> Pair:
    program = PROGRAMS[name]
    return Pair(program.source, program.at(replace(program.source, suite=LATER_SUITE)),
                f"from the system's {program.source.package} to that of Debian {LATER_SUITE}")


PAIRS = {pair.new.name: pair for pair in [
    Pair(Source(recipes.lua, "lua5.3"), replace(PROGRAMS["lua"], name="lua-major"),
         "from Lua 5.3 to 5.4, which has a new virtual machine and collector"),
    _next_debian("lua"), _next_debian("zstd"), _next_debian("sqlite")]}


def plain_counterpart(variant: Variant) -> Variant:
    return CLANG_O2 if variant.tool is Tool.CLANG else O2


def _stale_label(variant: Variant) -> str:
    return f"{variant.name} (stale)"


def run_trials(builder: Builder, pairs: Sequence[Pair], variants: Sequence[Variant],
               method: Method) -> list[Trial]:
    for variant in variants:
        if variant.trainer is None or variant.rewrites is not None:
            raise BenchError(f"{variant.name} does not compile with a profile, so it has no drift")
    trials = []
    for pair in pairs:
        if (version := recipe_of(pair.old).version) == recipe_of(pair.new.source).version:
            raise BenchError(f"{pair.new.name}: both releases are {version} on this system")
        entrants: dict[str, Entrant] = {}
        for variant in variants:
            plain = plain_counterpart(variant)
            entrants |= {plain.name: Entrant(plain), variant.name: Entrant(variant),
                         _stale_label(variant): Entrant(variant, trained_on=pair.old)}
        trials.append(run_trial(builder, pair.new, entrants, method))
    return trials


@dataclass(frozen=True)
class Row:
    pair: Pair
    variant: Variant
    fresh: Estimate | None
    stale: Estimate | None
    kept: Estimate | None
    weight: dict[str, float] | None


def _row(builder: Builder, trial: Trial, variant: Variant) -> Row:
    plain = trial.costs.get(plain_counterpart(variant).name)
    fresh, stale = (estimates.ratio(trial.costs[label], plain, trial.program.name)
                    if plain and label in trial.costs else None
                    for label in (variant.name, _stale_label(variant)))
    weight = None
    build = trial.builds.get(_stale_label(variant))
    if variant.tool is Tool.ARCPROF and build and build.profile:
        with trial.attempt(f"{variant.name} (check)"):
            weight = builder.toolchains.arcprof.weight_shares(build.profile, build.executable)
    kept = estimates.gain_kept(fresh, stale) if fresh and stale else None
    return Row(PAIRS[trial.program.name], variant, fresh, stale, kept, weight)


def releases(pair: Pair) -> list[str]:
    """Return the two upstream versions, without Debian's suffixes."""
    return [recipe_of(source).version.split("-")[0].split("+")[0]
            for source in (pair.old, pair.new.source)]


class Drift:
    def __init__(self, builder: Builder, trials: Sequence[Trial], variants: Sequence[Variant],
                 method: Method) -> None:
        self._trials = trials
        self._method = method
        self.rows = [_row(builder, trial, variant) for trial in trials for variant in variants]

    def _cells(self, row: Row) -> list[str]:
        form = tables.ratio_form(self._method)
        ratios = [tables.with_interval(ratio, form) if ratio else tables.FAILED
                  for ratio in (row.fresh, row.stale)]
        kept = "no clear gain" if row.fresh and row.stale else tables.ABSENT
        if row.kept:
            kept = tables.with_interval(row.kept, ".0%")
        weights = [f"{row.weight[key]:.1%}" if row.weight else tables.ABSENT
                   for key in ("exact", "recovered")]
        return [f"{row.pair.new.name} {' to '.join(releases(row.pair))}", row.variant.name,
                *ratios, kept, *weights]

    def markdown(self) -> str:
        header = ["Releases", "Variant", "Fresh profile", "Stale profile", "Gain kept",
                  "Weight exact", "Weight recovered"]
        title = f"Drift: {self._method.quantity} against the same compiler's -O2"
        return "\n\n".join([tables.table(title, header, [self._cells(row) for row in self.rows]),
                            tables.describe(self._method)])

    def to_json(self) -> dict[str, object]:
        return {
            "quantity": self._method.quantity,
            "drift": [{"pair": row.pair.new.name, "releases": releases(row.pair),
                       "variant": row.variant.name, "fresh": row.fresh and row.fresh.to_json(),
                       "stale": row.stale and row.stale.to_json(),
                       "gain_kept": row.kept and row.kept.to_json(), "weight": row.weight}
                      for row in self.rows],
            "rounds": {trial.program.name: trial.costs for trial in self._trials},
            "failures": {trial.program.name: trial.failures for trial in self._trials}}
