#!/bin/sh
# Check the format of all code, and run the static checkers on it.
#
#   lint.sh PLUGIN_HEADERS SCRATCH_FOLDER
set -eu
cd "$(dirname "$0")/.."

plugin_headers=$1
scratch=$2
product="plugin passes profdb runtime"

# sources FOLDERS PATTERN...
sources() {
  folders=$1
  shift
  for folder in $folders; do
    for pattern in "$@"; do
      [ ! -d "$folder" ] || find "$folder" -name build -prune -o -name "$pattern" -print
    done
  done
}

# tidy CHECKS FLAG...: checks the files named on standard input.
tidy() {
  checks=$1
  shift
  xargs -P "$(nproc)" -I FILE clang-tidy --quiet --config-file=.clang-tidy \
    --checks="$checks" FILE -- -I. -Iruntime/include \
    -D_GNU_SOURCE -DARCPROF_VERSION='""' -fno-caret-diagnostics \
    -Wno-unknown-attributes -Wno-unknown-warning-option -Wno-interrupt-service-routine "$@"
}

echo "clang-format"
sources "$product testsuite examples" '*.c' '*.cc' '*.h' | xargs clang-format --dry-run -Werror

echo "includes"
testsuite/check-includes.sh

echo "shellcheck"
sources "$product testsuite examples" '*.sh' | xargs shellcheck .ci/run

echo "eslint"
# Only Debian's own Node.js looks there by itself.
sources "$product" '*.js' |
  NODE_PATH=/usr/share/nodejs xargs eslint --format unix --config profdb/tool/report/eslintrc.json

echo "flake8 and mypy"
flake8 --max-line-length 100 testsuite
mypy --strict --cache-dir /dev/null --no-error-summary testsuite/bench/*.py

echo "clang-tidy"
sources "$product testsuite/unit testsuite/tools testsuite/fuzz testsuite/bench examples" '*.c' |
  grep -v -e drivers/tommath -e drivers/stb -e drivers/cblas -e runtime/linux | # Their headers are not installed.
  tidy '' -std=gnu11 -isystem /usr/include/libiberty -DHAVE_DECL_BASENAME=1
# The checks go over GCC's headers for each file, so each folder is read as one.  Private names must
# therefore differ within it.  The analyser would spend its time in those headers.
for folder in plugin passes testsuite/tools; do
  sources "$folder" '*.cc' | sed 's|.*|#include "&"|' >"$scratch/$(basename "$folder").cc"
done
sources "$scratch" '*.cc' |
  tidy '-clang-analyzer-*,-bugprone-suspicious-include' -std=gnu++14 -isystem "$plugin_headers"
