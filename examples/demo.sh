#!/bin/bash
# Train, rebuild and time a real program: Debian's Lua 5.4.
#
#   demo.sh GCC TOOL DIR
#
# TOOL is the arcprof command.  The sources, the builds and the profile are left in DIR.
# shellcheck disable=SC2016 # Commands are quoted so that they are shown as a user would type them.
set -euo pipefail

# Odd, so that the median is one of the rounds.
readonly rounds=21
# Makes bash's "time" print a decimal point.
export LC_ALL=C
unset ARCPROF_DB LUA_INIT LUA_INIT_5_4

die() {
  echo "demo: $*" >&2
  exit 1
}

arcprof() {
  "$tool" "$@"
}

step() {
  printf '\n[%d/6] %s\n' $((++steps)) "$1"
}

run() {
  echo "\$ $1"
  eval "$1" || die "that command failed, in $PWD"
}

copy_sources() {
  local sources
  sources=$("$testsuite/fetch-source.sh" lua5.4)
  mkdir -p "$1"
  cd "$1"
  rm -rf src lua.profdb
  mkdir src
  cp "$sources"/src/*.[ch] src
  # The bytecode compiler has a main of its own.
  rm src/luac.c
  # Debian's luaconf.h wants this header, only for the module search path.
  echo '#define DEB_HOST_MULTIARCH "none"' >src/lua5.4-deb-multiarch.h
  cp "$testsuite"/bench/workloads/lua/{train,measure}.lua .
  echo "The sources and two scripts are in $PWD"
}

# build PROGRAM [MODE]
build() {
  local compiler flags=
  compiler=$(printf %q "$gcc")
  if [ $# -eq 2 ]; then
    flags="arcprof flags $2 lua.profdb"
    [ "$gcc" = gcc ] || flags+=" --cc $compiler"
    # Inside the compiler's command line its failure would pass for a plain build.
    eval "$flags" >/dev/null || die "'$flags' failed"
  fi
  run "$compiler -O2 -DLUA_USE_POSIX src/*.c -lm -o $1${flags:+ \$($flags)}"
}

# Prints the milliseconds of processor time that PROGRAM takes on measure.lua.
measure() {
  local TIMEFORMAT='%3U %3S' times user system
  times=$({ time "./$1" measure.lua >output 2>&1; } 2>&1) || die "$1 failed: see $PWD/output"
  cmp -s expected output || die "$1 printed $PWD/output, which differs from $PWD/expected"
  read -r user system <<<"${times//./}"
  echo $((10#$user + 10#$system))
}

# The two builds take turns to go first, so that a machine whose speed drifts favours neither.
time_rounds() {
  local round plain optimised
  ./lua-plain measure.lua >expected
  for ((round = 1; round <= rounds; round++)); do
    if ((round % 2)); then
      plain=$(measure lua-plain)
      optimised=$(measure lua-optimised)
    else
      optimised=$(measure lua-optimised)
      plain=$(measure lua-plain)
    fi
    printf 'round %2d of %d: plain %4d ms, optimised %4d ms\n' \
      "$round" "$rounds" "$plain" "$optimised"
    echo "$plain $optimised" >&3
  done 3>rounds
}

# The median of an awk expression over the rounds.
median() {
  awk "{ print $1 }" rounds | sort -g | sed -n "$(((rounds + 1) / 2))p"
}

report() {
  echo
  echo "Every run printed the same output.  Medians of processor time:"
  printf '  plain -O2      %4d ms\n' "$(median '$1')"
  printf '  with arcprof   %4d ms\n' "$(median '$2')"
  printf '  change         %+.1f%% (round by round; faster in %d of %d)\n' \
    "$(median '100 * ($2 / $1 - 1)')" "$(awk '$2 < $1' rounds | wc -l)" "$rounds"
}

if [ $# -ne 3 ]; then
  echo "usage: demo.sh GCC TOOL DIR" >&2
  exit 2
fi
gcc=$1
tool=$(command -v "$2") || die "cannot run $2; 'make' builds it"
command -v "$gcc" >/dev/null || die "cannot run $gcc"
# The work is done in DIR.
tool=$(realpath "$tool")
[[ $gcc != */* ]] || gcc=$(realpath --no-symlinks "$gcc")
testsuite=$(realpath "$(dirname "$0")/../testsuite")
steps=0

step "Fetch Lua 5.4"
copy_sources "$3"
step "Build it as usual"
build lua-plain
step "Build it with counters"
build lua-training generate
step "Train it"
run './lua-training train.lua >/dev/null'
run 'arcprof show lua.profdb | sed -n 1,12p'
step "Build it with the profile"
build lua-optimised use
run 'arcprof check --min 99 lua.profdb lua-optimised'
step "Time both builds on measure.lua, which training did not run"
time_rounds
report
