#!/bin/sh
# Say which packages are missing, or install them.
#
#   packages.sh require|install GCC GROUP...
#
# The groups are build, and the goals of the Makefile that need more: demo, check, check-long, lint,
# bench and figures.  Each need is tested by what it provides, so that a compiler or library from
# elsewhere than apt will do.
set -eu

action=$1
gcc=$2
shift 2
missing=

# need PACKAGE COMMAND...: PACKAGE is missing unless COMMAND succeeds.
need() {
  package=$1
  shift
  "$@" >/dev/null 2>&1 || missing="$missing $package"
}

program() {
  need "$1" command -v "${2:-$1}"
}

header() {
  need "$1" "${CC:-cc}" -E -include "$2" -x c /dev/null
}

if ! version=$("$gcc" -dumpversion 2>/dev/null); then
  if [ "$action" = require ]; then
    echo "arcprof: cannot run $gcc; install it, or name another compiler with GCC=" >&2
    exit 1
  fi
  missing=$gcc
  version=${gcc##*-}
fi
major=${version%%.*}

groups=$(echo "$*" | sed 's/check-long/check long linux/; s/figures/bench linux report/')
for group in $groups; do
  case $group in
    build)
      program make
      program g++ "${CXX:-g++}"
      need "gcc-$major-plugin-dev" test -f "$("$gcc" -print-file-name=plugin)/include/gcc-plugin.h"
      header libgmp-dev gmp.h
      header libmpc-dev mpc.h
      header libiberty-dev libiberty/ansidecl.h
      header libjson-c-dev json-c/json.h
      header libelf-dev libelf.h
      header libdw-dev elfutils/libdwfl.h
      header libzstd-dev zstd.h
      header libzydis-dev Zydis/Decoder.h
      ;;
    demo)
      program dpkg-dev dpkg-source
      ;;
    check)
      need "g++-$major" "$gcc" -E -x c++ /dev/null
      program dejagnu runtest
      program dpkg-dev dpkg-source
      program qemu-system-x86 qemu-system-x86_64
      program qemu-user "qemu-$(uname -m)"
      program linux-perf perf
      program graphviz dot
      program golang-go go
      need libdatetime-perl perl -MDateTime -e 1
      need libcapture-tiny-perl perl -MCapture::Tiny -e 1
      need libtimedate-perl perl -MDate::Parse -e 1
      program ninja-build ninja
      for name in autoconf automake ccache chromium cmake git jq lcov meson mold pkg-config; do
        program "$name"
      done
      for name in distcc python3 sccache valgrind; do program "$name"; done
      program libtool libtoolize
      program musl-tools musl-gcc
      program btrfs-progs mkfs.btrfs
      program lld ld.lld
      program csmith
      need libcsmith-dev test -d /usr/include/csmith
      need gcc-12-source test -d /usr/src/gcc-12
      ;;
    long)
      program libtool-bin libtool
      program perl prove
      program tcl tclsh
      header libevent-dev event.h
      header tcl-dev tcl/tcl.h
      header zlib1g-dev zlib.h
      program clang
      program rpm rpmbuild
      program debhelper dh
      header libpcre2-dev pcre2posix.h
      need libserd-dev pkg-config --exists serd-0
      program time /usr/bin/time
      program "gfortran-$major" "$(echo "$gcc" | sed 's|gcc\([^/]*\)$|gfortran\1|')"
      program g++-aarch64-linux-gnu aarch64-linux-gnu-g++
      for name in libclang-rt-dev g++-11 gcc-11-plugin-dev g++-12-multilib \
        gcc-12-plugin-dev-aarch64-linux-gnu; do
        need "$name" dpkg -s "$name"
      done
      ;;
    linux)
      for name in flex bison bc; do program "$name"; done
      for name in linux-source-6.1 busybox-static; do need "$name" dpkg -s "$name"; done
      program qemu-system-x86 qemu-system-x86_64
      ;;
    report) program chromium ;;
    lint)
      for name in clang-format clang-tidy eslint shellcheck mypy flake8; do program "$name"; done
      ;;
    bench)
      need "g++-$major" "$gcc" -E -x c++ /dev/null
      for name in clang-19 cmake lld-19 valgrind python3; do program "$name"; done
      program dpkg-dev dpkg-source
      program time /usr/bin/time
      program tcl tclsh
      header zlib1g-dev zlib.h
      header libogg-dev ogg/ogg.h
      program lld ld.lld
      program qemu-user "qemu-$(uname -m)"
      program llvm-19 llvm-profdata-19
      program bolt-19 llvm-bolt-19
      for name in libclang-rt-19-dev libbolt-19-dev; do need "$name" dpkg -s "$name"; done
      ;;
  esac
done

[ -n "$missing" ] || exit 0
if [ "$action" = require ] || ! command -v apt-get >/dev/null; then
  echo "arcprof: these packages are missing:$missing" >&2
  goals=$(echo " $*" | sed 's/ build//')
  echo "arcprof: on Debian or Ubuntu run 'make setup$goals GCC=$gcc'; elsewhere install their equivalents" >&2
  exit 1
fi

as_root=
[ "$(id -u)" -eq 0 ] || as_root=sudo
$as_root apt-get update -qq
# shellcheck disable=SC2086 # One word for each package.
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
