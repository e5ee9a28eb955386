#!/bin/sh
# Install packages of conda-forge in a folder of the cache of fetch-source.sh, unless they are there,
# and print its path.
#
#   fetch-conda.sh FOLDER PACKAGE=VERSION...
set -eu

prefix=${ARCPROF_CACHE:-$(dirname "$0")/../.cache}/$1
shift
mkdir -p "$(dirname "$prefix")"
prefix=$(cd "$(dirname "$prefix")" && pwd)/$(basename "$prefix")
exec 9>"$prefix.lock"
flock 9

if [ ! -f "$prefix/ready" ]; then
  if ! command -v micromamba >/dev/null; then
    echo "fetch-conda: install micromamba, to get $*" >&2
    exit 1
  fi
  micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >&2
  touch "$prefix/ready"
fi
echo "$prefix"
