#!/bin/sh
# liblope.sh BUILD_DIR CC FOLDER...: joins those folders and Lua into liblope.a, with only lope.h's and Lua's names showing.
# Some of Lua's own calls are redirected (see __wrap_ in runtime/script), so it has to be inside.
set -e
cd "$1"
compiler=$2
shift 2
lua=$($compiler -print-file-name=liblua5.4.a)
wanted=$(nm -g --defined-only "$lua" liblope_host.a 2>/dev/null | awk '$3 ~ /^(lope|lua|luaL)_/ && $3 != "luaL_openlibs" { print "-u", $3 }')
wraps=$(nm -g --defined-only liblope_script.a | sed -n 's/.* __wrap_/--wrap=/p')
archives=$(printf "liblope_%s.a " "$@")
# shellcheck disable=SC2086
$($compiler -print-prog-name=ld) -r --force-group-allocation -o lope.o $wanted $wraps --start-group $archives "$lua" --end-group
$($compiler -print-prog-name=objcopy) --wildcard -G 'lope_*' -G 'lua_*' -G 'luaL_*' -G 'luaopen_*' lope.o
rm -f liblope.a
ar rcs liblope.a lope.o
rm lope.o
