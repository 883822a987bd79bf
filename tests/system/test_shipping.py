"""From outside the checkout: new, pack, the installed files, the package, and a program that embeds lope."""
import http.client
import os
import re
import shutil
import subprocess
import unittest
import zipfile
from pathlib import Path

from common import LOPE, ROOT, SANITIZED, Case
from test_animation import figure


class NewAndPack(Case):
    def test_a_new_game_passes_its_test_and_runs_packed(self):
        alone = shutil.copy(LOPE, self.folder / "lope")
        self.lope("new", "my gäme", program=alone)
        self.assertIn("1 passed", self.lope("test", "my gäme", program=alone).stdout)
        self.assertTrue((self.folder / "my gäme/.lope/types/physics.lua").exists())
        self.assertIn("files in it already", self.lope("new", "my gäme", status=2).stderr)
        self.write("my gäme/mods/loud/mod.json", '{"id": "loud"}')
        self.write("my gäme/mods/loud/main.lua", 'print(require("lope").args[1])')
        args = ["--headless", "--replay", "my gäme/stairs.replay", "--hash"]
        expected = self.lope("run", *args, "--", "hello").stdout
        for _ in range(2):  # into its own folder, which must not pack the last one
            self.lope("pack", "my gäme", "-o", "my gäme/game", program=alone)
        packed = (self.folder / "my gäme/game").rename(self.folder / "packed")
        self.assertLess(packed.stat().st_size, alone.stat().st_size + 20000)
        for name in ("main.lua", "level.obj"):
            (self.folder / "my gäme" / name).unlink()
        self.assertEqual(self.lope(*args, "--record", "a.replay", "--", "hello", program=packed).stdout, expected)
        self.assertEqual(self.lope("run", "a.replay", "--headless", "--hash").stdout, expected)
        self.assertEqual(self.lope("a.replay", "--headless", "--hash", program=packed).stdout, expected)

    def test_a_scene_named_like_a_test_is_packed_and_a_test_is_not(self):
        self.script('lope.wait(2) lope.change_scene "speed_test"', "game/main.lua")
        self.write("game/speed_test.lua", 'print "level ok" -- with no require "lope.test"')
        self.write("game/real_test.lua", 'require("lope.test").case("a", function() end)')
        self.lope("pack", "game", "-o", "game.bin")
        self.assertEqual(self.lope("--headless", "--ticks", 5, program=self.folder / "game.bin").stdout, "level ok\n")
        self.assertNotIn("real_test.lua", zipfile.ZipFile(self.folder / "game.bin").namelist())

    def test_a_packed_game_keeps_its_saves_when_renamed_and_loads_mods_beside_it(self):
        self.write("game/main.lua", 'local saves = require "lope.saves" saves.set("n", saves.get("n", 0) + 1) print(saves.get "n")')
        env, args = {"XDG_DATA_HOME": str(self.folder / "data")}, ["--headless", "--ticks", 1]
        self.lope("pack", "game", "-o", "a.bin")
        self.assertEqual(self.lope(*args, program=self.folder / "a.bin", env=env).stdout, "1\n")
        self.write("elsewhere/mods/loud/mod.json", '{"id": "loud"}')
        self.write("elsewhere/mods/loud/main.lua", 'print "loud"')
        self.write("elsewhere/mods/odd/mod.json", '{"id": "odd", "homepage": ""}')
        self.write("elsewhere/mods/needy/mod.json", '{"id": "needy", "dependencies": ["odd"]}')
        moved = (self.folder / "a.bin").rename(self.folder / "elsewhere/b-1.1")
        run = self.lope(*args, program=moved, env=env)
        self.assertEqual(sorted(run.stdout.split()), ["2", "loud"])
        self.assert_has(run.stderr, "odd is not loaded", "needy is not loaded")
        self.lope("pack", "game", "-o", "next.bin")
        self.assertEqual(self.lope(*args, program=self.folder / "next.bin", env=env).stdout, "3\n")

    def test_pack_refuses_what_would_lose_something(self):
        kept = self.script("", "game/main.lua")
        self.assertIn("name another file", self.lope("pack", "game", "-o", kept, status=2).stderr)
        self.assertIn("cannot be written", self.lope("pack", "game", "-o", "no/folder", status=2).stderr)
        self.script('error "boom"', "game/main.lua")
        self.assertIn("boom", self.lope("pack", "game", "-o", "out", status=1).stderr)
        self.assertEqual(os.listdir(self.folder), ["game"])

    def test_pack_says_how_to_get_a_runtime_that_it_lacks(self):
        alone = shutil.copy(LOPE, self.folder / "lope")
        self.script("", "game/main.lua")
        for args, port in ((["a.exe"], "windows"), (["a.zip"], "web"), (["a", "--target", "linux"], "portable")):
            self.assertIn(f"./dev build {port}", self.lope("pack", "game", "-o", *args, program=alone, status=2).stderr)
        self.assertEqual(sorted(os.listdir(self.folder)), ["game", "lope"])
        self.assertIn("only where lope's libraries", self.lope("pack", "game", "-o", "a", program=alone).stderr)
        self.assertIn("PUC-Rio", self.lope("--licenses", program=self.folder / "a").stdout)

    def test_a_wrong_icon_version_or_window_is_named(self):
        self.script("", "game/main.lua")
        for settings, words in (('"icon": "none.png"', "none.png"), ('"icon": "main.lua"', "main.lua"), ('"icon": "../a.png"', "outside"), ('"version": 1.5', "string"),
                                ('"window": {"mode": "full"}', '"fullscreen"'), ('"window": {"widht": 640}', "'width'"), ('"window": {"height": 0}', "160 to 8192")):
            self.write("game/game.json", "{%s}" % settings)
            self.assertIn(words, self.lope("pack", "game", "-o", "a", status=2).stderr)

    def test_serve_gives_a_page_and_its_replays_and_nothing_else(self):
        with zipfile.ZipFile(self.folder / "page.zip", "w") as page:
            page.writestr("index.html", "<p>")
            page.writestr("player.wasm", bytes(3_000_000))
        self.write("a b.replay", "lope-replay 1\n")
        self.write("secret.txt", "secret")
        server = self.enterContext(subprocess.Popen([LOPE, "serve", "page.zip", "--port", "0"], cwd=self.folder, stdout=subprocess.PIPE, text=True))
        self.addCleanup(server.terminate)
        port = int(re.search(r"127\.0\.0\.1:(\d+)", server.stdout.readline())[1])

        def get(path, **headers):
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
            self.addCleanup(connection.close)
            connection.request("GET", path, headers=headers)
            answer = connection.getresponse()
            return answer.status, answer.getheader("Content-Type").split(";")[0], len(answer.read())
        self.assertEqual(get("/?replay=x"), (200, "text/html", 3))
        self.assertEqual(get("/player.wasm"), (200, "application/wasm", 3_000_000))
        self.assertEqual(get("/a%20b.replay")[::2], (200, 14))
        for path in ("/secret.txt", f"/../{self.folder.name}/a%20b.replay", "/%2e%2e/x.replay", f"/{self.folder}/a%20b.replay", "/%", "/a%00.replay"):
            self.assertIn(get(path)[0], (400, 404), path)
        self.assertNotEqual(get("/", Host="elsewhere.example")[0], 200)
        self.assertIn("in use", self.lope("serve", "page.zip", "--port", port, status=2).stderr)


