"""How a program's units become what is run: as Debian ships it, or as one executable."""

import enum
from collections.abc import Sequence
from pathlib import Path

from commands import Command
from sources import TREE, Recipe

EXECUTABLE = "program"
LIBRARY = "libprogram.so"

# Those of Debian 12's dpkg-buildflags that change the code.
_HARDENING = ["-fstack-protector-strong", "-D_FORTIFY_SOURCE=2"]
_RELRO = "-Wl,-z,relro"


class Linkage(enum.Enum):
    SHIPPED = enum.auto()  # a PIE, its shared library if it has one, and hardening
    STATIC = enum.auto()  # every unit in the executable, with the compiler's own defaults


def object_of(unit: str) -> Path:
    """Flat, relative names let GCC find the counts of a build made in another folder."""
    return Path(unit.replace("/", "-")).with_suffix(".o")


def modules_of(executable: Path) -> list[Path]:
    """Return the files of a build, with the one that has most of its code last."""
    return [path for path in (executable, executable.with_name(LIBRARY)) if path.exists()]


def commands(directory: Path, recipe: Recipe, linkage: Linkage, compiler: Sequence[str],
             linker: Sequence[str]) -> tuple[list[Command], list[Command]]:
    """Return the compiles and the links, to run in `directory`."""
    is_shipped = linkage is Linkage.SHIPPED
    library = recipe.shared if is_shipped else None
    shared = library.units if library else []

    def compile_unit(unit: str) -> Command:
        placing = (["-fPIC", *library.cflags] if library and unit in shared else
                   ["-fPIE"] if is_shipped else [])
        return [compiler[0], *placing, *(_HARDENING if is_shipped else []), *compiler[1:],
                "-c", f"{TREE}/{unit}", "-o", object_of(unit)]

    def link(units: Sequence[str], kind: Sequence[str], *rest: str) -> Command:
        return [linker[0], *kind, *map(object_of, units), *linker[1:], *rest]

    links = []
    if library:
        script = []
        if library.exports:
            (directory / "exports.map").write_text(
                f"{{ global: {'; '.join(library.exports)}; local: *; }};\n")
            script = ["-Wl,--undefined-version,--version-script=exports.map"]
        # The last of these and -no-pie decides.
        links.append(link(shared, [_RELRO, f"-Wl,-soname,{LIBRARY}", *script], *recipe.libraries,
                          "-shared", "-o", LIBRARY))
    links.append(link([unit for unit in recipe.units if unit not in shared],
                      ["-pie", _RELRO] if is_shipped else [],
                      *([LIBRARY, "-Wl,-rpath,$ORIGIN"] if library else []), *recipe.libraries,
                      "-o", EXECUTABLE))
    return [compile_unit(unit) for unit in recipe.units], links
