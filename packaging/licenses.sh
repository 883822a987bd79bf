#!/bin/bash
# licenses.sh [PORT]: prints the licences of what is inside that build of lope.
set -euo pipefail

show() {
  printf '\n\n======== %s ========\n\n' "$1"
  cat "$2"
}

echo "This program is made with lope, and holds the following. Each has its own licence."
show lope "$(dirname "$0")/../LICENSE"
for entry in Lua:liblua5.4-dev "DejaVu Sans:fonts-dejavu-core" cglm:libcglm-dev; do
  file=/usr/share/doc/${entry#*:}/copyright
  [[ ! -e $file ]] || show "${entry%:*}" "$file"
done
[[ -n ${1:-} ]] || exit 0 # the others are the system's shared libraries

sources=$LOPE_LIBRARIES/../sources
show SDL "$sources/libsdl2/LICENSE.txt"
show "HIDAPI, in SDL" "$sources/libsdl2/src/hidapi/LICENSE-bsd.txt"
show Ogg "$sources/libogg/COPYING"
show Vorbis "$sources/libvorbis/COPYING"
show "FreeType: portions of this software are copyright The FreeType Project (www.freetype.org)" "$sources/freetype/docs/FTL.TXT"
show meshoptimizer "$sources/meshoptimizer/LICENSE.md"
show cJSON "$sources/cjson/LICENSE"
show xxHash "$sources/xxhash/LICENSE"
show libsodium "$sources/libsodium/LICENSE"
show libzip "$sources/libzip/LICENSE"
show zlib <(sed -n '/Copyright/,/\*\//{p;/source distribution/q}' "$sources/tcl8.6/compat/zlib/zlib.h")
show bzip2 "$sources/bzip2/LICENSE"
show utf8proc "$sources/utf8proc/LICENSE.md"
show GIFLIB "$sources/giflib/COPYING"
show stb <(sed -n '/available under 2 licenses/,$p' /usr/include/stb/stb_image.h)
case $1 in
windows) show "The mingw-w64 runtime" /usr/share/doc/mingw-w64-common/copyright ;;
web)
  emscripten=$(dirname "$(readlink -f "$(command -v emcc)")")
  show Emscripten "$emscripten/LICENSE"
  show musl "$emscripten/system/lib/libc/musl/COPYRIGHT"
  ;;
esac
