# Builds with a block table, and what samples of mix.c should show.

proc build-table {arguments} {
    build block-table "-Wl,--build-id $arguments" ""
}

proc address-of {binary symbol} {
    return [must "nm $binary | awk '\$3 == \"$symbol\" { print \$1 }'"]
}

# The number of the line of FILE whose comment is "line: NAME".
proc line-of {file name} {
    return [must "grep -n 'line: $name\\>' \$SRC/$file | cut -d: -f1"]
}

proc ranges {binary filter} {
    write-file .filter $filter
    return [must "arcprof lookup --json --all $binary | jq -c -r -f .filter"]
}

# The sampler always says how many samples it took.  Returns that.
proc noisily {command} {
    set result [shell $command]
    if {[dict get $result status] != 0} {
        error "`$command` failed: $result"
    }
    return [dict get $result err]
}

proc has-perf-events {} {
    global scenario_name
    if {[dict get [shell "perf record -q -e cpu-clock:u -o probe.data true"] status] != 0} {
        unsupported "$scenario_name: this system denies perf_event_open"
        return 0
    }
    return 1
}

proc share-of-samples {name {db db}} {
    return [query ".samples as \$all | \[.functions\[\] | select(.name == \"$name\") | .samples\]
                   | add / \$all" $db]
}

proc check-mix {what {db db}} {
    check-between "$what: the samples in heavy" [share-of-samples heavy $db] 0.55 0.92
    check-between "$what: the samples in light" [share-of-samples light $db] 0.08 0.45
}

# Leaves the exact profile of mix.c in "exact".
proc count-mix {} {
    build generate {-O2 $SRC/mix.c -o counted} exact
    must "./counted 1000"
}

proc overlap {db} {
    return [must "arcprof diff --json exact $db 2>/dev/null | jq .overlap"]
}
