"""Draw the mean run times of the benchmark's --json results as an SVG chart, on standard output."""

import argparse
import json
import math
from dataclasses import dataclass
from html import escape
from pathlib import Path

LABELS = {
    "gcc-pgo": "GCC PGO",
    "arcprof": "arcprof",
    "gcc-pgo-lto": "GCC PGO+LTO",
    "gcc-pgo-lto-bolt": "GCC PGO+LTO+BOLT",
    "gcc-pgo-lto-tuned": "Tuned GCC PGO+LTO",
    "clang-pgo-thinlto": "Clang PGO+ThinLTO",
    "arcprof-lto": "arcprof+LTO",
    "arcprof-lto-refined": "arcprof+LTO, refined",
}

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


def _read(path: Path) -> dict[str, Saving]:
    results = json.loads(path.read_text())
    if (results["baseline"], results["quantity"]) != ("O2", "CPU time"):
        raise ValueError("they are not times against O2")
    means = {name: mean["run"] for name, mean in results["geometric_means"].items()
             if name in LABELS and "run" in mean}
    return {name: Saving(*(100 * (1 - ratio) for ratio in (mean["value"], *mean["interval"][::-1])))
            for name, mean in means.items()}


def _text(x: float, y: float, words: str, bold: bool = False, anchor: str = "start") -> str:
    return (f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" '
            f'font-weight="{"bold" if bold else "normal"}">{escape(words)}</text>')


def _bar(zero: float, top: int, scale: float, saving: Saving, is_ours: bool) -> list[str]:
    least, most = zero + saving.least * scale, zero + saving.most * scale
    return [f'<path d="M{zero:.1f} {top}h{saving.value * scale:.1f}v{BAR}H{zero:.1f}z" '
            f'fill="{OURS if is_ours else THEIRS}"/>',
            f'<path d="M{least:.1f} {top + BAR // 2}H{most:.1f}" stroke="{INK}"/>',
            _text(max(most, zero) + 6, top + BAR - 3, f"{saving.value:.1f}%", is_ours)]


def _chart(panels: dict[str, dict[str, Saving]]) -> str:
    """It has the variants that every panel has."""
    labels = {name: label for name, label in LABELS.items()
              if all(name in panel for panel in panels.values())}
    savings = [saving for panel in panels.values() for saving in panel.values()]
    least = min(0, *(saving.least for saving in savings))
    most = max(1, *(math.ceil(saving.most) for saving in savings))
    scale = (PANEL_WIDTH - NUMBER_WIDTH) / (most - least)
    zeros = [LABEL_WIDTH + i * PANEL_WIDTH - least * scale for i in range(len(panels))]
    width, height = LABEL_WIDTH + PANEL_WIDTH * len(panels), TOP + ROW * len(labels) + BOTTOM

    parts = [_text(zero, TOP - 12, title, bold=True) for zero, title in zip(zeros, panels)]
    for row, (name, label) in enumerate(labels.items()):
        top, is_ours = TOP + row * ROW, name.startswith("arcprof")
        parts.append(_text(LABEL_WIDTH - 8, top + BAR - 3, label, is_ours, "end"))
        for zero, panel in zip(zeros, panels.values()):
            parts += _bar(zero, top, scale, panel[name], is_ours)
    parts.append(_text(LABEL_WIDTH, height - 14,
                       "Run time saved against that GCC's -O2, with 95% intervals."))
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
                      f'font-family="sans-serif" font-size="13" fill="{INK}">',
                      '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--panel", nargs=2, action="append", required=True,
                        metavar=("TITLE", "FILE"), help="one for each compiler")
    panels = {}
    for title, file in parser.parse_args().panel:
        try:
            panels[title] = _read(Path(file))
        except KeyError as error:
            parser.error(f"{file} has no {error}")
        except TypeError:
            parser.error(f"{file} has too few rounds for intervals")
        except (OSError, ValueError) as error:
            parser.error(f"cannot use the results in {file}: {error}")
    print(_chart(panels))


if __name__ == "__main__":
    main()
