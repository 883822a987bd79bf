#!/bin/bash
# install.sh BUILD_DIR PREFIX [STAGE]: copies lope to STAGE/PREFIX, to be used from PREFIX.
set -euo pipefail
build=$1 prefix=$2 to=${3:-}$2
source=$(dirname "$0")/..
version=$("$build/lope" --version | cut -d' ' -f2)

install -Ds "$build/lope" "$to/bin/lope"
install -Dm644 "$build/liblope.a" "$to/lib/liblope.a"
strip --strip-debug "$to/lib/liblope.a"
install -Dm644 "$source/runtime/host/lope.h" "$to/include/lope.h"
install -Dm644 -t "$to/share/doc/lope" "$source/README.md" "$source/CHANGELOG.md"
install -Dm644 -t "$to/share/doc/lope/docs" "$source"/docs/*.md
install -Dm644 -t "$to/share/doc/lope/docs/pictures" "$source"/docs/pictures/*.{gif,svg}
install -Dm644 -t "$to/share/doc/lope/examples" "$source"/examples/*
install -Dm644 -t "$to/share/lope" "$source/blender/lope_mesh_info.py"
cp -r --no-preserve=mode,ownership "$source/scripts/mods" "$source/scripts/lantern" "$to/share/lope"
rm -r "$to/share/lope/lantern/art"
mkdir -p "$to/lib/pkgconfig" "$to/share/man/man1"

"$build/lope" --licenses >"$to/share/doc/lope/copyright"

# The ports that have been built, for `lope pack`. One that is of older sources would be refused.
stamp=$(grep -aom1 'lope build [0-9]*-[0-9]*' "$build/lope")
for program in portable/lope windows/lope.exe web/player.wasm; do
  port=${program%/*}
  rm -rf "${to:?}/lib/lope/$port"
  [[ -e $build/../$program ]] || continue
  if grep -aqF "$stamp" "$build/../$program"; then
    install -Dm644 -t "$to/lib/lope/$port" "$build/../$port"/*
    rm -f "$to/lib/lope/$port"/lope.{js,wasm}
  else
    echo "warning: build/$port is left out, as it is of older sources; run ./dev build $port" >&2
  fi
done

cat >"$to/lib/pkgconfig/lope.pc" <<END
prefix=${prefix// /\\ }

Name: lope
Description: A host for 3D movement, scripted in Lua
Version: $version
Cflags: -I\${prefix}/include $(pkg-config --cflags-only-I lua5.4)
Libs: -L\${prefix}/lib -llope $(pkg-config --libs-only-l libcjson stb libzip zlib libutf8proc libsodium libxxhash freetype2) -lmeshoptimizer -lstdc++ -lm -pthread
END

# The page is the program's own help, so the two cannot differ.
verbatim() { echo .nf && sed -e 's/\\/\\e/g; s/-/\\-/g; s/^[.'"'"']/\\\&&/' && echo .fi; }
{
  echo ".TH LOPE 1 \"\" \"lope $version\""
  printf '.SH NAME\nlope \\- a host for 3D movement, scripted in Lua\n.SH SYNOPSIS\n'
  "$build/lope" --help | tail -n +3 | verbatim
  for command in $("$build/lope" --help | sed -n 's/^  lope \([a-z]*\) [A-Z].*/\1/p'); do
    echo ".SH ${command^^}"
    "$build/lope" "$command" --help | verbatim
  done
  printf '.SH EXIT STATUS\n0; 1 for a failed expectation or a script error; 2 for a wrong call or an unreadable file.\n'
  printf '.SH SEE ALSO\nThe manual, in %s/share/doc/lope.\n' "$prefix"
} | gzip -9n >"$to/share/man/man1/lope.1.gz"
