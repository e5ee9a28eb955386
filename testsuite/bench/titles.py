"""What the manual calls the programs and the variants."""

_TITLES = {
    "lua": "Lua", "sqlite": "SQLite", "ninja": "Ninja", "cpython": "CPython",
    "tommath": "LibTomMath", "jsoncpp": "JsonCpp", "vorbis": "libvorbis", "json": "JSON",
    "lame": "LAME", "postgresql": "PostgreSQL", "cc1": "`cc1`", "cblas": "GSL's BLAS",
    "modulus": "Modulus", "width": "A filter's width", "stride": "Stride",
    "untrained-vectors": "Vector loops", "untrained-divisions": "Divisions by constants",
    "untrained-calls": "Small calls", "zstd-threads": "`zstd -T2`",
    "contention": "Two threads in one function",

    "O2": "`-O2`", "O2-again": "`-O2` again", "gcc-pgo": "GCC PGO", "gcc-pgo-lto": "GCC PGO+LTO",
    "gcc-pgo-partial": "GCC PGO, `-fprofile-partial-training`",
    "gcc-pgo-lto-bolt": "GCC PGO+LTO+BOLT", "gcc-pgo-lto-tuned": "Tuned GCC PGO+LTO",
    "clang-pgo": "Clang PGO", "clang-pgo-thinlto": "Clang PGO+ThinLTO",
    "arcprof-lto": "arcprof+LTO", "arcprof-lto-refined": "arcprof+LTO, refined",
    "gcc-instrumented": "GCC `-fprofile-generate`", "gcc-arcs": "GCC `-fprofile-arcs`",
    "gcc-arcs-atomic": "GCC `-fprofile-arcs`, atomic",
    "clang-instrumented": "Clang `-fprofile-generate`",
    "arcprof-instrumented": "arcprof `generate=`",
    "arcprof-instrumented-novalues": "arcprof `generate=`, `values=off`",
    "arcprof-bursts": "The timer, with bursts", "arcprof-timer": "The timer alone",
    "arcprof-ptrace": "`ptrace`", "arcprof-stacks": "Branch stacks, from QEMU",
    "order-none": "Its objects in the order given", "order-lld": "In lld's own clusters",
    "order-c3": "By `c3`", "order-ph": "By `ph`", "order-cdsort": "By `cdsort`",
}


def title(name: str) -> str:
    base, *arguments = name.split("+")
    return ", ".join([_TITLES.get(base, base), *(f"`{argument}`" for argument in arguments)])
