"""What differs between GCC, Clang, BOLT and arcprof: their programs, flags and profiles."""

import abc
import functools
import json
import os
import re
import shlex
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import cache
from commands import BenchError, require, run
from variants import Tool

LLVM = "19"

# Every run leaves its counts in this subfolder of its working directory.
COUNTS = "counts"
_DATABASE = "arcprof.profdb"


def counts_environment(directory: Path) -> dict[str, str]:
    """Return the variables that send any tool's counts below a run's directory.

    All builds get all of them, so that none starts with a larger environment than another.
    """
    counts = directory / COUNTS
    return {"GCOV_PREFIX": str(counts),
            "GCOV_PREFIX_STRIP": "999",  # more levels than any path has: keep the file's name
            "LLVM_PROFILE_FILE": str(counts / "%m.profraw"),
            "ARCPROF_DB": str(counts / _DATABASE)}


@dataclass(frozen=True)
class Profile:
    counts: Path
    is_stale: bool  # trained on another release

    def files(self, pattern: str) -> list[Path]:
        found = sorted(self.counts.glob(pattern))
        if not found:
            raise BenchError(f"training left no {pattern} in {self.counts}")
        return found


@dataclass(frozen=True)
class Flags:
    compile: list[str]
    link: list[str]


class Compiler(abc.ABC):
    @abc.abstractmethod
    def driver(self, is_cxx: bool) -> str:
        """Return the program that compiles and links."""

    @abc.abstractmethod
    def flags(self, directory: Path, profile: Profile | None) -> Flags:
        """Return the tool's own flags for a build in `directory`, and put its profile there."""

    def identity(self) -> str:
        """Return a text that changes whenever the tool's output may."""
        return _version(self.driver(is_cxx=False))


@functools.cache
def _version(program: str) -> str:
    return run([program, "--version"])


class Gcc(Compiler):
    def __init__(self, gcc: str) -> None:
        self._gcc = gcc

    def driver(self, is_cxx: bool) -> str:
        gcc = Path(require(self._gcc, "it, or name another GCC with --gcc"))
        if not is_cxx:
            return str(gcc)
        return require(str(gcc.with_name(re.sub(r"g?cc(?!.*cc)", "g++", gcc.name))), "g++")

    def flags(self, directory: Path, profile: Profile | None) -> Flags:
        if profile is None:
            return Flags([], [])
        for counts in profile.files("*.gcda"):
            shutil.copy(counts, directory)
        # A fresh profile that fails to arrive must not pass for a slow GCC.  A stale one may
        # not balance, which GCC refuses unless it is told to smooth the counts.
        checks = (["-Wno-error=coverage-mismatch", "-fprofile-correction"] if profile.is_stale
                  else ["-Werror=missing-profile"])
        return Flags(["-fprofile-use", *checks], ["-fprofile-use"])


class Clang(Compiler):
    def driver(self, is_cxx: bool) -> str:
        require(f"ld.lld-{LLVM}", f"lld-{LLVM}")
        return require(f"clang++-{LLVM}" if is_cxx else f"clang-{LLVM}", f"clang-{LLVM}")

    def flags(self, directory: Path, profile: Profile | None) -> Flags:
        link = ["-fuse-ld=lld"]
        if profile is None:
            return Flags([], link)
        merged = directory / "merged.profdata"
        run([require(f"llvm-profdata-{LLVM}", f"llvm-{LLVM}"), "merge", "-o", merged,
             *profile.files("*.profraw")])
        use = f"-fprofile-use={merged}"
        # Clang reports a function that does not match its profile under this name.
        checks = [] if profile.is_stale else ["-Werror=backend-plugin"]
        return Flags([use, *checks], [use, *link])


