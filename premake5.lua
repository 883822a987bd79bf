-- The only build description. `./dev build` runs it; by hand:
--   premake5 gmake   or   premake4 --file=premake5.lua gmake
--   make -C build/make -j config=debug|release|sanitize [CC=clang]
local v5 = filter ~= nil

newoption { trigger = "out", value = "DIR", description = "Where everything built goes (default: build)" }
newoption { trigger = "fuzz", description = "Adds libFuzzer to the sanitize configuration; needs clang" }
local out = _OPTIONS.out or "build"

-- In the order of docs/architecture.md: each may use only those before it.
local FOLDERS = { "os", "core", "geometry", "assets", "input", "physics", "nav", "animation", "camera", "script",
  "scene", "nodes", "bindings", "host", "net", "render", "audio", "platform", "tools" }

local function when(config)
  if v5 then filter(config and "configurations:" .. config or {}) else configuration(config or {}) end
end

local function shell(command)
  local pipe = io.popen(command)
  local text = pipe:read("*a")
  pipe:close()
  return (text:gsub("%s+$", ""))
end

local function pkg_config(options)
  local text = shell("pkg-config " .. options)
  assert(text:find("%S"), "pkg-config " .. options .. " failed: run ./dev build, which installs the packages")
  return text
end

local function libraries(packages)
  local names = {}
  for name in pkg_config("--libs-only-l " .. packages):gmatch("%-l(%S+)") do table.insert(names, name) end
  return names
end

local function find_font()
  for _, folder in ipairs { "truetype/dejavu", "dejavu", "dejavu-sans-fonts", "TTF" } do
    local font = "/usr/share/fonts/" .. folder .. "/DejaVuSans.ttf"
    if os.isfile(font) then return font end
  end
  error("DejaVuSans.ttf is not installed (Debian: fonts-dejavu-core)")
end

-- Writes the table of runtime/assets/embedded.h. It carries a checksum of the files and is
-- rewritten only when that changes, which is how make knows to build it again.
local function embed_files()
  local entries = { { "font.ttf", find_font() } }
  local list = shell("find scripts/lope scripts/types scripts/demos scripts/template assets "
    .. "-type f ! -name '*.py' | LC_ALL=C sort")
  for file in list:gmatch("[^\n]+") do
    table.insert(entries, { (file:gsub("^scripts/", "")), path.getabsolute(file) })
  end
  local data, rows, quoted = {}, {}, {}
  for i, entry in ipairs(entries) do
    local file = assert(io.open(entry[2], "rb"))
    data[i] = ('__asm__(".pushsection .rodata; .balign 8; embedded_%d: .incbin \\"%s\\"; .popsection");\n'
      .. 'extern const char embedded_%d[] __attribute__((visibility("hidden")));\n'):format(i, entry[2], i)
    rows[i] = ('  {"%s", embedded_%d, %d},\n'):format(entry[1], i, file:seek("end"))
    quoted[i] = "'" .. entry[2]:gsub("'", "'\\''") .. "'"
    file:close()
  end
  local source = ('// %s\n#include "assets/embedded.h"\n%sconst EmbeddedFile embedded_files[] = {\n%s  {0}};\n'):format(
    shell("cat " .. table.concat(quoted, " ") .. " | cksum"), table.concat(data), table.concat(rows))
  local target = out .. "/make/embedded.c"
  os.mkdir(out .. "/make")
  local old = io.open(target)
  if not old or old:read("*a") ~= source then
    local file = assert(io.open(target, "w"))
    file:write(source)
    file:close()
  end
  if old then old:close() end
  return target
end

