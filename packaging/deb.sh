#!/bin/bash
# deb.sh BUILD_DIR OUT_DIR: makes a Debian package, and prints its path.
set -euo pipefail
umask 022
build=$(realpath "$1") out=$(realpath "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$(dirname "$0")/install.sh" "$build" /usr "$work/root"
cd "$work"
mkdir debian root/DEBIAN
touch debian/control
version=$("$build/lope" --version | cut -d' ' -f2) architecture=$(dpkg --print-architecture)
libraries=$(dpkg-shlibdeps -O root/usr/bin/lope 2>/dev/null | sed -n 's/^shlibs:Depends=//p')

# OpenGL is loaded by name as the program runs, where dpkg-shlibdeps cannot see it.
cat >root/DEBIAN/control <<END
Package: lope
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The lope project} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk root/usr | cut -f1)
Depends: $libraries, libegl1, libgl1, libgl1-mesa-dri
Suggests: pkg-config, g++, liblua5.4-dev, libcjson-dev, libstb-dev, libzip-dev, libutf8proc-dev, libsodium-dev, libxxhash-dev, libfreetype-dev, libmeshoptimizer-dev
Section: games
Priority: optional
Description: host for 3D movement, scripted in Lua
 Runs games whose characters, cameras and navigation are scripted in Lua, and
 tests them with replays. The suggested packages are for embedding it in a C or
 C++ program.
END
dpkg-deb --root-owner-group --build root "$out/lope_${version}_$architecture.deb" >/dev/null
echo "$out/lope_${version}_$architecture.deb"
