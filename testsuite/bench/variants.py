"""The ways of building a program that the benchmark compares."""

import enum
from dataclasses import dataclass, replace

from commands import BenchError


class Tool(enum.Enum):
    GCC = enum.auto()
    CLANG = enum.auto()
    BOLT = enum.auto()
    ARCPROF = enum.auto()


class Sampler(enum.Enum):
    PERF = enum.auto()  # arcprof sample, through perf_event_open
    TIMER = enum.auto()  # the same, with no bursts
    PTRACE = enum.auto()
    STACKS = enum.auto()  # branch stacks from QEMU, through arcprof import


@dataclass(frozen=True)
class Variant:
    name: str
    summary: str
    tool: Tool
    flags: tuple[str, ...] = ()
    trainer: "Variant | None" = None  # the instrumented build whose profile this one uses
    refines: bool = False  # it uses its trainer's profile, and counts a refining round
    rewrites: "Variant | None" = None  # the build that a post-link tool starts from
    relinks: "Variant | None" = None  # the build whose objects lld links again
    order: str | None = None  # for that link: an algorithm of `arcprof order`, or BOLT_ORDER
    is_static: bool = False  # one executable, whatever the other variants are
    needs_library: bool = False  # it is left out for a program that has no shared library
    sampler: Sampler | None = None  # how a trainer that is not instrumented gets its profile

    @property
    def needs_training(self) -> bool:
        return self.trainer is not None or self.rewrites is not None or self.relinks is not None

    def tools(self) -> set[Tool]:
        """Return every tool that it takes to get this build."""
        earlier = [step for step in (self.trainer, self.rewrites, self.relinks)
                   if step is not None]
        return {self.tool}.union(*(step.tools() for step in earlier))


PLUGIN_ARGUMENT = "-fplugin-arg-arcprof-"

# In an optimised variant's name, these plugin arguments belong to its training build.
TRAINING_ARGUMENTS = ("counters", "exclude", "include", "mode", "values")

_LTO = ("-flto",)

O2 = Variant("O2", "GCC -O2", Tool.GCC)
CLANG_O2 = Variant("clang-O2", "Clang -O2", Tool.CLANG)
_GCC = Variant("gcc-instrumented", "GCC -fprofile-generate", Tool.GCC, ("-fprofile-generate",))
_CLANG = Variant("clang-instrumented", "Clang -fprofile-generate", Tool.CLANG,
                 ("-fprofile-generate",))
_ARCPROF = Variant("arcprof-instrumented", "arcprof generate=", Tool.ARCPROF)
_BOLT_INPUT = Variant("gcc-pgo-lto-relocs", "GCC PGO and LTO, linked as BOLT needs", Tool.GCC,
                      (*_LTO, "-fno-reorder-blocks-and-partition", "-no-pie", "-Wl,-q"), _GCC)
_BOLT = Variant("bolt-instrumented", "GCC PGO and LTO, instrumented by BOLT", Tool.BOLT,
                rewrites=_BOLT_INPUT)

_GCC_PGO = Variant("gcc-pgo", "GCC PGO", Tool.GCC, (), _GCC)
_USE = Variant("arcprof", "arcprof use=", Tool.ARCPROF, (), _ARCPROF)
_USE_LTO = Variant("arcprof-lto", "arcprof use= and LTO", Tool.ARCPROF, _LTO, _ARCPROF)

BOLT_ORDER = "bolt"
_UNSORTED = "-Wl,--no-call-graph-profile-sort"
# BOLT cannot instrument a function that is split.
_UNSPLIT = Variant("arcprof-relocs", "", Tool.ARCPROF,
                   ("-fno-reorder-blocks-and-partition", "-no-pie", "-Wl,-q"), _ARCPROF)
