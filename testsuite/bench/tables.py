"""Markdown tables that also line up in a terminal."""

from collections.abc import Sequence

from estimates import CONFIDENCE, FEWEST_ROUNDS, Estimate
from trial import Method

FAILED = "failed"
ABSENT = "-"


def table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * width for width in widths]
    lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |"
             for row in (header, rule, *rows)]
    return "\n".join([f"### {title}", "", *lines])


def with_interval(estimate: Estimate, form: str) -> str:
    interval = estimate.interval()
    ends = f" [{interval[0]:{form}}, {interval[1]:{form}}]" if interval else ""
    return f"{estimate.value:{form}}{ends}"


def ratio_form(method: Method) -> str:
    return ".4f" if method.count_instructions else ".3f"


def describe(method: Method) -> str:
    if method.count_instructions:
        return "Instructions are counted by Cachegrind, outside the kernel."
    text = f"Times are user and system CPU time; ratios are medians over {method.rounds} rounds"
    if method.rounds < FEWEST_ROUNDS:
        return f"{text}, too few for a confidence interval."
    return f"{text}, with {CONFIDENCE:.0%} confidence intervals."
