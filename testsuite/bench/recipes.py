"""How each program is built: which files, with which flags."""

import os
import re
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import cache
from commands import require, run
from sources import TREE, WORKLOADS, Library, Recipe, Source, matching, prepare


def lua(source: Source) -> Recipe:
    def generate(tree: Path) -> None:
        # Debian's luaconf.h wants this header, only for the module search path.
        header = tree / "src" / f"{source.package}-deb-multiarch.h"
        header.write_text('#define DEB_HOST_MULTIARCH "none"\n')

    tree, version = prepare(source, generate)
    units = [unit for unit in matching(tree, "src/*.c") if unit != "src/luac.c"]
    # Lua seeds its hashes and pivots from the clock, which would make no two runs alike.
    repeatable = ["-Dluai_makeseed(...)=0", "-Dl_randomizePivot()=0"]
    return Recipe(tree, version, units, ["-DLUA_USE_POSIX", *repeatable], ["-lm"])


def sqlite(source: Source) -> Recipe:
    def generate(tree: Path) -> None:
        require("tclsh", "tcl")
        run(["sh", "configure", "--disable-tcl"], tree)
        run(["make", "sqlite3.c", "shell.c"], tree)

    tree, version = prepare(source, generate)
    return Recipe(tree, version, ["sqlite3.c", "shell.c"], ["-DSQLITE_OMIT_LOAD_EXTENSION"],
                  ["-lm", "-pthread"], shared=Library(["sqlite3.c"], "sqlite3_free"))


def zstd(source: Source) -> Recipe:
    """The command uses parts that the shared library hides, so Debian links it statically."""
    tree, version = prepare(source)
    units = matching(tree, "lib/common/*.c", "lib/compress/*.c", "lib/decompress/*.c",
                     "programs/*.c")
    unused = ("benchfn", "benchzstd", "datagen", "dibio", "lorem", "zstdcli_trace")
    # The assembly Huffman decoder is left out because no compiler can optimise it.
    features = ["-DZSTD_MULTITHREAD", "-DZSTD_DISABLE_ASM", "-DZSTD_NOBENCH", "-DZSTD_NODICT",
                "-DZSTD_NOTRACE", "-DZSTD_LEGACY_SUPPORT=0", "-DBACKTRACE_ENABLE=0"]
    return Recipe(tree, version, [unit for unit in units if Path(unit).stem not in unused],
                  features, ["-pthread"])


def ninja(source: Source) -> Recipe:
    tree, version = prepare(source)
    unused = ("test.cc", "_bench.cc", "-win32.cc", ".in.cc", "browse.cc")
    units = [unit for unit in matching(tree, "src/*.cc") if not unit.endswith(unused)]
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

    tree, version = prepare(source, generate)
    units = [str(Path(name).with_suffix(".c"))
             for name in (tree / "objects.txt").read_text().split()]
    # CPython's Makefile gives these to single files; they decide only where modules are sought.
    strings = {"PREFIX": "/none", "EXEC_PREFIX": "/none", "VERSION": "3.11", "VPATH": "",
               "PLATLIBDIR": "lib", "PLATFORM": "linux", "ABIFLAGS": "", "SOABI": "cpython-311",
               "MULTIARCH": "none"}
    cflags = ["-std=c11", "-fwrapv", "-fvisibility=hidden", "-DNDEBUG", "-DPy_BUILD_CORE_BUILTIN",
              f"-I{TREE}", f"-I{TREE}/Include", f"-I{TREE}/Include/internal",
              *(f'-D{name}="{value}"' for name, value in strings.items())]
    return Recipe(tree, version, units, cflags, ["-lm", "-ldl", "-pthread"],
                  shared=Library(units[1:], "PyObject_Free"))


def cmark(source: Source) -> Recipe:
    def generate(tree: Path) -> None:
        run([require("cmake", "cmake"), "-B", "build", "-DCMARK_TESTS=OFF"], tree)

    tree, version = prepare(source, generate)
    units = matching(tree, "src/*.c")
    return Recipe(tree, version, units, ["-DNDEBUG", f"-I{TREE}/build/src"], [], shared=Library(
        [unit for unit in units if unit != "src/main.c"], "cmark_iter_next",
        ["-fvisibility=hidden", "-Dcmark_EXPORTS"]))


def json(source: Source) -> Recipe:
    """The library is all headers, so the one unit is ours."""
    library, version = prepare(source)
    tree = WORKLOADS / "json"
    return Recipe(tree, f"{version} {cache.digest_files([tree / 'driver.cc'])}", ["driver.cc"],
                  ["-DNDEBUG", f"-I{library}/include"], [], is_cxx=True)


