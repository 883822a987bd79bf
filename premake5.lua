-- The only build description. `./dev build` runs it; by hand:
--   premake5 gmake   or   premake4 --file=premake5.lua gmake
--   make -C build/make -j config=debug|release|sanitize [CC=clang]
local v5 = filter ~= nil

newoption { trigger = "out", value = "DIR", description = "Where everything built goes (default: build)" }
newoption { trigger = "fuzz", description = "Adds libFuzzer to the sanitize configuration; needs clang" }
newoption { trigger = "port", value = "NAME", description = "portable, windows or web; ./dev has built its libraries" }
local out = _OPTIONS.out or "build"
local port = _OPTIONS.port
local own_libraries = os.getenv("LOPE_LIBRARIES") -- a port's

-- The folders of runtime/os that each system is made of.
local SYSTEMS = { linux = { "posix", "berkeley", "linux" }, windows = { "berkeley", "windows" },
  web = { "posix", "berkeley", "web" } }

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

local function read(name)
  local file = io.open(name, "rb")
  local text = file and file:read("*a")
  if file then file:close() end
  return text
end

-- Only if it has changed, which is how make knows to build it again.
local function write(name, text)
  local target = out .. "/make/" .. name
  os.mkdir(out .. "/make")
  if read(target) ~= text then
    local file = assert(io.open(target, "wb"))
    file:write(text)
    file:close()
  end
  return target
end

local function c_string(bytes)
  local escapes, lines = {}, {}
  for code = 0, 255 do escapes[string.char(code)] = ("\\%03o"):format(code) end
  for first = 1, #bytes, 2000 do
    table.insert(lines, '"' .. bytes:sub(first, first + 1999):gsub("[^%w _.,;:=(){}-]", escapes) .. '"')
  end
  return table.concat(lines, "\n") .. '""'
end

local EMBEDDED = "scripts/lope scripts/types scripts/demos scripts/templates assets"
local EMBEDDED_IN_A_PAGE = "scripts/lope assets" -- every visitor downloads these
local EMBEDDED_HEADER = '#include "assets/embedded.h"\n'

local function list_files(folders)
  return "find " .. folders .. " -type f ! -name '*.py' ! -name '*.pyc' | LC_ALL=C sort"
end

-- These two write what runtime/assets/embedded.h declares.
local function embed_files(name, folders)
  local licenses = shell("packaging/licenses.sh " .. (port or "") .. " && echo . || echo")
  assert(licenses:sub(-1) == ".", "packaging/licenses.sh failed")
  local entries = { { "font.ttf", find_font() },
    { "lope-licenses.txt", write("lope-licenses.txt", licenses:sub(1, -2)) } }
  for file in shell(list_files(folders)):gmatch("[^\n]+") do
    table.insert(entries, { (file:gsub("^scripts/", "")), file })
  end
  local rows = {}
  for i, entry in ipairs(entries) do
    local bytes = assert(read(entry[2]))
    rows[i] = '{"' .. entry[1] .. '",\n' .. c_string(bytes) .. ", " .. #bytes .. "},\n"
  end
  return write(name, EMBEDDED_HEADER .. "const EmbeddedFile embedded_files[] = {\n" .. table.concat(rows) .. "{0}};\n")
end

local function write_stamp()
  local checksum = shell(list_files("runtime " .. EMBEDDED) .. " | tr '\\n' '\\0' | xargs -0 cat | cksum"):gsub(" ",
    "-")
  return write("stamp.c", EMBEDDED_HEADER
    .. ('const char embedded_stamp[] = "lope build %s", embedded_port[] = "%s";\n'):format(checksum, port or ""))
end

solution "lope"
  configurations { "release", "debug", "sanitize", "races" }
  location(out .. "/make")
  language "C"
  includedirs { "runtime" }
  defines { "_GNU_SOURCE", "CGLM_ALL_UNALIGNED", "SDL_MAIN_HANDLED" }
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
    "-fno-tree-vectorize", -- gcc 12's vectoriser drops the rounding in (double)(float)x
  }
  if port == "windows" then
    buildoptions { "-Wa,-muse-unaligned-vector-move" } -- MinGW does not align its stack for AVX
  end
  if own_libraries then
    libdirs { own_libraries .. "/lib" }
    buildoptions { ("-isystem '%s/include'"):format(own_libraries) }
  end
  if port then
    defines { "UTF8PROC_STATIC", "ZIP_STATIC", "SODIUM_STATIC", "CJSON_HIDE_SYMBOLS" }
    buildoptions { "-g0 -ffunction-sections -fdata-sections $(PORT_FLAGS)",
      ("-isystem '%s/include/stb' -isystem '%s/include/SDL2'"):format(own_libraries, own_libraries) }
  else
    buildoptions { (pkg_config("--cflags-only-I lua5.4 libcjson stb sdl2 freetype2"):gsub("%-I", "-isystem ")) }
  end
  for _, config in ipairs { "release", "debug", "sanitize", "races" } do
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
  when "races"
    buildoptions { "-O1 -g1 -fsanitize=thread" }
    linkoptions { "-fsanitize=thread" }
  when "debug"
    defines { "LOPE_ASSERTS" }
    defines { "LOPE_NO_SIMD" } -- so that comparing hashes also compares the vector code with its plain form
  when()