solution "lope"
  configurations { "release", "debug", "sanitize" }
  location(out .. "/make")
  language "C"
  includedirs { "runtime" }
  defines { "_GNU_SOURCE", "CGLM_ALL_UNALIGNED" }
  if v5 then
    symbols "On" -- without symbols both versions link with -s
  else
    flags { "Symbols" }
    -- premake4's objects do not wait for their directory under make -j
    buildoptions { "$(shell mkdir -p $(OBJDIR) $(TARGETDIR))" }
  end
  buildoptions {
    "-Wall -Wextra -Wshadow -Wvla $(WERROR)",
    "-ffp-contract=off -fno-math-errno", -- the first keeps the arithmetic the same everywhere
    (pkg_config("--cflags-only-I lua5.4 libcjson stb sdl2"):gsub("%-I", "-isystem ")),
  }
  for _, config in ipairs { "release", "debug", "sanitize" } do
    when(config)
    targetdir(out .. "/" .. config)
  end
  when "release"
    buildoptions { "-O2" }
  when "sanitize"
    defines { "LOPE_SANITIZE", "LOPE_ASSERTS" }
    buildoptions { "-O1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all" }
    linkoptions { "-fsanitize=address,undefined" }
    if _OPTIONS.fuzz then buildoptions { "-fsanitize=fuzzer-no-link" } end
  when "debug"
    defines { "LOPE_ASSERTS" }
    defines { "LOPE_NO_SIMD" } -- so that comparing hashes also compares the vector code with its plain form
  when()

local C_OPTIONS = "-std=c17 -Wstrict-prototypes -Wmissing-prototypes $(if $(findstring clang,$(CC)),-Wcomma)"
local WRAPS = shell("grep -oh '__wrap_[A-Za-z_]*' runtime/script/*.c | sort -u")
  :gsub("__wrap_([%w_]*)%s*", ",--wrap=%1,--undefined=__wrap_%1")
local embedded = embed_files()

local function program(name, sources, folder_left_out)
  project(name)
  kind "ConsoleApp"
  files(sources)
  buildoptions { C_OPTIONS }
  for i = #FOLDERS, 1, -1 do
    if FOLDERS[i] ~= folder_left_out then links { "lope_" .. FOLDERS[i] } end
  end
  links { "lope_recast", "Recast", "stdc++" }
  -- Lua is linked statically, so that the functions called __wrap_* in runtime/script take the place of its own.
  links { ":liblua5.4.a",
    libraries("libcjson stb libzip zlib libutf8proc libsodium libxxhash cgif SDL2_mixer epoxy"), "m" }
  linkoptions { "-pthread -Wl,--as-needed" .. WRAPS }
end

for _, folder in ipairs(FOLDERS) do
  project("lope_" .. folder)
  kind "StaticLib"
  files { "runtime/" .. folder .. "/**.c", folder == "assets" and embedded or nil }
  buildoptions { C_OPTIONS }
end

project "lope_recast"
  kind "StaticLib"
  language "C++"
  files { "runtime/nav/bake/*.cpp" }
  buildoptions { "-std=c++17 -fno-exceptions" }

program("lope", { "runtime/cli/*.c" })
for _, config in ipairs { "release", "debug" } do
  when(config)
  postbuildcommands { ("sh '%s' $(TARGETDIR) $(CC) %s recast"):format(path.getabsolute("packaging/liblope.sh"),
    table.concat(FOLDERS, " "):match("^.* host")) }
end
when()
program("unit_tests", { "tests/unit/*.c", "tests/fuzz/targets.c", "tests/fuzz/packets.c", "tests/fuzz/handshake.c" })
links { "cmocka" } -- not by pkg-config, as a plain build does not install it
program("bare_player", { "tests/bare_player/main.c" }, "tools")
program("character_bench", { "tests/bench/character.c" })
program("animation_bench", { "tests/bench/animation.c" })
program("rewind_bench", { "tests/bench/rewind.c" })
program("net_bench", { "tests/bench/net.c", "tests/unit/party.c" })
program("navigation_bench", { "tests/bench/navigation.c" })
if _OPTIONS.fuzz then
  program("fuzz", { "tests/fuzz/*.c" })
  linkoptions { "-fsanitize=fuzzer -fsanitize-link-c++-runtime" }
end
