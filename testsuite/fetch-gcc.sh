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

prefix=$("$(dirname "$0")/fetch-conda.sh" "gcc/$major" "gcc=$major" "gxx=$major" "gfortran=$major")
# Its specs spell an option in a way that gold refuses, and give a static PIE a run path, at which
# glibc crashes.
sed -i 's/ -disable-new-dtags/ --disable-new-dtags/; s/%{!static:-rpath /%{static|static-pie:;:-rpath /' \
  "$prefix"/lib/gcc/*/*/*specs
echo "$prefix/bin/gcc"
