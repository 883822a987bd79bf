#!/bin/bash
# collect.sh PORT BUILD_DIR OUT_DIR: leaves what `lope pack` needs of a port, with no symbols.
set -euo pipefail
port=$1 from=$2 to=$3
mkdir -p "$to"
case $port in
portable) strip -o "$to/lope" "$from/release/lope" ;;
windows) x86_64-w64-mingw32-strip -o "$to/lope.exe" "$from/release/lope.exe" ;;
web) cp "$from"/release/{lope,player}.{js,wasm} "$(dirname "$0")"/../web/{index.html,page.js} "$to" ;;
esac
cp "$from/make/lope-licenses.txt" "$to"
