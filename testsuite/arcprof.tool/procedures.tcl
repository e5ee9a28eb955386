# Small profiles with known counts.

# Each of ARGS is a folder's name, and the arguments of the run of coin.c that it records.
proc train-coin {args} {
    build generate {-O2 $SRC/coin.c -o coin} unused
    foreach {db arguments} $args {
        must "ARCPROF_DB='$db' ./coin $arguments"
    }
}

proc check-same-bytes {what one other} {
    check-equal $what [dict get [shell "cmp $one $other"] out] ""
}

# Beside main, SOURCE has one function, which is left out.
proc check-skipped {source} {
    write-file program.c $source
    foreach mode {generate use} {
        set result [shell "\$CC -fno-diagnostics-show-caret [flags $mode] program.c && ./a.out"]
        check "$mode" [regexp {status 0 .*program.c:1:[\d:]* note: this function is not profiled} $result] $result
    }
    check-equal "the rest is profiled" [query {[.functions[].name]}] {["main"]}
}
