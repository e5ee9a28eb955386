"""Mean run times as an SVG chart."""

import math
from dataclasses import dataclass
from html import escape

from estimates import Estimate
from titles import title

VARIANTS = ["gcc-pgo", "arcprof", "gcc-pgo-lto-bolt", "gcc-pgo-lto-tuned", "clang-pgo-thinlto",
            "arcprof-lto"]

# In pixels.
LABEL_WIDTH, PANEL_WIDTH, NUMBER_WIDTH = 176, 320, 70
TOP, ROW, BAR, BOTTOM = 36, 24, 16, 34
OURS, THEIRS, INK = "#0b62c4", "#aab2bb", "#1f2328"


@dataclass(frozen=True)
class Saving:
    """In per cent of -O2's time."""

    value: float
    least: float
    most: float


def _saving(ratio: Estimate) -> Saving:
    fastest, slowest = ratio.interval() or (ratio.value, ratio.value)
    return Saving(*(100 * (1 - each) for each in (ratio.value, slowest, fastest)))


def _text(x: float, y: float, words: str, bold: bool = False, anchor: str = "start") -> str:
    return (f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" '
            f'font-weight="{"bold" if bold else "normal"}">{escape(words)}</text>')


def _bar(zero: float, top: int, scale: float, saving: Saving, is_ours: bool) -> list[str]:
    least, most = zero + saving.least * scale, zero + saving.most * scale
    return [f'<path d="M{zero:.1f} {top}h{saving.value * scale:.1f}v{BAR}H{zero:.1f}z" '
            f'fill="{OURS if is_ours else THEIRS}"/>',
            f'<path d="M{least:.1f} {top + BAR // 2}H{most:.1f}" stroke="{INK}"/>',
            _text(max(most, zero) + 6, top + BAR - 3, f"{saving.value:.1f}%", is_ours)]


def draw(ratios: dict[str, dict[str, Estimate]]) -> str:
    """It has a panel for each compiler, from the ratio of each of VARIANTS to -O2."""
    panels = {heading: {name: _saving(ratio) for name, ratio in panel.items()}
              for heading, panel in ratios.items()}
    savings = [saving for panel in panels.values() for saving in panel.values()]
    least = min(0, *(saving.least for saving in savings))
    most = max(1, *(math.ceil(saving.most) for saving in savings))
    scale = (PANEL_WIDTH - NUMBER_WIDTH) / (most - least)
    zeros = [LABEL_WIDTH + i * PANEL_WIDTH - least * scale for i in range(len(panels))]
    width, height = LABEL_WIDTH + PANEL_WIDTH * len(panels), TOP + ROW * len(VARIANTS) + BOTTOM

    parts = [_text(zero, TOP - 12, heading, bold=True) for zero, heading in zip(zeros, panels)]
    for row, name in enumerate(VARIANTS):
        top, is_ours = TOP + row * ROW, name.startswith("arcprof")
        parts.append(_text(LABEL_WIDTH - 8, top + BAR - 3, title(name), is_ours, "end"))
        for zero, panel in zip(zeros, panels.values()):
            parts += _bar(zero, top, scale, panel[name], is_ours)
    parts.append(_text(LABEL_WIDTH, height - 14,
                       "Run time saved against that GCC's -O2, with 95% intervals."))
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
                      f'font-family="sans-serif" font-size="13" fill="{INK}">',
                      '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>\n"])