def lame(source: Source) -> Recipe:
    def generate(tree: Path) -> None:
        run(["sh", "configure", "--disable-decoder", "--disable-gtktest"], tree)
        # Only its display of progress would use termcap.
        config = tree / "config.h"
        config.write_text(re.sub(r"#define HAVE_\w*TERMCAP.*", "", config.read_text()))

    tree, version = prepare(source, generate)
    unused = ("amiga_mpega", "gpkplotting", "gtkanal", "mp3rtp", "mp3x", "rtp")
    units = matching(tree, "libmp3lame/*.c", "libmp3lame/vector/*.c", "frontend/*.c")
    return Recipe(tree, version, [unit for unit in units if Path(unit).stem not in unused],
                  ["-DHAVE_CONFIG_H", "-DNDEBUG", f"-I{TREE}", f"-I{TREE}/include",
                   f"-I{TREE}/libmp3lame"], ["-lm"], shared=Library(
                      [unit for unit in units if unit.startswith("libmp3lame/")],
                      "lame_encode_buffer_int",
                      exports=(tree / "include/libmp3lame.sym").read_text().split()))


def libxml2(source: Source) -> Recipe:
    """With xmllint.  The parts that the workload has no use for are configured out."""
    def generate(tree: Path) -> None:
        absent = ("python", "zlib", "lzma", "icu", "ftp", "http", "modules", "schemas", "legacy",
                  "schematron", "docbook")
        run(["sh", "configure", *(f"--without-{name}" for name in absent)], tree)
        rule = "--eval=units: ; @echo $(libxml2_la_OBJECTS:.lo=.c)"
        listed = run(["make", "--silent", "--old-file=Makefile", rule, "units"], tree)
        (tree / "units.txt").write_text(listed)

    tree, version = prepare(source, generate)
    units = (tree / "units.txt").read_text().split()
    return Recipe(tree, version, [*units, "xmllint.c"],
                  ["-DHAVE_CONFIG_H", "-D_REENTRANT", f"-I{TREE}", f"-I{TREE}/include"],
                  ["-lm", "-pthread"], shared=Library(units, "xmlStrEqual"))


def jq(source: Source) -> Recipe:
    def generate(tree: Path) -> None:
        text = "".join(f"\\{byte:03o}" for byte in (tree / "src/builtin.jq").read_bytes())
        (tree / "src/builtin.inc").write_text(f'"{text}"\n')
        (tree / "src/version.h").write_text('#define JQ_VERSION ""\n')

    tree, version = prepare(source, generate)
    units = [unit for unit in matching(tree, "src/*.c") if unit != "src/inject_errors.c"]
    features = ("ALLOCA_H", "FLOOR", "ISATTY", "MEMMEM", "MKSTEMP")
    return Recipe(tree, version, units,
                  ["-D_GNU_SOURCE", "-DIEEE_8087", *(f"-DHAVE_{name}" for name in features),
                   f"-I{TREE}"], ["-lm", "-pthread"],
                  shared=Library([unit for unit in units if unit != "src/main.c"], "jv_free",
                                 exports=["jq_*", "jv_*"]))


def bzip2(source: Source) -> Recipe:
    tree, version = prepare(source)
    units = [f"{name}.c" for name in ("blocksort", "bzlib", "compress", "crctable", "decompress",
                                      "huffman", "randtable")]
    return Recipe(tree, version, [*units, "bzip2.c"], ["-w"], [],
                  shared=Library(units, "BZ2_hbMakeCodeLengths"))


def vorbis(source: Source) -> Recipe:
    """With the encoder of its examples, made silent and repeatable."""
    example, headers = "examples/encoder_example.c", Path("/usr/include/ogg")

    def generate(tree: Path) -> None:
        text = re.sub(r'srand\(time.*|fprintf\(stderr,"Done.*', "", (tree / example).read_text())
        (tree / example).write_text(text)
        # A GCC with a system root of its own does not look for the system's libogg.
        shutil.copytree(headers, tree / "include/ogg")

    tree, version = prepare(source, generate, cache.digest_files(headers.iterdir()))
    ogg = run(["cc", "-print-file-name=libogg.so"]).strip()
    unused = ("barkmel", "misc", "psytune", "tone", "vorbisfile")
    units = [unit for unit in matching(tree, "lib/*.c") if Path(unit).stem not in unused]
    return Recipe(tree, version, [*units, example],
                  ["-DHAVE_ALLOCA_H", f"-I{TREE}/include", f"-I{TREE}/lib"], [ogg, "-lm"],
                  shared=Library(units, "vorbis_book_encode"))


def _driven(source: Source, driver: str, library: str, hot_export: str, cflags: list[str],
            prepare_more: Callable[[Path], None] = lambda tree: None) -> Recipe:
    """A library that has no program of its own, with a driver from workloads/."""
    file = WORKLOADS / driver

    def generate(tree: Path) -> None:
        shutil.copy(file, tree)
        prepare_more(tree)

    tree, version = prepare(source, generate, cache.digest_files([file]))
    units = matching(tree, library)
    return Recipe(tree, version, [*units, file.name], cflags, [], file.suffix == ".cc",
                  Library(units, hot_export))


