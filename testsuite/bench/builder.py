"""Building a variant of a program, with whatever training it needs, through the cache."""

import json
import shutil
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import cache
import linkage
import sampling
from commands import BenchError, Command, child_seconds, progress, run
from linkage import EXECUTABLE, Linkage, modules_of, object_of
from programs import Program
from sources import TREE, Recipe, Source, recipe_of
from runner import Runner
from toolchains import COUNTS, Flags, Profile, Toolchains
from variants import BLOCK_TABLE, BOLT_ORDER, Tool, Variant

_LOG = "build.log"
_FACTS = "facts.json"


@dataclass(frozen=True)
class Build:
    executable: Path
    compile_seconds: float  # CPU time of the last build, without training and what preceded it
    text_bytes: int
    profile: Profile | None


def section_sizes(module: Path) -> dict[str, int]:
    rows = [line.split() for line in run(["size", "-A", "-d", module]).splitlines()]
    return {row[0]: int(row[1]) for row in rows if len(row) == 3 and row[1].isdecimal()}


def text_bytes(modules: list[Path]) -> int:
    """Sum the code sections; BOLT's output has several, and keeps the original as one of them."""
    return sum(size for module in modules
               for name, size in section_sizes(module).items() if ".text" in name)


def _trainer_of(program: Program, variant: Variant) -> Variant | None:
    trainer = variant.trainer
    needs_lto = program.gcc_trains_with_lto and "-flto" in variant.flags
    if trainer and trainer.tool is Tool.GCC and needs_lto:
        return replace(trainer, flags=(*trainer.flags, "-flto"))
    return trainer


