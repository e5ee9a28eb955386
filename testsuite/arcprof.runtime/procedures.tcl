# What the runtime's scenarios share.  A program holds several cases, and its first argument picks
# one.  Each does a known number of steps (work.h).

# ARGUMENTS start with the name of one of the suite's files.
proc instrument {arguments {db db}} {
    build generate "-pthread -D_GNU_SOURCE \$SRC/$arguments" $db
}

proc build-plain {arguments} {
    must "\$CC -O2 -pthread -D_GNU_SOURCE \$SRC/$arguments"
}

# The optimised build is silent, and uses all of the profile together with the OTHER binaries.
proc rebuild {arguments {db db} {others ""}} {
    build use "-pthread -D_GNU_SOURCE \$SRC/$arguments -o optimised" $db
    check-all-applied "optimised $others" $db
}

# The entries of FUNCTION, and its two distinct block counts, are those of STEPS steps.
proc check-steps {steps {function step} {db db}} {
    check-equal "$function counted $steps steps" \
        [query ".functions\[\] | select(.name == \"$function\" or .demangled == \"${function}(int)\")
                | \[.entry\] + (\[.blocks\[\].count\] | unique) | join(\" \")" $db] \
        "$steps [lsort -integer -unique [list [expr {$steps / 4}] $steps]]"
}

proc check-ends {command status} {
    set result [shell "exec $command"]
    check "ends with status $status, in silence" \
        [expr {[dict get $result status] == $status && [dict get $result err] eq ""}] $result
}

# COMMAND succeeds, with one line on standard error, which matches PATTERN.
proc check-says-once {command pattern} {
    set result [shell $command]
    dict with result {
        check "survives, and says once: $pattern" \
            [expr {$status == 0 && [llength [split $err \n]] == 1 && [regexp $pattern $err]}] $result
    }
}

proc check-short {{db db}} {
    check-match "the database records it" [must "arcprof show $db"] {counts may be short}
}

# The whole course of an ordinary case.
proc train-case {arguments case steps {status 0}} {
    instrument "$arguments -o program"
    check-ends "./program $case" $status
    check-steps $steps
    rebuild $arguments
}

proc arenas {{db db}} {
    return [llength [glob -nocomplain $db/*.raw]]
}

# In bytes, without the holes.
proc disk-use {{db db}} {
    return [lindex [must "du -cB1 $db/*.raw | tail -n 1"] 0]
}

# A prefix that runs a command as root, in new namespaces of the kinds that unshare's OPTIONS name.
proc in-namespace {options} {
    return "unshare [expr {[must {id -u}] == 0 ? "" : "--map-root-user"}] $options"
}

# A prefix that makes a command obey permission bits, which root's do not.
proc unprivileged {} {
    return [expr {[must {id -u}] == 0 ? "setpriv --bounding-set=-dac_override" : ""}]
}

# Starts COMMAND, which runs server.c, and returns once it is ready.  The server ends by itself when
# its input does.
proc start-server {{command ./server}} {
    global command_timeout
    set channel [open [list |timeout $command_timeout sh -c "exec $command" 2>@1] r+]
    fconfigure $channel -buffering line
    tell-server $channel work 0
    return $channel
}

# Returns the server's process number, once it has done the request.
proc tell-server {channel args} {
    puts $channel $args
    if {![regexp {^done (\d+)$} [set answer [gets $channel]] -> process]} {
        error "the server answered '$answer' to '$args'"
    }
    return $process
}

# The end of the server's output says that it is gone; its locks went before its descriptors.
proc kill-server {channel} {
    must "kill -KILL [tell-server $channel work 0]"
    read $channel
    catch {close $channel}
}
