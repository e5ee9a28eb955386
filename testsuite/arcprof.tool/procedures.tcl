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