class Arcprof(Compiler):
    def __init__(self, tool: Path, gcc: Gcc) -> None:
        self._tool = tool.absolute()
        self._gcc = gcc

    def driver(self, is_cxx: bool) -> str:
        return self._gcc.driver(is_cxx)

    def _ask(self, *build: str | Path) -> Flags:
        if not self._tool.is_file():
            raise BenchError(f"cannot find {self._tool}; run make, or name it with --arcprof")
        compile_flags, link_flags = (
            shlex.split(run([self._tool, "flags", *build, stage,
                             "--cc", self.driver(is_cxx=False)]))
            for stage in ("--cflags", "--ldflags"))
        return Flags(compile_flags, link_flags)

    def flags(self, directory: Path, profile: Profile | None) -> Flags:
        if profile is None:
            return self._ask("generate", directory / _DATABASE)
        return self._ask("use", profile.files(_DATABASE)[0])

    def refining_flags(self, profile: Profile) -> Flags:
        return self._ask("refine", profile.files(_DATABASE)[0])

    def table_flags(self) -> Flags:
        return self._ask("block-table")

    def sampling_command(self, counts: Path, method: str) -> list[str]:
        """Return the words to put before a command."""
        return [str(self._tool), "sample", "-o", str(counts / _DATABASE), "--method", method, "--"]

    def import_samples(self, counts: Path, executable: Path, text: Path) -> None:
        run([self._tool, "import", "-o", counts / _DATABASE, "--binary", executable, text])

    def compare(self, truth: Profile, estimate: Profile) -> tuple[float, list[float]]:
        """Return the overlap, and the trace-selection error at each cutoff."""
        report = json.loads(run([self._tool, "diff", "--json", truth.files(_DATABASE)[0],
                                 estimate.files(_DATABASE)[0]]))
        return report["overlap"], [item["error"] for item in report["trace_selection_error"]]

    def keep_first_round(self, profile: Profile, counts: Path) -> None:
        """Put the profile that a refining build used beside the counts of its runs."""
        run(["cp", "-r", "--sparse=always", profile.files(_DATABASE)[0],
             counts / _DATABASE / "first"])

    def order(self, profile: Profile, algorithm: str) -> list[str]:
        return run([self._tool, "order", "--algorithm", algorithm,
                    profile.files(_DATABASE)[0]]).split()

    def write_report(self, profile: Profile, built_in: Path, page: Path) -> int:
        """Return the number of functions."""
        database = profile.files(_DATABASE)[0]
        run([self._tool, "report", "-o", page, database], built_in)
        return len(json.loads(run([self._tool, "show", "--json", database]))["functions"])

    def identity(self) -> str:
        """Hash the flags, the files that they name, and those files' neighbours."""
        with tempfile.TemporaryDirectory() as scratch:
            flags = self.flags(Path(scratch), None)
            words = [word for word in flags.compile + flags.link if scratch not in word]
        named = [Path(path) for word in words for path in re.findall(r"/[^,=]+", word)]
        folders = {path if path.is_dir() else path.parent for path in named if path.exists()}
        files = [path for folder in folders for path in folder.iterdir() if path.is_file()]
        if not files:
            raise BenchError(f"`{self._tool} flags` names no plugin that exists: {words}")
        return cache.digest([self._gcc.identity(), words, cache.digest_files(files)])

    def weight_shares(self, profile: Profile, executable: Path) -> dict[str, float]:
        """Return how much of a profile's weight reached an executable, and how."""
        text = run([self._tool, "check", "--json", profile.files(_DATABASE)[0], executable])
        try:
            report = json.loads(text)
            return {key: float(report[key])
                    for key in ("exact", "recovered", "stale", "not_offered")}
        except (ValueError, KeyError, TypeError) as error:
            raise BenchError(f"cannot read what `arcprof check` printed: {error!r}") from error


class Bolt:
    # The set that BOLT's own documentation recommends.
    _OPTIMISE = ["-reorder-blocks=ext-tsp", "-reorder-functions=cdsort", "-split-functions",
                 "-split-all-cold", "-split-eh"]

    def _program(self, name: str = "llvm-bolt") -> Path:
        # BOLT seeks its runtime relative to the path that it was called by, not to a link's end.
        return Path(require(f"{name}-{LLVM}", f"bolt-{LLVM} and libbolt-{LLVM}-dev")).resolve()

    def identity(self) -> str:
        return cache.digest([_version(str(self._program())), self._OPTIMISE])

    def command(self, directory: Path, original: Path, profile: Profile | None) -> list[str]:
        """Return the command that instruments an executable or, given a profile, optimises it."""
        start = [str(self._program()), str(original)]
        if profile is None:
            return [*start, "-instrument", f"-instrumentation-file={COUNTS}/bolt",
                    "-instrumentation-file-append-pid"]
        merged = directory / "merged.fdata"
        run([self._program("merge-fdata"), "-o", merged, *profile.files("*.fdata")])
        return [*start, f"-data={merged}", *self._OPTIMISE]

    def order(self, directory: Path, original: Path, profile: Profile) -> list[str]:
        """Return the functions that ran, as BOLT would place them."""
        listing = directory / "bolt-order.txt"
        run([*self.command(directory, original, profile), f"-generate-function-order={listing}",
             "-o", os.devnull])
        # It numbers a local function after a slash.
        return [name.partition("/")[0] for name in listing.read_text().split()]


class Toolchains:
    def __init__(self, gcc: str, arcprof: Path) -> None:
        stock = Gcc(gcc)
        self.arcprof = Arcprof(arcprof, stock)
        self.bolt = Bolt()
        self.compilers = {Tool.GCC: stock, Tool.CLANG: Clang(), Tool.ARCPROF: self.arcprof}

    def identity(self, tool: Tool) -> str:
        return self.bolt.identity() if tool is Tool.BOLT else self.compilers[tool].identity()