local C_OPTIONS = "-std=c17 -Wstrict-prototypes -Wmissing-prototypes $(if $(findstring clang,$(CC)),-Wcomma)"
local WRAPS = shell("grep -oh '__wrap_[A-Za-z_]*' runtime/script/*.c | sort -u")
  :gsub("__wrap_([%w_]*)%s*", ",--wrap=%1,--undefined=__wrap_%1")
local embedded, stamp = embed_files("embedded.c", EMBEDDED), write_stamp()

local PORT_LIBRARIES = { "lua", "cjson", "stb", "zip", "z", "bz2", "utf8proc", "sodium", "xxhash", "gif", "freetype",
  "meshoptimizer",
  "vorbis", "ogg", "SDL2" }

local function link_port()
  linkoptions { "$(PORT_FLAGS) -Wl,--gc-sections" .. WRAPS }
  if port == "web" then
    targetextension ".js"
    -- By name, emcc would fetch ports of its own. Its optimiser is too old for more than -O1 here.
    for _, name in ipairs(PORT_LIBRARIES) do linkoptions { ("'%s/lib/lib%s.a'"):format(own_libraries, name) } end
    linkoptions { "-O1 -g0 -Wl,--strip-all -sSTACK_SIZE=8MB -sALLOW_MEMORY_GROWTH -sABORTING_MALLOC=0",
      "-sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sGL_ENABLE_GET_PROC_ADDRESS",
      "'-sDEFAULT_LIBRARY_FUNCS_TO_INCLUDE=$$autoResumeAudioContext,$$dynCall,$$ENV'" }
    return
  end
  links { PORT_LIBRARIES, "stdc++", "m" }
  if port == "windows" then
    targetextension ".exe"
    links { "ws2_32", "bcrypt", "winmm", "imm32", "ole32", "oleaut32", "version", "uuid", "setupapi", "shell32",
      "gdi32",
      "dinput8" }
    linkoptions { "-static -Wl,--stack,8388608 resources.o" }
    if not os.isfile(out .. "/make/resources.o") then os.execute("packaging/ports/resources.py " .. out .. "/make") end
  else
    linkoptions { "-pthread" }
  end
end

local function program(name, sources, folder_left_out)
  project(name)
  kind "ConsoleApp"
  files(sources)
  buildoptions { C_OPTIONS }
  for i = #FOLDERS, 1, -1 do
    if FOLDERS[i] ~= folder_left_out then links { "lope_" .. FOLDERS[i] } end
  end
  linkoptions { "-Wl,--undefined=os_format_like_glibc" } -- a port's Lua calls it
  if port then return link_port() end
  -- Lua is linked statically, so that the functions called __wrap_* in runtime/script take the place of its own.
  links { "stdc++", ":liblua5.4.a",
    libraries("libcjson stb libzip zlib libutf8proc libsodium libxxhash freetype2 vorbisfile sdl2"),
    "meshoptimizer", "gif", "m" }
  linkoptions { "-pthread -Wl,--as-needed" .. WRAPS }
end

for _, folder in ipairs(FOLDERS) do
  project("lope_" .. folder)
  kind "StaticLib"
  files { "runtime/" .. folder .. (folder == "os" and "/*.c" or "/**.c") }
  for _, part in ipairs(folder == "os" and (SYSTEMS[port or ""] or SYSTEMS.linux) or {}) do
    files { "runtime/os/" .. part .. "/*.c" }
  end
  if folder == "assets" then files { embedded, stamp } end
  buildoptions { C_OPTIONS }
end

program("lope", { "runtime/cli/*.c" })
if port == "web" then
  linkoptions { "-sNODERAWFS -sEXIT_RUNTIME -sENVIRONMENT=node -sMAXIMUM_MEMORY=4GB",
    "--pre-js '" .. path.getabsolute("packaging/web/node.js") .. "'" }
  -- Its own list of files takes the place of the one in the archive.
  program("player", { "runtime/page/*.c", embed_files("embedded_in_a_page.c", EMBEDDED_IN_A_PAGE) })
  linkoptions { "-lidbfs.js -sENVIRONMENT=web -sMODULARIZE -sEXPORT_NAME=createPlayer",
    "-sEXPORTED_RUNTIME_METHODS=FS,ENV,callMain" }
end
if port then return end

for _, config in ipairs { "release", "debug" } do
  when(config)
  postbuildcommands { ("sh '%s' $(TARGETDIR) $(CC) %s"):format(path.getabsolute("packaging/liblope.sh"),
    table.concat(FOLDERS, " "):match("^.* host")) }
end
when()
program("unit_tests", { "tests/unit/*.c", "tests/fuzz/targets.c", "tests/fuzz/packets.c", "tests/fuzz/handshake.c" })
links { "cmocka" } -- not by pkg-config, as a plain build does not install it
program("bare_player", { "tests/bare_player/main.c" }, "tools")
program("character_bench", { "tests/bench/character.c" })
program("animation_bench", { "tests/bench/animation.c" })
program("draw_bench", { "tests/bench/draw.c" })
program("tick_bench", { "tests/bench/ticks.c" })
program("rewind_bench", { "tests/bench/rewind.c" })
program("net_bench", { "tests/bench/net.c", "tests/unit/party.c" })
program("navigation_bench", { "tests/bench/navigation.c" })
if _OPTIONS.fuzz then
  program("fuzz", { "tests/fuzz/*.c" })
  linkoptions { "-fsanitize=fuzzer -fsanitize-link-c++-runtime" }
end
