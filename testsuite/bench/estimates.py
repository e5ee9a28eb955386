"""Medians of paired measurements, with confidence intervals from the percentile bootstrap.

A round measures every build once, so a slow minute on a shared machine slows both sides of that
round's ratio.  The estimate is the median of the rounds' ratios.  Its interval comes from taking
the same median over many resamplings of the rounds (Efron, 1979); keeping those medians, the
*draws*, lets any function of several estimates have an interval too.
"""

import random
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass

CONFIDENCE = 0.95
# Leaves 50 draws in each tail, which fixes the ends well within the printed precision.
DRAWS = 2000
# With fewer, even the least and the greatest round do not hold the median 95 times in 100.
FEWEST_ROUNDS = 6
# The share of a gain that is smaller than this, in parts of -O2's cost, is mostly noise.
LEAST_GAIN = 0.005


@dataclass(frozen=True)
class Estimate:
    value: float
    draws: Sequence[float] = ()

    def interval(self) -> tuple[float, float] | None:
        if not self.draws:
            return None
        ordered = sorted(self.draws)
        tail = round(len(ordered) * (1 - CONFIDENCE) / 2)
        return ordered[tail], ordered[-1 - tail]

    def to_json(self) -> dict[str, object]:
        return {"value": self.value, "interval": self.interval()}


def median(rounds: Sequence[float], seed: str) -> Estimate:
    """Estimates with one seed resample the same rounds, so give each set of rounds its own."""
    rng = random.Random(seed)
    draws = DRAWS if len(rounds) >= FEWEST_ROUNDS else 0
    return Estimate(statistics.median(rounds),
                    [statistics.median(rng.choices(rounds, k=len(rounds))) for _ in range(draws)])


def ratio(costs: Sequence[float], baseline: Sequence[float], seed: str) -> Estimate:
    return median([cost / base for cost, base in zip(costs, baseline, strict=True)], seed)


def combine(function: Callable[[Sequence[float]], float], parts: Sequence[Estimate]) -> Estimate:
    return Estimate(function([part.value for part in parts]),
                    [function(draw) for draw in zip(*(part.draws for part in parts))])


def geometric_mean(parts: Sequence[Estimate]) -> Estimate:
    return combine(statistics.geometric_mean, parts)


def gain_kept(best: Estimate, other: Estimate) -> Estimate | None:
    """Return (1 - other) / (1 - best), unless the best has no clear gain to keep."""
    _, slowest = best.interval() or (best.value, best.value)
    if slowest > 1 - LEAST_GAIN:
        return None
    # A draw beyond the interval may still show no gain.
    return combine(lambda both: (1 - both[1]) / max(1 - both[0], LEAST_GAIN), [best, other])
