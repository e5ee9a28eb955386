load("@arcprof//:defs.bzl", "arcprof_optimize")

arcprof_optimize(
    cc_library,
    name = "words",
    srcs = ["main.c", "table.c", "table.h"],
    profile = "topwords.profdb",
)

cc_binary(
    name = "topwords",
    deps = [":words"],
)
