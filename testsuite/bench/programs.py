"""The programs of the benchmark, and what each one runs to train and to be measured."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import cache
import inputs
import recipes
import sources
from commands import run
from sources import TREE, WORKLOADS, Source

# A run sees its program's inputs under this name.
INPUTS = "inputs"


@dataclass(frozen=True)
class Step:
    """One start of the program."""

    arguments: str  # split at spaces
    stdin: str | None = None
    keep_as: str | None = None  # a file for its output, which a later step reads


@dataclass(frozen=True)
class Program:
    name: str
    summary: str
    source: Source
    train: tuple[Step, ...]  # none if only the cost of instrumenting is of interest
    measure: tuple[Step, ...]
    # The name of a folder of workloads/, or a function that generates the inputs.
    workload: str | Callable[[Path], None] | None = None
    environment: tuple[tuple[str, str], ...] = ()
    changed_input: str | None = None  # a folder of the inputs, of which each step gets a copy
    times_start_up: bool = False
    is_kernel: bool = False  # written to show one effect, and so left out of the means
    is_held_out: bool = False  # never tuned on: run it only to confirm a finished change
    # Too slow to build for every run: it is on request, and its baseline stands in for -O2.
    is_large: bool = False
    # GCC 16 gives some of its functions other graphs under -flto, and then refuses their counts.
    gcc_trains_with_lto: bool = False
    # Patterns of functions with computed gotos, which BOLT cannot rewrite in a shared library.
    bolt_skips: tuple[str, ...] = ()

    def at(self, source: Source) -> "Program":
        """Return the same workload on another release."""
        return replace(self, source=source)

    def inputs(self) -> Path:
        """Return a folder with the inputs, whose name changes whenever they do."""
        workload = self.workload
        if callable(workload):
            generator = cache.digest_files([Path(workload.__code__.co_filename),
                                            *WORKLOADS.glob(f"{self.name}/*")])
            return cache.entry("inputs/generated", [workload.__name__, generator], workload)
        files = list((WORKLOADS / workload).glob("*.*")) if workload else []

        def copy(folder: Path) -> None:
            for file in files:
                shutil.copy(file, folder)

        return cache.entry("inputs/copied", [cache.digest_files(files)], copy)


def _zstd_steps(file: str, levels: tuple[int, ...]) -> tuple[Step, ...]:
    # One thread, since GCC's and Clang's counters lose counts under more.
    options = "-q -c --no-asyncio"
    return tuple(step for level in levels for step in (
        Step(f"{options} --single-thread -{level} {INPUTS}/{file}", keep_as="packed.zst"),
        Step(f"{options} -d packed.zst")))


def _bzip2_steps(file: str) -> tuple[Step, ...]:
    return Step("-c", f"{INPUTS}/{file}", keep_as="packed.bz2"), Step("-d", "packed.bz2")


def _ninja_steps(file: str) -> tuple[Step, ...]:
    return tuple(Step(f"-f {INPUTS}/{file} {action}") for action in ("-n -j1", "-t commands"))


# Of Lua, and of zstd.
_CC1_TRAINING = ("lapi", "lcode", "lgc", "lstrlib", "ltable")
_CC1_MEASURED = ("entropy_common", "pool")


def write_cc1_inputs(folder: Path) -> None:
    for source, names in ((_LUA, _CC1_TRAINING), (_ZSTD, _CC1_MEASURED)):
        recipe = sources.recipe_of(source)
        for unit in recipe.units:
            if (name := Path(unit).stem) in names:
                run(["gcc", "-E", "-P", *recipe.cflags, unit, "-o", folder / f"{name}.i"],
                    recipe.tree)


def _cc1_steps(names: tuple[str, ...]) -> tuple[Step, ...]:
    return tuple(Step(f"-quiet -fpreprocessed -O2 -frandom-seed=0 {INPUTS}/{name}.i -o -")
                 for name in names)


def write_markdown(folder: Path) -> None:
    """Real documents: cmark's specification, and the JSON library's manual."""
    for name, source, pattern, copies in (("train", _CMARK, "test/spec.txt", 10),
                                          ("measure", _JSON, "docs/**/*.md", 5)):
        files = sorted(sources.fetch(source).glob(pattern))
        (folder / f"{name}.md").write_bytes(b"\n".join(map(Path.read_bytes, files)) * copies)


def _cmark_steps(file: str) -> tuple[Step, ...]:
    return tuple(Step(f"--to {form} {INPUTS}/{file}") for form in ("html", "xml"))


def _lame_steps(file: str) -> tuple[Step, ...]:
    return tuple(Step(f"--quiet {rate} {INPUTS}/{file} -") for rate in ("-b 128", "-V 2"))


def write_cluster(folder: Path) -> None:
    install = sources.recipe_of(_POSTGRESQL).tree / "install"
    run([next(install.glob("**/initdb")), "--no-sync", "--no-locale", "--wal-segsize=1",
         "--username=bench", "--auth=trust", folder / "cluster"])
    for file in (WORKLOADS / "postgresql").iterdir():
        shutil.copy(file, folder)


def _postgresql_steps(file: str) -> tuple[Step, ...]:
    settings = ("fsync=off", "log_checkpoints=off", "exit_on_error=on", "work_mem=32MB")
    return (Step(f"--single -j -D cluster {' '.join(f'-c {each}' for each in settings)} postgres",
                 f"{INPUTS}/{file}"),)


def _xmllint_steps(file: str, query: str) -> tuple[Step, ...]:
    return tuple(Step(f"{action} {INPUTS}/{file}")
                 for action in ("--format", "--c14n", f"--xpath {query}"))


def _jq_steps(name: str) -> tuple[Step, ...]:
    return (Step(f"-c -f {INPUTS}/{name}.jq {INPUTS}/{name}.json"),)


def write_jq_inputs(folder: Path) -> None:
    inputs.write_json(folder)
    for file in (WORKLOADS / "jq").iterdir():
        shutil.copy(file, folder)


def _on_file(suffix: str) -> tuple[tuple[Step, ...], tuple[Step, ...]]:
    return (Step(f"{INPUTS}/train.{suffix}"),), (Step(f"{INPUTS}/measure.{suffix}"),)


_POSTGRESQL = Source(recipes.postgresql, "postgresql-15")
_CMARK = Source(recipes.cmark, "cmark")
_JSON = Source(recipes.json, "nlohmann-json3")
_SQLITE = Source(recipes.sqlite, "sqlite3")
_ZSTD = Source(recipes.zstd, "libzstd")
_LUA = Source(recipes.lua, "lua5.4")
# An empty -init keeps the shell from reading the user's ~/.sqliterc.
_SQLITE_SHELL = "-batch -bail -init /dev/null :memory:"
# Enough starts for a run about as long as the others.
_STARTS = 150

PROGRAMS = {program.name: program for program in [
    Program("lua", "Lua 5.4 on scripts", _LUA,
            (Step(f"{INPUTS}/train.lua"),), (Step(f"{INPUTS}/measure.lua"),), "lua"),
    Program("sqlite", "SQLite's shell on a database in memory", _SQLITE,
            (Step(_SQLITE_SHELL, f"{INPUTS}/train.sql"),),
            (Step(_SQLITE_SHELL, f"{INPUTS}/measure.sql"),), "sqlite"),
    Program("zstd", "zstd compressing at three levels, and decompressing", _ZSTD,
            _zstd_steps("train.bin", (1, 3, 7)), _zstd_steps("measure.bin", (1, 3, 7)),
            inputs.write_zstd),
    Program("ninja", "Ninja (C++) planning a large build", Source(recipes.ninja, "ninja-build"),
            _ninja_steps("train.ninja"), _ninja_steps("measure.ninja"), inputs.write_ninja),
    Program("cpython", "CPython 3.11 on scripts", Source(recipes.cpython, "python3.11"),
            (Step(f"-B -S {INPUTS}/train.py"),), (Step(f"-B -S {INPUTS}/measure.py"),), "cpython",
            (("PYTHONHOME", TREE), ("PYTHONPATH", f"{TREE}/Lib"), ("PYTHONHASHSEED", "0")),
            bolt_skips=("_PyEval_EvalFrameDefault.*", "sre_ucs._match.*")),
    Program("libxml2", "libxml2's xmllint formatting, canonicalising and querying",
            Source(recipes.libxml2, "libxml2"),
            _xmllint_steps("train.xml", "sum(//item[@count>4]/price)"),
            _xmllint_steps("measure.xml", "count(//*[contains(note,'ta')]/outline[@x>0])"),
            inputs.write_xml),
    Program("tommath", "LibTomMath on numbers of some hundred bits",
            Source(recipes.tommath, "libtommath"), (Step("1 160 900"),), (Step("2 256 500"),)),
    Program("jsoncpp", "JsonCpp (C++) reading, editing and writing",
            Source(recipes.jsoncpp, "libjsoncpp"), *_on_file("json"), inputs.write_json),
    Program("bzip2", "bzip2 compressing and decompressing", Source(recipes.bzip2, "bzip2"),
            _bzip2_steps("train.bin"), _bzip2_steps("measure.bin"), inputs.write_zstd),
    Program("vorbis", "libvorbis encoding (floating point)", Source(recipes.vorbis, "libvorbis"),
            (Step("", f"{INPUTS}/train.wav"),), (Step("", f"{INPUTS}/measure.wav"),),
            inputs.write_sound),
    Program("stb", "stb coding and scaling pictures", Source(recipes.stb, "libstb"),
            (Step("1 800 700"),), (Step("5 1100 800"),)),
    Program("jq", "jq transforming JSON; held out", Source(recipes.jq, "jq"), _jq_steps("train"),
            _jq_steps("measure"), write_jq_inputs, is_held_out=True, gcc_trains_with_lto=True),
    Program("yaml-cpp", "yaml-cpp (C++) reading, walking and writing; held out",
            Source(recipes.yaml_cpp, "yaml-cpp"), *_on_file("yaml"), inputs.write_yaml,
            is_held_out=True),
    Program("cmark", "cmark parsing Markdown; held out", _CMARK, _cmark_steps("train.md"),
            _cmark_steps("measure.md"), write_markdown, is_held_out=True),
    Program("json", "nlohmann's JSON library (C++ templates); held out", _JSON,
            *_on_file("json"), inputs.write_json, is_held_out=True, gcc_trains_with_lto=True),
    Program("lame", "LAME encoding MP3 (floating point); held out", Source(recipes.lame, "lame"),
            _lame_steps("train.wav"), _lame_steps("measure.wav"), inputs.write_sound,
            is_held_out=True),
    Program("postgresql", "the PostgreSQL server, in single-user mode; on request", _POSTGRESQL,
            _postgresql_steps("train.sql"), _postgresql_steps("measure.sql"), write_cluster,
            changed_input="cluster", is_large=True),
    Program("cc1", "GCC's C compiler (C++) on other programs' files; on request",
            Source(recipes.cc1, "gcc-12"), _cc1_steps(_CC1_TRAINING), _cc1_steps(_CC1_MEASURED),
            write_cc1_inputs, is_large=True),
    Program("zstd-threads", "zstd -T2; instrumentation cost only", _ZSTD, (),
            (Step(f"-q -c -T2 --block-size=512K -9 {INPUTS}/measure.bin"),),
            inputs.write_zstd),
    Program("sqlite-starts", f"{_STARTS} starts of SQLite's shell; instrumentation cost only",
            _SQLITE, (), (Step(f"{_SQLITE_SHELL} VALUES(6*7)"),) * _STARTS, times_start_up=True),
    Program("contention", "two threads in one hot function; instrumentation cost only",
            Source(recipes.own, "contention"), (), (Step(""),)),
    Program("cblas", "GSL's BLAS, whose loops are dense", Source(recipes.cblas, "gsl"),
            (Step("70 60"),), (Step("120 100"),), is_kernel=True),
    *(Program(f"untrained-{kernel}", f"{what} that training never ran",
              Source(recipes.own, "untrained"), (Step("train"),), (Step(kernel),), is_kernel=True)
      for kernel, what in [("vectors", "vector loops"), ("divisions", "divisions by constants"),
                           ("calls", "small calls")]),
    *(Program(f"{kernel}{suffix}", f"{what} {how}", Source(recipes.own, "values"),
              (Step(f"{kernel} {form} usual"),), (Step(f"{kernel} {form} {values}"),),
              is_kernel=True)
      for kernel, what in [("modulus", "a modulus"), ("width", "a filter's width"),
                           ("stride", "a stride")]
      for suffix, form, values, how in [
          ("", "general", "usual", "with one value in 80% of calls"),
          ("-by-hand", "by-hand", "usual", "specialised in the source"),
          ("-wrong", "general", "other", "with another value than in training")]),
]}