_UNSPLIT_COUNTED = Variant("order-instrumented", "", Tool.BOLT, rewrites=_UNSPLIT)
_ORDERS = [
    Variant("order-none", "arcprof's objects in the order given, linked by lld", Tool.ARCPROF,
            (_UNSORTED,), relinks=_USE),
    Variant("order-lld", "the same, clustered by lld", Tool.ARCPROF, relinks=_USE),
    *(Variant(f"order-{name}", f"the same, by arcprof order --algorithm {name}", Tool.ARCPROF,
              (_UNSORTED,), relinks=_USE, order=name) for name in ("c3", "ph", "cdsort")),
    Variant("order-bolt", "the same, in the order that BOLT finds", Tool.ARCPROF, (_UNSORTED,),
            _UNSPLIT_COUNTED, relinks=_USE, rewrites=_UNSPLIT, order=BOLT_ORDER),
    Variant("order-unsliced", "arcprof's code, split in two and ordered by BOLT", Tool.BOLT, (),
            _UNSPLIT_COUNTED, rewrites=_UNSPLIT),
    Variant("order-sliced", "the same, with hot functions sliced by where their calls go",
            Tool.BOLT, ("-split-strategy=cdsplit",), _UNSPLIT_COUNTED, rewrites=_UNSPLIT),
]


def _static(variant: Variant) -> Variant:
    return replace(variant, name=f"{variant.name}-static", is_static=True,
                   summary=f"{variant.summary}, as one executable with no hardening",
                   trainer=variant.trainer and _static(variant.trainer))


def _unsafely_bound(variant: Variant, name: str, *flags: str) -> Variant:
    """These flags change what a library means.  One changes its graphs, so training has it."""
    assert variant.trainer
    first = "-fno-semantic-interposition"
    trainer = replace(variant.trainer, flags=(*variant.trainer.flags, first))
    return replace(variant, name=f"{variant.name}-{name}", flags=(*variant.flags, first, *flags),
                   summary=f"{variant.summary}, with {' '.join([first, *flags])}", trainer=trainer,
                   needs_library=True)


def _refined(name: str, summary: str, flags: tuple[str, ...]) -> Variant:
    refining = Variant(f"{name}-refining", "", Tool.ARCPROF, flags, _ARCPROF, refines=True)
    return Variant(f"{name}-refined", summary, Tool.ARCPROF, flags, refining)


BLOCK_TABLE = f"{PLUGIN_ARGUMENT}block-table"
TABLE = Variant("arcprof-table", "GCC -O2 with arcprof's block table", Tool.ARCPROF, (BLOCK_TABLE,))


def _sampled(name: str, how: str, sampler: Sampler) -> list[Variant]:
    """Each round samples the build of the one before."""
    builds = [TABLE]
    for suffix in ("", "-2", "-3", "-4", "-5"):
        builds.append(Variant(name + suffix, f"arcprof from {how} of {builds[-1].name}",
                              Tool.ARCPROF, (BLOCK_TABLE,), replace(builds[-1], sampler=sampler)))
    return builds[1:]


