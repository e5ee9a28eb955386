"""How time and memory grow with a database, with the number of profiles and with a function."""

import shlex
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

import tables
from commands import Command, Cost, cost_of, progress, run

# A table's header and rows, and a sentence.
Figures = tuple[list[str], list[list[str]], str]

# Of a compile that takes a few hundredths of a second, and of anything longer.
_SHORT_ROUNDS, _LONG_ROUNDS = 101, 3


def _source(n_functions: int, n_branches: int, edited: bool = False) -> str:
    """Each branch is two blocks."""
    def function(number: int) -> str:
        branches = "".join(f"if (n % {2 + (i * 7 + number) % 90} == {int(edited and i % 50 == 0)}) "
                           f"sink = {i};\n" for i in range(n_branches))
        return f"void f{number}(void) {{\n{branches}}}\n"

    calls = "".join(f"f{number}();" for number in range(n_functions))
    return ("volatile int n, sink;\n" + "".join(map(function, range(n_functions)))
            + f"int main(void) {{ for (n = 0; n < 100; n++) {{ {calls} }} }}\n")


class _Scale:
    def __init__(self, arcprof: Path, gcc: str, folder: Path) -> None:
        self._arcprof = arcprof
        self._gcc = gcc
        self._folder = folder

    def _compile(self, mode: str | None, database: str, source: str, level: str) -> Command:
        flags = run([self._arcprof, "flags", mode, database, "--cc", self._gcc],
                    self._folder) if mode else ""
        return [self._gcc, level, "-w", *shlex.split(flags), source]

    def _train(self, name: str, text: str, level: str) -> None:
        (self._folder / f"{name}.c").write_text(text)
        run(self._compile("generate", name, f"{name}.c", level), self._folder)
        run([self._folder / "a.out"])

    def _synthesise(self, size: int, *others: str) -> str:
        name = f"synthetic-{size}"
        run([self._arcprof.parents[1] / "obj/testsuite/tools/synthesise", str(size), "1", name,
             *others], self._folder)
        return name

    def _medians(self, commands: list[Command], rounds: int) -> list[Cost]:
        costs = [[cost_of(command, self._folder) for command in commands] for _ in range(rounds)]
        return [Cost(statistics.median(cost.seconds for cost in column),
                     statistics.median(cost.peak_bytes for cost in column))
                for column in zip(*costs)]

    def _row(self, title: str, size: int, command: Callable[[int], Command],
             rounds: int = _LONG_ROUNDS) -> list[str]:
        progress(title)
        small, large = self._medians([command(size), command(10 * size)], rounds)
        return [title.replace("N", f"{size:,}"),
                *(f"{cost.seconds:.3f} s, {cost.peak_bytes / 2**20:.0f} MiB"
                  for cost in (small, large)),
                f"{large.seconds / small.seconds:.1f}",
                f"{large.peak_bytes / small.peak_bytes:.1f}"]

    def _large_function(self, size: int, mode: str | None, edited: bool = False) -> Command:
        """At -O0, so that GCC's own passes hide little."""
        name = f"large-{size}"
        if not (self._folder / name).exists():
            self._train(name, _source(1, size // 2), "-O0")
        (self._folder / f"{name}.c").write_text(_source(1, size // 2, edited))
        return [*self._compile(mode, name, f"{name}.c", "-O0"), "-S"]

    def measure(self) -> Figures:
        self._train("unit", _source(50, 1), "-O0")
        databases = {size: self._synthesise(size, "unit") for size in (0, 10**3, 10**5, 10**6)}
        alone, among = self._medians(
            [[*self._compile("use", databases[size], "unit.c", "-O0"), "-S"]
             for size in (0, 10**6)], _SHORT_ROUNDS)
        tool = self._arcprof
        rows = [
            self._row("show, of N functions", 10**5, lambda n: [tool, "show", databases[n]]),
            self._row("merge, of N functions", 10**5,
                      lambda n: [tool, "merge", "-o", "sum", databases[n]]),
            self._row("merge, of N profiles of 1,000 functions", 100,
                      lambda n: [tool, "merge", "-o", "sum", *[databases[10**3]] * n]),
            self._row("GCC alone, on a function of N blocks", 5000,
                      lambda n: self._large_function(n, None)),
            self._row("generate=, of the same", 5000,
                      lambda n: self._large_function(n, "generate")),
            self._row("use=, of the same", 5000, lambda n: self._large_function(n, "use")),
            self._row("use=, after an edit of every fiftieth test", 5000,
                      lambda n: self._large_function(n, "use", edited=True))]
        header = ["Job", "Cost", "At ten times the size", "Time ratio", "Memory ratio"]
        return (header, rows, "A unit of 51 functions compiles in "
                f"{alone.seconds * 1e3:.1f} ms from its own database, and in "
                f"{among.seconds * 1e3:.1f} ms from one with a million more.")


def measure(arcprof: Path, gcc: str) -> Figures:
    with tempfile.TemporaryDirectory() as scratch:
        return _Scale(arcprof, gcc, Path(scratch)).measure()


def markdown(arcprof: Path, gcc: str) -> str:
    header, rows, sentence = measure(arcprof, gcc)
    return f"{tables.table('Scale', header, rows)}\n\n{sentence}"
