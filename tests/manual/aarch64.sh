#!/bin/bash
# Cross-builds lope for aarch64 against Debian's arm64 libraries, and runs the C tests, replays and bakes
# under qemu. The replays' hashes were written on x86-64, so passing means the same bits.
# Needs: g++-aarch64-linux-gnu qemu-user, and a native build. It installs nothing outside build/aarch64.
set -euo pipefail
cd "$(dirname "$0")/../.."
out=$PWD/build/aarch64
root=$out/root

if [[ ! -e $root/ready ]]; then
  mkdir -p "$out"/apt/{lists,archives}/partial "$root"
  touch "$out/apt/status"
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures::=arm64 -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)"
    -o Dir::State="$out/apt" -o Dir::State::status="$out/apt/status" -o Dir::Cache="$out/apt")
  "${apt[@]}" update
  "${apt[@]}" install -y --download-only --no-install-recommends liblua5.4-dev libsdl2-dev libvorbis-dev libfreetype-dev libmeshoptimizer-dev \
    libcglm-dev libcjson-dev libgles-dev libstb-dev libzip-dev libxxhash-dev libgif-dev libsodium-dev \
    libutf8proc-dev zlib1g-dev libcmocka-dev >/dev/null
  rm -f "$out"/apt/archives/libc6-dev_* # the cross-compiler has its own
  for package in "$out"/apt/archives/*.deb; do dpkg-deb -x "$package" "$root"; done
  find "$root" -type l -lname '/*' | while read -r link; do ln -sfn "$root$(readlink "$link")" "$link"; done
  touch "$root/ready"
fi

libraries=$root/usr/lib/aarch64-linux-gnu
for tool in gcc g++; do
  printf '#!/bin/sh\nexec aarch64-linux-gnu-%s --sysroot="%s" "$@"\n' $tool "$root" >"$out/$tool"
  chmod +x "$out/$tool"
done
export PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$libraries/pkgconfig:$root/usr/share/pkgconfig
premake4 --file=premake5.lua --out=build/aarch64 gmake >/dev/null
LDFLAGS="-Wl,-rpath-link,$libraries:$libraries/pulseaudio:$root/lib/aarch64-linux-gnu" \
  make -s -C "$out/make" -j"$(nproc)" config=release CC="$out/gcc" CXX="$out/g++" lope unit_tests >/dev/null

emulate() { qemu-aarch64 -L "$root" "$@"; }
SDL_AUDIODRIVER=dummy emulate "$out/release/unit_tests" 2>&1 | grep -E '^\[ +(PASSED|FAILED) '
emulate "$out/release/lope" test scripts/demos scripts/mods tests/formats tests/lua/determinism_test.lua tests/lua/maths_test.lua
emulate "$out/release/lope" test scripts/lantern/tests/fight.replay
for level in scripts/templates/platformer/level.obj scripts/demos/mill/mill.glb; do
  build/release/lope bake "$level" -o "$out/native.navmesh"
  emulate "$out/release/lope" bake "$level" -o "$out/emulated.navmesh"
  cmp "$out/native.navmesh" "$out/emulated.navmesh"
done
echo "all of it worked"
