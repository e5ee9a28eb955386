#!/bin/sh
# Fetch and unpack a Debian source package, unless the cache has it, and print its directory.
#
#   fetch-source.sh PACKAGE [SUITE]
#
# SUITE defaults to the system's release.  The cache is .cache/ at the top of the checkout, or
# $ARCPROF_CACHE.  apt runs on private lists, so neither root nor a deb-src line is needed.
# The directory is shared by every caller: build in a copy of it, or out of tree.
set -eu

die() {
  echo "fetch-source: $*" >&2
  exit 1
}

usage() {
  echo "usage: fetch-source.sh PACKAGE [SUITE]" >&2
  exit 2
}

# Print "MIRROR RELEASE COMPONENT" for each index of the distribution itself, leaving out
# third-party repositories and the updates and security suites.
system_indexes() {
  # shellcheck disable=SC2016 # apt expands these fields, not the shell.
  apt-get indextargets --format '$(ORIGIN) $(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Created-By: Packages' |
    awk '($1 == "Debian" || $1 == "Ubuntu") && $3 !~ /-/ { print $2, $3, $4 }'
}

private_apt() {
  apt-get -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state/cache" \
    -o APT::Sandbox::User="$(id -un)" "$@" >&2
}

[ $# -eq 1 ] || [ $# -eq 2 ] || usage
for word in "$@"; do
  case $word in
    '' | [-.]* | *[!a-z0-9+.-]*) die "'$word' is not the name of a package or a suite" ;;
  esac
done
package=$1
suite=${2-}

cache=${ARCPROF_CACHE:-$(dirname "$0")/../.cache}
mkdir -p "$cache/sources" || die "cannot create the cache in $cache"
cache=$(cd "$cache" && pwd)
target=$cache/sources/$package${suite:+_$suite}

if [ ! -d "$target" ]; then
  command -v apt-get >/dev/null || die "apt-get is missing; unpack $package into $target by hand"
  command -v dpkg-source >/dev/null || die "dpkg-source is missing; install dpkg-dev"
  # Callers share apt's lists, and two of them may want one package.
  exec 9>"$cache/sources/.lock"
  flock 9
fi

if [ ! -d "$target" ]; then
  indexes=$(system_indexes)
  [ -n "$indexes" ] || die "apt knows no Debian or Ubuntu mirror; run 'apt-get update' first"
  suite=${suite:-$(echo "$indexes" | awk 'NR == 1 { print $2 }')}
  echo "fetch-source: fetching $package from $suite" >&2

  state=$cache/apt/$suite
  mkdir -p "$state/lists/partial" "$state/cache"
  echo "$indexes" | awk -v suite="$suite" \
    'NR == 1 { mirror = $1 } !seen[$3]++ { print "deb-src", mirror, suite, $3 }' \
    >"$state/sources.list"
  private_apt update --error-on=any || die "cannot read the source index of $suite"

  # Unpack aside and rename, so that an interrupted fetch never looks finished.
  scratch=$(mktemp -d "$cache/sources/.fetch.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  trap 'exit 1' HUP INT TERM
  (cd "$scratch" && private_apt source --only-source --download-only "$package") ||
    die "cannot download the source package $package from $suite"
  # apt has already checked the files against the signed index.
  dpkg-source -q --no-check -x "$scratch"/*.dsc "$scratch/tree" >&2 ||
    die "cannot unpack $package"
  mv "$scratch/tree" "$target"
fi

echo "$target"
