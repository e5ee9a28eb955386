# Builds plain/libl.so and optimised/libl.so, and main.c for either.
proc build-library {compiler arguments {link ""}} {
    must "mkdir plain trained optimised; $compiler $arguments $link -o plain/libl.so"
    link-program main {$SRC/main.c}
    build generate "$arguments -o trained/libl.so"
    must "LD_LIBRARY_PATH=trained ./main 300000"
    optimise "$arguments $link -o optimised/libl.so"
}

set first_unit {-O2 -fPIC -shared $SRC/library.c -Wl,-z,lazy,--version-script=versions}

# The same, of library.c and other.c.
proc build-libraries {options {link ""}} {
    write-file versions "OLD { global: versioned; }; NEW { global: *; } OLD;"
    build-library {$CC} "$::first_unit \$SRC/other.c $options" $link
}

# Makes both anew, from library.c and REST.
proc link-again {rest} {
    must "\$CC $::first_unit $rest -o plain/libl.so"
    optimise "$::first_unit $rest -o optimised/libl.so"
}

proc link-program {name arguments} {
    must "\$CC -O2 -I\$SRC $arguments -Lplain -ll -Wl,-z,lazy,--allow-shlib-undefined -o $name"
}

proc link-library {name text {options ""}} {
    write-file $name.c "#define _GNU_SOURCE\n#include <dlfcn.h>\n#include <stdio.h>\n$text"
    must "\$CC -O2 -fPIC -shared $name.c $options -o $name.so"
}

proc output-with {build command} {
    return [must "export LD_LIBRARY_PATH=$build:.; $command"]
}

# COMMAND prints the same with either build.  Unless IS_USUAL, that differs from what the library
# prints by itself, so a call that ignored the dynamic linker would show.
proc check-as-plain {what command {is_usual 0}} {
    set wanted [output-with plain $command]
    check-equal $what [output-with optimised $command] $wanted
    check-equal "$what, at -O2" [string equal $wanted [output-with plain ./main]] $is_usual
}

proc instructions {build command} {
    output-with $build "valgrind -q --tool=cachegrind --cache-sim=no --log-file=log --cachegrind-out-file=counted $command"
    return [must {sed -n 's/^summary: //p' counted}]
}
