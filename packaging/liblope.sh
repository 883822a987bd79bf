#!/bin/sh
# liblope.sh BUILD_DIR CC FOLDER...: joins those folders and Lua into liblope.a, with only lope.h's and Lua's names showing.
# Some of Lua's own calls are redirected (see runtime/script/vm.c), so it has to be inside.
set -e
cd "$1"
compiler=$2
shift 2
lua=$($compiler -print-file-name=liblua5.4.a)
wanted=$(nm -g --defined-only "$lua" liblope_host.a 2>/dev/null | awk '$3 ~ /^(lope|lua|luaL)_/ && $3 != "luaL_openlibs" { print "-u", $3 }')
archives=$(printf "liblope_%s.a " "$@")
# shellcheck disable=SC2086
$($compiler -print-prog-name=ld) -r --force-group-allocation -o lope.o $wanted \
  --wrap=pow --wrap=lua_topointer --wrap=lua_resume --wrap=lua_resetthread --wrap=lua_closethread --start-group $archives "$lua" --end-group
$($compiler -print-prog-name=objcopy) --wildcard -G 'lope_*' -G 'lua_*' -G 'luaL_*' -G 'luaopen_*' lope.o
rm -f liblope.a
ar rcs liblope.a lope.o
rm lope.o
