"""What a run asks of a processor's front end, simulated under QEMU by front-end.c."""

import functools
import itertools
import platform
from collections import Counter
from pathlib import Path

import cache
from commands import require, run

_LINE_BYTES = 64
_PAGE_BYTES = 4096
# Hot text is the fewest cache lines that hold this share of the executable's instructions run.
_HOT_SHARE = 0.99

TITLES = {"instructions": "Instructions", "taken_branches": "Taken branches",
          "cache_misses": "Instruction-cache misses", "tlb_misses": "iTLB misses",
          "hot_bytes": "Hot text", "touched_pages": "Touched pages"}


@functools.cache
def _plugin(name: str) -> Path:
    source = Path(__file__).with_name(f"{name}.c")

    def build(folder: Path) -> None:
        run(["cc", "-O2", "-shared", "-fPIC", source, "-o", folder / "plugin.so"])

    return cache.entry(f"tools/{name}", [cache.digest_files([source])], build) / "plugin.so"


def under_qemu(plugin: str, arguments: str) -> list[str]:
    """Return the words to put before a command."""
    path = str(_plugin(plugin)).replace(",", ",,")
    return [require(f"qemu-{platform.machine()}", "qemu-user"), "-plugin", f"{path},{arguments}"]


class Simulation:
    """The sum of some starts of one executable."""

    _REPORT = "front-end.out"

    def __init__(self) -> None:
        self._totals: Counter[str] = Counter()
        self._lines: Counter[int] = Counter()

    def wrapper(self) -> list[str]:
        return under_qemu("front-end", f"report={self._REPORT}")

    def add(self, directory: Path) -> None:
        """Take the report that a command left in its directory."""
        for row in (directory / self._REPORT).read_text().splitlines():
            name, *numbers = row.split()
            if name == "line":
                self._lines[int(numbers[0])] += int(numbers[1])
            else:
                self._totals[name] += int(numbers[0])

    def events(self) -> dict[str, int]:
        """Return a figure for each key of TITLES."""
        needed = _HOT_SHARE * sum(self._lines.values())
        sums = itertools.accumulate(sorted(self._lines.values(), reverse=True))
        return {**self._totals,
                "hot_bytes": _LINE_BYTES * (1 + sum(total < needed for total in sums)),
                "touched_pages": len({offset // _PAGE_BYTES for offset in self._lines})}
