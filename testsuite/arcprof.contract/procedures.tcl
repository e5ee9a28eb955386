# Trains on ARGUMENTS, a run with no argument, and builds "plain" and "optimised".  Both builds must
# be silent.
proc build-both {arguments} {
    must "[compiler-for $arguments] $arguments -o plain"
    build generate "$arguments -o instrumented"
    must ./instrumented
    optimise "$arguments -o optimised"
}

proc check-same-output {{arguments ""}} {
    check-equal "the result of '$arguments'" [shell "./optimised $arguments"] [shell "./plain $arguments"]
}
