"""How each program is built: which files, with which flags.

A program's own build system runs once, and only to generate sources.  After that every variant
compiles the same list of files, so that two variants differ by nothing but their flags.
"""

import functools
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cache
from commands import BenchError, progress, require, run

WORKLOADS = Path(__file__).resolve().parent / "workloads"

# Every build sees its sources under this name.  GCC and Clang put the path of a source into the
# identity of its static functions, so it must not vary between builds, or between releases.
TREE = "tree"


@dataclass(frozen=True)
class Recipe:
    tree: Path
    version: str
    units: list[str]  # relative to the tree
    cflags: list[str]
    libraries: list[str]
    is_cxx: bool = False


@dataclass(frozen=True)
class Source:
    """One release of a program."""

    describe: Callable[["Source"], Recipe]
    package: str
    suite: str | None = None  # None is the system's release

    @property
    def name(self) -> str:
        return f"{self.package}_{self.suite}" if self.suite else self.package


@functools.cache
def recipe_of(source: Source) -> Recipe:
    return source.describe(source)


def fetch(source: Source) -> Path:
    """Return the unpacked package, which every caller shares."""
    command = [str(cache.CHECKOUT / "testsuite" / "fetch-source.sh"), source.package]
    done = subprocess.run(command + ([source.suite] if source.suite else []),
                          stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        raise BenchError(f"cannot fetch the sources of {source.name}")
    return Path(done.stdout.rstrip("\n"))


def _prepare(source: Source, generate: Callable[[Path], None] | None = None) -> tuple[Path, str]:
    """Return a private copy of a package with its generated files, and its Debian version."""
    pristine = fetch(source)
    version = run(["dpkg-parsechangelog", "--show-field", "Version"], pristine).strip()

    def fill(tree: Path) -> None:
        progress(f"{source.name}: preparing the sources of {version}")
        shutil.copytree(pristine, tree, symlinks=True, dirs_exist_ok=True)
        if generate is not None:
            generate(tree)

    return cache.entry(f"{source.name}/sources", [version], fill), version


def _matching(tree: Path, *patterns: str) -> list[str]:
    return sorted(str(path.relative_to(tree)) for glob in patterns for path in tree.glob(glob))


def lua(source: Source) -> Recipe:
    def generate(tree: Path) -> None:
        # Debian's luaconf.h wants this header, only for the module search path.
        header = tree / "src" / f"{source.package}-deb-multiarch.h"
        header.write_text('#define DEB_HOST_MULTIARCH "none"\n')

    tree, version = _prepare(source, generate)
    units = [unit for unit in _matching(tree, "src/*.c") if unit != "src/luac.c"]
    # Lua seeds its hashes and pivots from the clock, which would make no two runs alike.
    repeatable = ["-Dluai_makeseed(...)=0", "-Dl_randomizePivot()=0"]
    return Recipe(tree, version, units, ["-DLUA_USE_POSIX", *repeatable], ["-lm"])


def sqlite(source: Source) -> Recipe:
    def generate(tree: Path) -> None:
        require("tclsh", "tcl")
        run(["sh", "configure", "--disable-tcl"], tree)
        run(["make", "sqlite3.c", "shell.c"], tree)

    tree, version = _prepare(source, generate)
    return Recipe(tree, version, ["sqlite3.c", "shell.c"], ["-DSQLITE_OMIT_LOAD_EXTENSION"],
                  ["-lm", "-pthread"])


def zstd(source: Source) -> Recipe:
    tree, version = _prepare(source)
    units = _matching(tree, "lib/common/*.c", "lib/compress/*.c", "lib/decompress/*.c",
                      "programs/*.c")
    unused = ("benchfn", "benchzstd", "datagen", "dibio", "lorem", "zstdcli_trace")
    # The assembly Huffman decoder is left out because no compiler can optimise it.
    features = ["-DZSTD_MULTITHREAD", "-DZSTD_DISABLE_ASM", "-DZSTD_NOBENCH", "-DZSTD_NODICT",
                "-DZSTD_NOTRACE", "-DZSTD_LEGACY_SUPPORT=0", "-DBACKTRACE_ENABLE=0"]
    return Recipe(tree, version, [unit for unit in units if Path(unit).stem not in unused],
                  features, ["-pthread"])


def ninja(source: Source) -> Recipe:
    tree, version = _prepare(source)
    unused = ("test.cc", "_bench.cc", "-win32.cc", ".in.cc", "browse.cc")
    units = [unit for unit in _matching(tree, "src/*.cc") if not unit.endswith(unused)]
    return Recipe(tree, version, units, ["-DNDEBUG"], [], is_cxx=True)


def cpython(source: Source) -> Recipe:
    """The interpreter and the modules that are always built into it; no extension module."""
    def generate(tree: Path) -> None:
        # Freezing the start-up modules takes a throw-away interpreter, so build that one fast.
        run(["sh", "configure", "OPT=-O0"], tree)
        run(["make", "Python/deepfreeze/deepfreeze.c", "Python/frozen_modules/getpath.h"], tree)
        objects = run(["make", "--silent", "--no-print-directory",
                       "--eval=objects: ; @echo Programs/python.o $(LIBRARY_OBJS)", "objects"],
                      tree)
        (tree / "objects.txt").write_text(objects)

    tree, version = _prepare(source, generate)
    units = [str(Path(name).with_suffix(".c"))
             for name in (tree / "objects.txt").read_text().split()]
    # CPython's Makefile gives these to single files; they decide only where modules are sought.
    strings = {"PREFIX": "/none", "EXEC_PREFIX": "/none", "VERSION": "3.11", "VPATH": "",
               "PLATLIBDIR": "lib", "PLATFORM": "linux", "ABIFLAGS": "", "SOABI": "cpython-311",
               "MULTIARCH": "none"}
    cflags = ["-std=c11", "-fwrapv", "-fvisibility=hidden", "-DNDEBUG", "-DPy_BUILD_CORE_BUILTIN",
              f"-I{TREE}", f"-I{TREE}/Include", f"-I{TREE}/Include/internal",
              *(f'-D{name}="{value}"' for name, value in strings.items())]
    return Recipe(tree, version, units, cflags, ["-lm", "-ldl", "-pthread"])


def cmark(source: Source) -> Recipe:
    def generate(tree: Path) -> None:
        run([require("cmake", "cmake"), "-B", "build", "-DCMARK_TESTS=OFF"], tree)

    tree, version = _prepare(source, generate)
    return Recipe(tree, version, _matching(tree, "src/*.c"),
                  ["-DNDEBUG", "-DCMARK_STATIC_DEFINE", f"-I{TREE}/build/src"], [])


def json(source: Source) -> Recipe:
    """The library is all headers, so the one unit is ours."""
    library, version = _prepare(source)
    tree = WORKLOADS / "json"
    return Recipe(tree, f"{version} {cache.digest_files([tree / 'driver.cc'])}", ["driver.cc"],
                  ["-DNDEBUG", f"-I{library}/include"], [], is_cxx=True)


def lame(source: Source) -> Recipe:
    def generate(tree: Path) -> None:
        run(["sh", "configure", "--disable-decoder", "--disable-gtktest"], tree)
        # Only its display of progress would use termcap.
        config = tree / "config.h"
        config.write_text(re.sub(r"#define HAVE_\w*TERMCAP.*", "", config.read_text()))

    tree, version = _prepare(source, generate)
    unused = ("amiga_mpega", "gpkplotting", "gtkanal", "mp3rtp", "mp3x", "rtp")
    units = _matching(tree, "libmp3lame/*.c", "libmp3lame/vector/*.c", "frontend/*.c")
    return Recipe(tree, version, [unit for unit in units if Path(unit).stem not in unused],
                  ["-DHAVE_CONFIG_H", "-DNDEBUG", f"-I{TREE}", f"-I{TREE}/include",
                   f"-I{TREE}/libmp3lame"], ["-lm"])


def cc1(source: Source) -> Recipe:
    """GCC's compiler proper for C.  Its support libraries, libcpp among them, are built once."""
    libraries = ("libcpp", "libdecnumber", "libbacktrace", "libiberty")

    def generate(tree: Path) -> None:
        run(["tar", "-xf", next(tree.glob("gcc-*.tar.*")), "--strip-components=1",
             "--exclude=*/gcc/testsuite/*/*", "--exclude=*/libstdc++-v3", "--exclude=*/libgo"],
            tree)
        build = tree / "build"
        build.mkdir()
        absent = ("bootstrap", "multilib", "checking", "analyzer", "lto", "plugin", "nls")
        run(["../configure", "--enable-languages=c", *(f"--disable-{name}" for name in absent),
             "--without-isl", "--without-zstd", "--with-system-zlib", "CFLAGS=-O2", "CXXFLAGS=-O2",
             "CXXFLAGS_FOR_BUILD=-O1", "MAKEINFO=true"], build)
        make = ["make", f"-j{len(os.sched_getaffinity(0))}"]
        run([*make, "configure-gcc", "all-build-libiberty", "all-build-libcpp",
             *(f"all-{name}" for name in libraries)], build)
        objects = run(["make", "--silent", "--no-print-directory", "--eval=objects: ; @echo main.o "
                       "$(C_OBJS) $(OBJS) $(OBJS-libcommon) $(OBJS-libcommon-target)", "objects"],
                      build / "gcc")
        # This generates the sources, and lists each unit in place of compiling it.  Debian's
        # archive lacks the manual that s-tm-texi checks.
        run([*make, "COMPILE=echo $(CFLAGS-$@) >>flags.txt; echo >>units.txt", "POSTCOMPILE=",
             "--old-file=s-tm-texi", *objects.split()], build / "gcc")
        (build / "gcc/checksum.cc").write_text(
            "extern const unsigned char executable_checksum[16] = {};\n")

    tree, version = _prepare(source, generate)
    # ggc-none is the driver's stand-in for the garbage collector.
    listed = [unit for unit in (tree / "build/gcc/units.txt").read_text().split()
              if "ggc-none" not in unit]
    units = sorted({os.path.normpath(f"build/gcc/{unit}") for unit in [*listed, "checksum.cc"]})
    defines = re.findall(r"-D\w+=\S+", (tree / "build/gcc/flags.txt").read_text())
    folders = ("build/gcc", "gcc", "include", "libcpp/include", "libdecnumber", "libdecnumber/bid",
               "build/libdecnumber", "libbacktrace")
    cflags = ["-DIN_GCC", "-DHAVE_CONFIG_H", "-fno-exceptions", "-fno-rtti", "-fno-PIE", "-w",
              *sorted(set(defines)), *(f"-I{TREE}/{folder}" for folder in folders)]
    archives = [str(path.relative_to(tree)) for name in libraries
                for path in (tree / "build" / name).glob(f"**/{name}.a")]
    return Recipe(tree, version, units, cflags,
                  ["-no-pie", *(f"{TREE}/{path}" for path in archives), "-lmpc", "-lmpfr", "-lgmp",
                   "-lz"], is_cxx=True)


def own(source: Source) -> Recipe:
    """A program in workloads/."""
    tree = WORKLOADS / source.package
    units = _matching(tree, "*.c")
    return Recipe(tree, cache.digest_files(sorted(tree.glob("*.[ch]"))), units, [], ["-pthread"])
