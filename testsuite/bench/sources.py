"""What a build is made from: a release of a program, its files and their flags.

A program's own build system runs once, and only to generate sources.  After that every variant
compiles the same list of files, so that two variants differ by nothing but their flags.
"""

import functools
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import cache
from commands import BenchError, progress, run

WORKLOADS = Path(__file__).resolve().parent / "workloads"

# Every build sees its sources under this name.  GCC and Clang put the path of a source into the
# identity of its static functions, so it must not vary between builds, or between releases.
TREE = "tree"


@dataclass(frozen=True)
class Library:
    """The part of a program that is shipped as a shared library."""

    units: list[str]
    hot_export: str  # a function that the library itself calls often
    cflags: list[str] = field(default_factory=list)
    exports: list[str] = field(default_factory=list)  # patterns, if a version script hides the rest


@dataclass(frozen=True)
class Recipe:
    tree: Path
    version: str
    units: list[str]  # relative to the tree
    cflags: list[str]
    libraries: list[str]
    is_cxx: bool = False
    shared: Library | None = None  # its units are among the others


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


def prepare(source: Source, generate: Callable[[Path], None] | None = None,
            additions: str = "") -> tuple[Path, str]:
    """Return a private copy of a package with its generated files, and its Debian version.

    `additions` is a digest of any files that `generate` brings from elsewhere.
    """
    pristine = fetch(source)
    version = run(["dpkg-parsechangelog", "--show-field", "Version"], pristine).strip()
    version = f"{version} {additions}".strip()

    def fill(tree: Path) -> None:
        progress(f"{source.name}: preparing the sources of {version}")
        shutil.copytree(pristine, tree, symlinks=True, dirs_exist_ok=True)
        if generate is not None:
            generate(tree)

    return cache.entry(f"{source.name}/sources", [version], fill), version


def matching(tree: Path, *patterns: str) -> list[str]:
    return sorted(str(path.relative_to(tree)) for glob in patterns for path in tree.glob(glob))
