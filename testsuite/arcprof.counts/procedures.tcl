# Checks that only this suite needs.

# The entry counts of the records whose demangled names match PATTERN, least first.
proc entry-counts-matching {pattern} {
    set quoted [string map {\\ \\\\} $pattern]
    return [join [query "\[.functions\[\] | select(.demangled | test(\"$quoted\")) | .entry\]
                         | sort\[\]"]]
}

# The counts of the function's arcs, least first.
proc arc-counts {name} {
    return [join [query "\[.functions\[\] | select(.name == \"$name\") | .arcs\[\].count\] | sort\[\]"]]
}

proc recorded-functions {} {
    return [join [query {[.functions[].name] | sort[]}]]
}

proc part {name} {
    global env
    return $env(SRC)/parts/$name
}

# The counts of one run of parts/client.c with parts/library.c.
proc check-client-counts {} {
    check-marked-counts [part client.c]
    check-marked-counts [part library.c]
    check-entry helper {100 200}
    check-entry main 1
}

# Evaluates BUILD with $mode set to generate, runs ./app and evaluates CHECKS; then builds again for
# use, and checks that ./app works and that all of the profile reached BINARIES.
proc train-and-use {build checks {binaries app}} {
    upvar 1 mode mode
    set mode generate
    uplevel 1 $build
    must ./app
    uplevel 1 $checks
    set mode use
    uplevel 1 $build
    must ./app
    check-all-applied $binaries
}

# Whether the compiler alone can link a program with OPTIONS; if not, says so.
proc can-link {options} {
    global scenario_name
    set result [shell "echo 'int main(void) { return 0; }' | \$CC $options -x c - -o probe"]
    if {[dict get $result status] != 0} {
        unsupported "$scenario_name: this toolchain cannot link with $options"
    }
    return [expr {[dict get $result status] == 0}]
}