class Builder:
    def __init__(self, toolchains: Toolchains, variants: Iterable[Variant], jobs: int,
                 usual_linkage: Linkage) -> None:
        """Find every tool now, so that a missing one is reported before hours of building."""
        self.toolchains = toolchains
        self._jobs = jobs
        self._linkage = usual_linkage
        self._identities = {tool: toolchains.identity(tool)
                            for variant in variants for tool in variant.tools()}

    def _linkage_of(self, variant: Variant) -> Linkage:
        return Linkage.STATIC if variant.is_static else self._linkage

    def build(self, program: Program, variant: Variant, trained_on: Source | None = None) -> Build:
        """Build a variant.  `trained_on` takes the profile from another release."""
        recipe = recipe_of(program.source)
        profile = None
        if trainer := _trainer_of(program, variant):
            counts = self._train(program.at(trained_on or program.source), trainer)
            profile = Profile(counts, is_stale=trained_on is not None)
        original = self.build(program, variant.rewrites) if variant.rewrites else None
        objects = self.build(program, variant.relinks) if variant.relinks else None
        label = variant.name + (f" trained on {trained_on.name}" if trained_on else "")

        def fill(directory: Path) -> None:
            progress(f"{program.source.name}: building {label}")
            if objects is not None:
                order = self._order(directory, variant, objects, original, profile)
                seconds = objects.compile_seconds + self._relink(directory, recipe, variant,
                                                                 objects, order)
            elif original is None:
                seconds = self._compile(directory, recipe, variant, profile)
            else:
                seconds = original.compile_seconds + self._rewrite(directory, program, variant,
                                                                   original, profile)
            if self.toolchains.identity(variant.tool) != self._identities[variant.tool]:
                raise BenchError(f"{variant.tool.name} changed during the benchmark; run it again")
            (directory / _FACTS).write_text(json.dumps({"compile_seconds": seconds}))

        directory = cache.entry(
            f"{program.source.name}/{variant.name.partition('+')[0]}",
            [self._identities[variant.tool], variant.flags, recipe.version, recipe.units,
             recipe.cflags, recipe.libraries, recipe.shared, self._linkage_of(variant).name,
             profile and profile.counts.parent.name,
             original and original.executable.parent.name,
             *([objects.executable.parent.name, variant.order] if objects else [])], fill)
        executable = directory / EXECUTABLE
        seconds = json.loads((directory / _FACTS).read_text())["compile_seconds"]
        return Build(executable, seconds, text_bytes(modules_of(executable)), profile)

    def _train(self, program: Program, trainer: Variant) -> Path:
        build = self.build(program, trainer)
        executable = build.executable

        def fill(directory: Path) -> None:
            progress(f"{program.source.name}: training {trainer.name}")
            runner = Runner(program, executable, directory)
            if trainer.sampler:
                sampling.train(self.toolchains.arcprof, runner, program.train, trainer.sampler)
            else:
                runner.run(program.train)
            if trainer.refines and build.profile:
                self.toolchains.arcprof.keep_first_round(build.profile, directory / COUNTS)

        key = [executable.parent.name, program.train, program.inputs().name,
               *([trainer.sampler.name] if trainer.sampler else [])]
        return cache.entry(f"{program.source.name}/training", key, fill) / COUNTS

    def _flags(self, directory: Path, variant: Variant, profile: Profile | None) -> Flags:
        if variant.refines and profile:
            return self.toolchains.arcprof.refining_flags(profile)
        if BLOCK_TABLE in variant.flags and not profile:
            return self.toolchains.arcprof.table_flags()
        return self.toolchains.compilers[variant.tool].flags(directory, profile)

    def _commands(self, directory: Path, recipe: Recipe, variant: Variant,
                  profile: Profile | None) -> tuple[list[Command], list[Command]]:
        (directory / TREE).symlink_to(recipe.tree)
        driver = self.toolchains.compilers[variant.tool].driver(recipe.is_cxx)
        flags = self._flags(directory, variant, profile)
        # GCC rejects an argument for a plugin that is not loaded, and the link may load none.
        link_flags = [flag for flag in variant.flags if not flag.startswith("-fplugin-arg-")
                      or any(word.startswith("-fplugin=") for word in flags.link)]
        return linkage.commands(directory, recipe, self._linkage_of(variant),
                                [driver, "-O2", *recipe.cflags, *flags.compile, *variant.flags],
                                [driver, "-O2", *flags.link, *link_flags])

    def commands(self, directory: Path, program: Program, variant: Variant) -> list[Command]:
        """Train if need be; return each unit's command and the links', to run in `directory`."""
        trainer = _trainer_of(program, variant)
        profile = Profile(self._train(program, trainer), is_stale=False) if trainer else None
        compiles, links = self._commands(directory, recipe_of(program.source), variant, profile)
        return compiles + links

    def _compile(self, directory: Path, recipe: Recipe, variant: Variant,
                 profile: Profile | None) -> float:
        compiles, links = self._commands(directory, recipe, variant, profile)
        start = child_seconds()
        with ThreadPoolExecutor(self._jobs) as pool:
            list(pool.map(lambda command: run(command, directory, directory / _LOG), compiles))
        for link in links:
            run(link, directory, directory / _LOG)
        return child_seconds() - start

    def _rewrite(self, directory: Path, program: Program, variant: Variant, original: Build,
                 profile: Profile | None) -> float:
        *others, module = modules_of(original.executable)
        for other in others:
            shutil.copy(other, directory)
        command = self.toolchains.bolt.command(directory, module, profile)
        if others:
            command += [f"-skip-funcs={pattern}" for pattern in program.bolt_skips]
        start = child_seconds()
        run([*command, *variant.flags, "-o", module.name], directory, directory / _LOG)
        return child_seconds() - start

    def _order(self, directory: Path, variant: Variant, objects: Build, original: Build | None,
               profile: Profile | None) -> list[str]:
        if variant.order == BOLT_ORDER and original and profile:
            names = self.toolchains.bolt.order(directory, original.executable, profile)
            return [name for name in names if ".cold" not in name]
        if variant.order and objects.profile:
            # A clone goes with the function that it was made from, as under use=.
            clones: dict[str, list[str]] = {}
            for name in run(["nm", "--just-symbols", objects.executable]).split():
                if ".cold" not in name:
                    clones.setdefault(name.partition(".")[0], []).append(name)
            return [clone for name in self.toolchains.arcprof.order(objects.profile, variant.order)
                    for clone in clones.get(name, [])]
        return []

    def _relink(self, directory: Path, recipe: Recipe, variant: Variant, objects: Build,
                order: list[str]) -> float:
        (directory / TREE).symlink_to(recipe.tree)
        (directory / "order.txt").write_text("\n".join(order))
        ordering = (["-Wl,--symbol-ordering-file=order.txt,--no-warn-symbol-ordering"] if order
                    else [])
        start = child_seconds()
        run([self.toolchains.arcprof.driver(recipe.is_cxx), "-fuse-ld=lld", *variant.flags,
             *ordering, *(objects.executable.with_name(str(object_of(unit)))
                          for unit in recipe.units),
             *recipe.libraries, "-o", EXECUTABLE], directory, directory / _LOG)
        return child_seconds() - start
