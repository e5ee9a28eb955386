# tally.c, trained in a folder whose name is awkward for every format.

set awkward "src <&\"\\\xe9"

proc train-tally {{options -O2}} {
    global awkward
    write-file .folder $awkward
    must "folder=\$(cat .folder) && mkdir \"\$folder\" out && cp \$SRC/tally.\[ch\] \"\$folder\" &&
          ln -s \"\$folder\" src && sed -i 's/careless/\\xff&/; s/line: test/& \\xff/' src/tally.c && cd out &&
          \$CC $options \"../\$folder/tally.c\" -o app [flags generate ../db] && ./app >/dev/null"
}

proc line-of {name {file src/tally.c}} {
    return [must "grep -an 'line: $name\\>' $file | cut -d: -f1"]
}