@unittest.skipIf(SANITIZED, "liblope.a is not made with sanitizers")
class Installed(Case):
    def tool(self, *command, **env):
        run = subprocess.run(command, cwd=self.folder, env={**os.environ, **env}, capture_output=True, text=True, timeout=120)
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        return run.stdout + run.stderr

    def compile(self, *command):
        self.tool(ROOT / "packaging/install.sh", Path(LOPE).parent, self.folder / "usr")
        flags = self.tool("pkg-config", "--cflags", "--libs", "lope", PKG_CONFIG_PATH=self.folder / "usr/lib/pkgconfig")
        self.tool(*command, "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-o", "host", *flags.split())

    def test_the_example_as_c_and_as_cpp(self):
        for command in (["cc", "-std=c99"], ["c++", "-std=c++11", "-x", "c++"]):
            self.compile(*command, "usr/share/doc/lope/examples/host.c")
            self.assertEqual(self.tool("./host", ROOT / "examples/host.lua"),
                             "the host says hello\nright: x = 2.00, 1 to draw\nleft: x = -1.00, 1 to draw\n")
        self.assertNotRegex(self.tool("ldd", "host"), "SDL|GL|epoxy")
        names = re.findall(r"^\w+ \w (\S+)", self.tool("nm", "-g", "--defined-only", "usr/lib/liblope.a"), re.M)
        self.assertEqual([name for name in names if not re.match("lope_|lua_|luaL_|luaopen_", name)], [])
        declared = re.findall(r"\b(lope_\w+)\(", (ROOT / "runtime/host/lope.h").read_text())
        self.assertEqual(sorted(name for name in names if name.startswith("lope_")), sorted(declared))

    def test_a_demanding_host(self):
        self.compile("cc", "-std=c17", "-D_GNU_SOURCE", ROOT / "tests/embedding/host.c")
        self.tool("localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de_DE.UTF-8")
        self.lope("new", "game")
        self.script('local all = {} for i = 1, 40 do all[i] = level.load("hog.obj") end', "hog/main.lua")
        self.script("local drawn = root:add_child(draw.MeshInstance3D {}) lope.every(1, function() "
                    "drawn.mesh = physics.triangles { vec3.ZERO, vec3(lope.tick(), 0, 0), vec3(0, 1, 0) } end)", "shapes/main.lua")
        self.write("model/a.glb", figure().binary())
        self.script('local model = root:add_child(require("lope.animation").Model3D { path = "a.glb" }) model:play "Lift" model:seek(1)', "model/main.lua")
        os.truncate(self.write("hog/hog.obj", "v"), 1000 << 20)
        self.write("a.replay", "lope-replay 1\ngame game\n1 press forward 0.75\n20 mouse move 2.5 0\n20 tap jump\n300 end\n")
        german = {"LOCPATH": str(self.folder), "LC_ALL": "de_DE.UTF-8"}
        expected = self.hash_of("a.replay", "--headless", env=german)
        self.assertEqual(self.tool("./host", **german), f"{expected}\n{expected}\n")
        self.assertEqual(self.hash_of("made.replay", "--headless"), expected)

    def test_the_package(self):
        package = self.tool(ROOT / "packaging/deb.sh", Path(LOPE).parent, ".").splitlines()[0]
        self.assert_has(self.tool("dpkg-deb", "--field", package, "Depends"), "libsdl2-2.0-0", "libgl1")
        self.tool("dpkg-deb", "--extract", package, "root")
        self.assertIn("lope run GAME", self.tool("zcat", "root/usr/share/man/man1/lope.1.gz"))
        self.lope("test", "lope:demos/playground/tour.replay", program=self.folder / "root/usr/bin/lope")
