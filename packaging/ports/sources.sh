#!/bin/bash
# sources.sh FOLDER PACKAGE...: unpacks Debian's patched source of each package into FOLDER/PACKAGE.
# It needs no root, and leaves the system's apt files alone.
set -euo pipefail
folder=$1
shift
missing=()
for package; do [[ -d $folder/$package ]] || missing+=("$package"); done
((${#missing[@]})) || exit 0

echo "dev: fetching the sources of ${missing[*]}" >&2
mkdir -p "$folder"
work=$(mktemp -d "$folder/work.XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{lists/partial,cache/archives/partial,parts}
for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
  [[ ! -f $list ]] || sed -E 's/^Types:.*/Types: deb-src/; s/^deb /deb-src /' "$list" >"$work/parts/${list##*/}"
done
apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$work/parts" -o Dir::State::Lists="$work/lists"
  -o Dir::Cache="$work/cache" -o APT::Sandbox::User="$(id -un)")
"${apt[@]}" update
for package in "${missing[@]}"; do
  mkdir "$work/$package"
  (cd "$work/$package" && "${apt[@]}" source --download-only --only-source "$package" >/dev/null && dpkg-source -q --no-check -x ./*.dsc tree >/dev/null)
  mv "$work/$package/tree" "$folder/$package"
done
