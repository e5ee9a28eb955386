#!/bin/sh
# Make a Debian package of an installed tree, beside it.
#
#   package-deb.sh TREE VERSION GCC
set -eu

tree=$1
version=$2
gcc=$3

# The plugin shares GCC's private structures, so only the very build will do.
if ! owner=$(dpkg-query --search "$(realpath "$(command -v "$gcc")")" 2>/dev/null); then
  echo "arcprof: $gcc is from no Debian package, so a package could not depend on it" >&2
  exit 1
fi
compiler=$(dpkg-query --show --showformat '${Package} (= ${Version})' "${owner%%: *}")

install -D -m 644 -t "$tree/usr/share/doc/arcprof" README.md
install -m 644 LICENSE "$tree/usr/share/doc/arcprof/copyright"
install -D -m 644 -t "$tree/usr/share/doc/arcprof/doc" doc/*.md doc/*.png
gzip -9n "$tree/usr/share/man/man1/arcprof.1"
find "$tree" \( -name '*.so' -o -path '*/bin/arcprof' \) -exec strip --strip-unneeded {} +

# dpkg-shlibdeps wants a source package round it.
mkdir "$tree/debian" "$tree/DEBIAN"
touch "$tree/debian/control"
libraries=$(cd "$tree" && dpkg-shlibdeps -O usr/bin/arcprof | sed 's/^[^=]*=//')
rm -r "$tree/debian"

cat >"$tree/DEBIAN/control" <<END
Package: arcprof
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-The arcprof project} <${DEBEMAIL:-root@localhost}>
Section: devel
Priority: optional
Installed-Size: $(du -sk "$tree/usr" | cut -f 1)
Depends: $compiler, $libraries
Suggests: linux-perf
Description: profile-guided optimisation for GCC
 A GCC plugin, a runtime and a tool. Training is cheap and survives threads
 and kills, and the profile outlives edits.
END
dpkg-deb --root-owner-group --build "$tree" "$(dirname "$tree")"