def tommath(source: Source) -> Recipe:
    return _driven(source, "drivers/tommath.c", "bn_*.c", "mp_clamp", [f"-I{TREE}"])


def stb(source: Source) -> Recipe:
    def write_units(tree: Path) -> None:
        for part in ("stb_image", "stb_image_resize", "stb_image_write"):
            (tree / f"{part}.c").write_text(
                f'#define {part.upper()}_IMPLEMENTATION\n#include "{part}.h"\n')

    return replace(_driven(source, "drivers/stb.c", "stb_image*.c", "stbi_zlib_compress",
                           ["-fwrapv", f"-I{TREE}"], write_units), libraries=["-lm"])


def cblas(source: Source) -> Recipe:
    def arrange(tree: Path) -> None:
        (tree / "config.h").touch()
        (tree / "gsl").mkdir(exist_ok=True)
        for header in [*tree.glob("gsl_*.h"), tree / "sys/gsl_sys.h", tree / "cblas/gsl_cblas.h"]:
            shutil.copy(header, tree / "gsl")
        for test in tree.glob("cblas/test*.c"):
            test.unlink()

    return replace(_driven(source, "drivers/cblas.c", "cblas/*.c", "cblas_ddot", [f"-I{TREE}"],
                           arrange), libraries=["-lm"])


def jsoncpp(source: Source) -> Recipe:
    return _driven(source, "drivers/jsoncpp.cc", "src/lib_json/*.cpp", "_ZNK4Json5Value4typeEv",
                   ["-DNDEBUG", f"-I{TREE}/include"])


def yaml_cpp(source: Source) -> Recipe:
    """With default visibility, as upstream has it."""
    def mend(tree: Path) -> None:
        # From GCC 15 no header that it includes declares this.
        file = tree / "src/emitterutils.cpp"
        file.write_text(file.read_text().replace("uint16_t", "__UINT16_TYPE__")
                        .replace("uint32_t", "__UINT32_TYPE__"))

    return _driven(source, "drivers/yaml-cpp.cc", "src/*.cpp", "_ZNK4YAML6Stream4peekEv",
                   ["-DNDEBUG", f"-I{TREE}/include"], mend)


def postgresql(source: Source) -> Recipe:
    """The server.  Its own build installs it once, for its data files and for initdb."""
    def generate(tree: Path) -> None:
        # The benchmark may run as root, as in a container, and nothing here listens on a socket.
        for name in ("src/backend/main/main.c", "src/bin/initdb/initdb.c"):
            (tree / name).write_text((tree / name).read_text().replace("geteuid() == 0", "false"))
        run(["sh", "configure", f"--prefix={tree}/install", "--without-readline", "--without-zlib",
             "CFLAGS=-O0"], tree)
        make = ["make", "MAKELEVEL=0", f"-j{len(os.sched_getaffinity(0))}"]
        run([*make, "-C", "src/backend", "generated-headers"], tree)
        for part in ("backend", "include", "timezone", "backend/snowball", "pl/plpgsql",
                     "interfaces/libpq", "bin/initdb"):
            run([*make, "-C", f"src/{part}", "install"], tree)
        # It needs an option of its own.
        run([*make, "-C", "src/port", "--always-make", "CFLAGS=-O2 -msse4.2",
             "pg_crc32c_sse42_srv.o"], tree)

    tree, version = prepare(source, generate)
    lists = [*tree.glob("src/backend/*/objfiles.txt"), tree / "src/timezone/objfiles.txt"]
    objects = [name for path in lists for name in path.read_text().split()]
    objects += matching(tree, "src/common/*_srv.o", "src/port/*_srv.o")
    ready = ("src/port/pg_crc32c_sse42_srv.o", "src/common/config_info_srv.o")
    units = [re.sub(r"(_srv)?\.o$", ".c", name) for name in objects if name not in ready]
    return Recipe(tree, version, sorted(units),
                  ["-fno-strict-aliasing", "-fwrapv", "-fexcess-precision=standard", "-w",
                   "-D_GNU_SOURCE", '-DDLSUFFIX=".so"', f"-I{TREE}/src/include",
                   f"-I{TREE}/src/port", f"-I{TREE}/src/common"],
                  ["-Wl,-E", *(f"{TREE}/{name}" for name in ready), "-lm", "-pthread"])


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

    tree, version = prepare(source, generate)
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
    units = matching(tree, "*.c")
    return Recipe(tree, cache.digest_files(sorted(tree.glob("*.[ch]"))), units, [], ["-pthread"])
