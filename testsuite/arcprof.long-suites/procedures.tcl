# Real projects' own test suites, on our optimised builds.

set command_timeout 7200

proc project-flags {mode} {
    return "export C=\"[flags $mode db --cflags]\" L=\"[flags $mode db --ldflags]\""
}

# FAILED are the tests that our build failed, of TOTAL.  The command PLAIN, given those, returns the
# ones that a plain build fails too.  Those named "case:..." are parts of others, and are not counted.
proc judge-suite {total failed plain} {
    global scenario_name
    set excused [expr {[llength $failed] ? [{*}$plain $failed] : {}}]
    set ours [lmap test $failed {expr {$test in $excused ? [continue] : $test}}]
    set count [llength [lsearch -all -not $failed case:*]]
    check "most tests passed" [expr {$count < $total / 4}] "$failed, of $total"
    check-equal "the tests that only our build fails" $ours ""
    clone_output "FIGURES: $scenario_name: $total tests, $count failed; a plain build fails $excused"
}