_USUAL = [
    O2,
    Variant("O2-again", "GCC -O2 built a second time: the noise control", Tool.GCC),
    Variant("gcc-pgo-novalues", "GCC PGO without value profiles", Tool.GCC,
            ("-fno-profile-values", "-fno-vpt"), _GCC),
    _GCC_PGO,
    _unsafely_bound(_GCC_PGO, "uninterposed"),
    Variant("gcc-pgo-lto", "GCC PGO and LTO", Tool.GCC, _LTO, _GCC),
    Variant("clang-pgo-thinlto", "Clang PGO and ThinLTO", Tool.CLANG, ("-flto=thin",), _CLANG),
    Variant("gcc-pgo-lto-bolt", "GCC PGO and LTO, then BOLT", Tool.BOLT, (), _BOLT,
            rewrites=_BOLT_INPUT),
    _USE,
    _USE_LTO,
    _unsafely_bound(_USE_LTO, "symbolic", "-Wl,-Bsymbolic-functions", "-fno-plt"),
    _static(_USE_LTO),
    _refined("arcprof", "arcprof after a refining round", ()),
    _refined("arcprof-lto", "arcprof and LTO after a refining round", _LTO),
    _GCC,
    Variant("gcc-arcs", "GCC -fprofile-arcs", Tool.GCC, ("-fprofile-arcs",)),
    Variant("gcc-arcs-atomic", "GCC -fprofile-arcs with atomic counters", Tool.GCC,
            ("-fprofile-arcs", "-fprofile-update=atomic")),
    _CLANG,
    _BOLT,
    _ARCPROF,
    Variant("arcprof-instrumented-novalues", "arcprof generate= with values=off", Tool.ARCPROF,
            (f"{PLUGIN_ARGUMENT}values=off",)),
]
_ON_REQUEST = [
    Variant("gcc-lto", "GCC LTO with no profile", Tool.GCC, _LTO),
    Variant("gcc-pgo-partial", "GCC PGO that keeps untrained code fast", Tool.GCC,
            ("-fprofile-partial-training",), _GCC),
    Variant("gcc-pgo-lto-tuned", "GCC PGO and LTO, with the limits on inlining raised", Tool.GCC,
            (*_LTO, *(f"--param={limit}" for limit in (
                "max-inline-insns-auto=200", "max-inline-insns-single=400",
                "inline-unit-growth=200", "large-function-growth=1000", "inline-min-speedup=5"))),
            _GCC),
    _static(O2),
    _BOLT_INPUT,
    CLANG_O2,
    Variant("clang-pgo", "Clang PGO", Tool.CLANG, (), _CLANG),
    *_ORDERS,
    TABLE,
    *_sampled("arcprof-bursts", "timer samples with bursts", Sampler.PERF),
    *_sampled("arcprof-timer", "timer samples alone", Sampler.TIMER),
    *_sampled("arcprof-ptrace", "ptrace's samples", Sampler.PTRACE),
    *_sampled("arcprof-stacks", "branch stacks", Sampler.STACKS),
]

VARIANTS = {variant.name: variant for variant in _USUAL + _ON_REQUEST}
DEFAULT = [variant.name for variant in _USUAL]
# No LTO here, so that all of a gain comes from the profile.
DEFAULT_FOR_DRIFT = ["arcprof", "gcc-pgo", "gcc-pgo-partial", "clang-pgo"]


def _with_argument(variant: Variant, argument: str) -> Variant:
    name = f"{variant.name}+{argument}"
    if variant.trainer is not None and argument.partition("=")[0] in TRAINING_ARGUMENTS:
        return replace(variant, name=name, trainer=_with_argument(variant.trainer, argument))
    if variant.trainer is not None and variant.trainer.refines:
        variant = replace(variant, trainer=_with_argument(variant.trainer, argument))
    return replace(variant, name=name, flags=(*variant.flags, PLUGIN_ARGUMENT + argument))


def parse(name: str) -> Variant:
    """Return the variant called NAME, or NAME+KEY=VALUE+... with plugin arguments added."""
    base, *arguments = name.split("+")
    if base not in VARIANTS:
        raise BenchError(f"unknown variant '{base}'; choose from {', '.join(VARIANTS)}")
    variant = VARIANTS[base]
    for argument in arguments:
        if variant.tool is not Tool.ARCPROF or variant.relinks:
            raise BenchError(f"'{name}': only arcprof's variants take plugin arguments")
        if not argument:
            raise BenchError(f"'{name}' has an empty plugin argument")
        variant = _with_argument(variant, argument)
    return variant


def parse_list(text: str) -> list[Variant]:
    """Parse names that commas separate, leaving alone the commas in disable=layout,split."""
    names: list[str] = []
    for piece in text.split(","):
        if names and "+" in names[-1] and piece.partition("+")[0] not in VARIANTS:
            names[-1] += f",{piece}"
        else:
            names.append(piece)
    return [parse(name) for name in names]
