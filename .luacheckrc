std = "lua54"
max_line_length = 120
self = false
exclude_files = { "build" }
ignore = { "212/_.*" } -- an argument that starts with an underscore is there to be documented
files["scripts/types"] = { unused = false, unused_args = false, max_line_length = false }
files["premake5.lua"] = {
  read_globals = { "_OPTIONS", "buildoptions", "configuration", "configurations", "defines", "files", "filter", "flags",
    "includedirs", "kind", "language", "linkoptions", "links", "location", "newoption", "path", "postbuildcommands",
    "libdirs", "project", "solution", "symbols", "targetextension",
    "targetdir", os = { fields = { "isfile", "mkdir" } } },
}
