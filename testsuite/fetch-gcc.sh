#!/bin/sh
# Print the path of a GCC of this major version that has plugin headers, with g++ and gfortran beside
# it.  It is the system's, or else conda-forge's in the cache of fetch-source.sh.
#
#   fetch-gcc.sh MAJOR
set -eu

major=$1
if [ -f "$("gcc-$major" -print-file-name=plugin 2>/dev/null)/include/gcc-plugin.h" ]; then
  command -v "gcc-$major"
  exit
fi

cache=${ARCPROF_CACHE:-$(dirname "$0")/../.cache}
mkdir -p "$cache/gcc"
prefix=$(cd "$cache/gcc" && pwd)/$major
exec 9>"$prefix.lock"
flock 9

if [ ! -f "$prefix/ready" ]; then
  if ! command -v micromamba >/dev/null; then
    echo "fetch-gcc: install gcc-$major, g++-$major and gcc-$major-plugin-dev, or micromamba" >&2
    exit 1
  fi
  micromamba create -q -y -p "$prefix" --override-channels -c conda-forge \
    "gcc=$major" "gxx=$major" "gfortran=$major" >&2
  # Its specs spell an option in a way that gold refuses, and give a static PIE a run path, at which
  # glibc crashes.
  sed -i 's/ -disable-new-dtags/ --disable-new-dtags/; s/%{!static:-rpath /%{static|static-pie:;:-rpath /' \
    "$prefix"/lib/gcc/*/*/*specs
  touch "$prefix/ready"
fi
echo "$prefix/bin/gcc"
