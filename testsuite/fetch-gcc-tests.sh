#!/bin/sh
# Unpack GCC's own tests from Debian's gcc-12-source, unless the cache has them, and print their
# directory.  The cache is that of fetch-source.sh.
set -eu

cache=${ARCPROF_CACHE:-$(dirname "$0")/../.cache}
mkdir -p "$cache"
target=$(cd "$cache" && pwd)/gcc-tests
exec 9>"$target.lock"
flock 9

if [ ! -d "$target" ]; then
  rm -rf "$target.new"
  mkdir "$target.new"
  tar -xf /usr/src/gcc-12/gcc-12*.tar.xz -C "$target.new" --strip-components 3 --wildcards \
    '*/gcc/testsuite/gcc.c-torture/execute' '*/gcc/testsuite/gcc.dg' '*/gcc/testsuite/g++.dg' \
    '*/gcc/testsuite/gfortran.fortran-torture/execute'
  mv "$target.new" "$target"
fi
echo "$target"
