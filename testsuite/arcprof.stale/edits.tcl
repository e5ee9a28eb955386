# Train a program once, then edit copies of it and see what the compiler says.

# Trains the sources in FOLDER of the suite.  The scenarios that follow start from them.
proc train-base {folder {options -O2}} {
    global base srcdir subdir env
    set base [file normalize base-$folder[join $options ""]]
    if {![file exists $base]} {
        file copy $srcdir/$subdir/$folder $base
        must "cd $base && [compile-command generate $options $base] && ./app"
    }
}

proc compile-command {mode options {folder .}} {
    global base
    set sources [lsort [glob -tails -directory $folder *.{c,cc}]]
    set compiler [expr {[string match *.cc $sources] ? {$CXX} : {$CC}}]
    return "$compiler -fchecking [flags $mode $base.db] $options $sources -o app"
}

# Replaces OLD, which must be in FILE exactly once.  Any white space matches any other.
proc replace {file old new} {
    set pattern [regsub -all {\s+} [regsub -all {[^\w\s]} [string trim $old] {\\&}] {\\s+}]
    set text [read-file $file]
    set places [regexp -all -inline -indices -- $pattern $text]
    if {[llength $places] != 1} {
        error "'$old' is in $file [llength $places] times"
    }
    write-file $file [string replace $text {*}[lindex $places 0] $new]
}

proc append-to {file text} {
    write-file $file "[read-file $file]\n$text\n"
}

# Removes the definition that starts with the line HEAD, and returns it.
proc cut {file head} {
    set text [read-file $file]
    set first [string first $head $text]
    if {$first < 0} {
        error "'$head' is not in $file"
    }
    set last [expr {[string first "\n\}\n" $text $first] + 2}]
    write-file $file [string replace $text $first $last]
    return [string range $text $first $last]
}

# Renames the identifier OLD in every source file.
proc rename-all {old new} {
    set count 0
    foreach file [glob *.{c,cc,h}] {
        incr count [regsub -all "\\m$old\\M" [read-file $file] $new text]
        write-file $file $text
    }
    if {$count == 0} {
        error "there is no '$old'"
    }
}

# Copies the base program here, and runs the script EDITS on it.
proc edited-copy {edits} {
    global base
    file copy {*}[glob $base/*.{c,cc,h}] .
    uplevel #0 $edits
}

# Builds with the profile, and returns what the compiler said.
proc rebuild {{options -O2}} {
    set result [shell [compile-command use $options]]
    if {[dict get $result status] != 0} {
        error "the build failed: [dict get $result err]"
    }
    return [dict get $result err]
}

# The functions that the warnings in MESSAGES name, each once.
proc named-functions {messages} {
    set names {}
    foreach line [regexp -all -inline -line {^.*warning: .*$} $messages] {
        if {![regexp {profile for hot function '(.*)' is out of date} $line -> name]} {
            error "unexpected: $line"
        }
        lappend names $name
    }
    return [lsort -unique $names]
}

# The share of the profile that "arcprof check" puts under KEY.
proc share {key} {
    global base
    return [must "arcprof check --json $base.db app | jq .$key"]
}

# After EDITS the compiler is silent, and all the weight is applied: as PART says, which is "exact",
# or "applied" where early inlining may give a caller another graph.
proc harmless {name edits {options -O2} {part exact}} {
    scenario $name {
        edited-copy $edits
        check-equal "no warning" [rebuild $options] ""
        check-between "all the weight is $part" [share $part] 0.999999 1.000001
    }
}

# After EDITS the warnings name FUNCTIONS and no others.
proc noticed {name functions edits {options -O2}} {
    scenario $name {
        edited-copy $edits
        check-equal "functions named" [named-functions [rebuild $options]] [lsort $functions]
    }
}
