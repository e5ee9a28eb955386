#!/bin/sh
# Run the test suites, several at a time, and add up their results.
#
#   run.sh [--long] GCC BUILD [SUITE...]
#
# A suite is "unit", or the DejaGnu scripts in testsuite/arcprof.SUITE.  Those whose names start with
# "long" run only under --long.  Each leaves its log and its scratch files in BUILD/check/SUITE.
set -eu

source_dir=$(cd "$(dirname "$0")" && pwd)

run_unit_tests() {
  for source in "$source_dir"/unit/*.c; do
    name=$(basename "$source" .c)
    (cd "$source_dir/.." && "$ARCPROF_BUILD/obj/testsuite/unit/$name") ||
      echo "FAIL: unit/$name: exit status $?"
  done
}

run_suite() {
  work=$ARCPROF_BUILD/check/$1
  rm -rf "$work"
  mkdir -p "$work"
  cd "$work"
  if [ "$1" = unit ]; then
    run_unit_tests >arcprof.sum 2>&1
  else
    # shellcheck disable=SC2086 # RUNTESTFLAGS is several words.
    runtest --tool arcprof --srcdir "$source_dir" --directory "arcprof.$1" \
      ${RUNTESTFLAGS-} >output 2>&1 || true
    grep -q '=== arcprof Summary' arcprof.sum || echo "ERROR: $1 did not finish" >>arcprof.sum
  fi
  grep -E "$failures|^UNSUPPORTED|^FIGURES" arcprof.sum || true
  echo "$1: $(grep -c '^PASS' arcprof.sum) passed"
}

list_suites() {
  for folder in "$source_dir"/arcprof.*/; do
    basename "$folder" | cut -d . -f 2-
  done
}

failures='^(FAIL|ERROR|UNRESOLVED|XPASS)'
case $1 in
  --one)
    run_suite "$2"
    exit
    ;;
  --long)
    suites=$(list_suites | grep '^long')
    shift
    ;;
  *) suites="$(list_suites | grep -v '^long') unit" ;;
esac
ARCPROF_GCC=$1
ARCPROF_BUILD=$(cd "$2" && pwd)
export ARCPROF_GCC ARCPROF_BUILD
shift 2
[ $# -eq 0 ] || suites=$*
for suite in $suites; do
  if [ "$suite" != unit ] && ! list_suites | grep -qxF "$suite"; then
    echo "run.sh: no suite '$suite'; there are: unit $(list_suites | xargs)" >&2
    exit 2
  fi
done

# One more than the cores, since suites also sleep and wait for their files.
echo "$suites" | xargs -n 1 -P "$(($(nproc) + 1))" "$source_dir/run.sh" --one
results=$(for suite in $suites; do cat "$ARCPROF_BUILD/check/$suite/arcprof.sum"; done)
printf '%s\n' "$results" | grep -Eq "^PASS|$failures" ||
  echo "run.sh: no test in these suites matches '${RUNTESTFLAGS-}'" >&2
passed=$(printf '%s\n' "$results" | grep -c '^PASS' || true)
failed=$(printf '%s\n' "$results" | grep -Ec "$failures" || true)
echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ] && [ "$passed" -gt 0 ]
