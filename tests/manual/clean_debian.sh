#!/bin/bash
# clean_debian.sh FOLDER [MIRROR]: as a stranger would, in a new Debian 12 made there: first a packed game with
# nothing installed, then from the .deb, and then from a clone of HEAD with the README's commands. Needs root and debootstrap.
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/../..")
root=$(realpath -m "$1")
# shellcheck disable=SC2016
mirror=${2:-$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' | head -1)}
"$checkout/dev" build portable
package=$("$checkout/dev" package)

[[ ! -e $root ]] || { echo "$root is there already; name a new folder" >&2 && exit 2; }
debootstrap --variant=minbase --include=ca-certificates bookworm "$root" "$mirror" >/dev/null
cp "$package" "$root/tmp/lope.deb"
"$checkout/build/release/lope" pack "$checkout/scripts/templates/platformer" --target linux -o "$root/tmp/game"
cp "$checkout/scripts/templates/platformer/stairs.replay" "$root/tmp"
git clone -q --bare "$checkout" "$root/tmp/lope.git"

cat >"$root/tmp/try.sh" <<'END'
set -ex
export DEBIAN_FRONTEND=noninteractive HOME=/root
try_a_game() {
  cd "$(mktemp -d)"
  lope new my-game
  lope run my-game --headless --ticks 60 --screenshot a.png
  lope test my-game
  lope pack my-game -o packed
  mv my-game/stairs.replay . && rm -r my-game
  ./packed --headless --replay stairs.replay
}
[ -z "$(ldconfig -p | grep -i sdl)" ]
/tmp/game --headless --replay /tmp/stairs.replay --hash
apt-get update -qq
apt-get install -y -qq --no-install-recommends /tmp/lope.deb git >/dev/null
try_a_game
apt-get purge -y -qq --auto-remove lope >/dev/null
hash -r

git clone -q file:///tmp/lope.git /root/lope
cd /root/lope
./dev run
./dev install
try_a_game
cd /root/lope
[ -n "$SKIP_TESTS" ] || ./dev test
END
# The mounts are this process's own, and go with it.
unshare --mount sh -c 'mount -t proc proc "$1/proc" && SKIP_TESTS=$2 chroot "$1" bash /tmp/try.sh' - "$root" "${SKIP_TESTS:-}"
echo "all of it worked"
