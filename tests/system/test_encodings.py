"""Every kind of text file, in each encoding that a byte-order mark can name, and in some that cannot be read."""
import json
import struct

from common import PRELUDE, Case

MARKED = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]

FILES = {
    "main.lua": PRELUDE + """print(require "word", lope.tick_rate)
        root:add_child(level.load "a.obj")
        root:add_child(level.load "a.gltf")
        require("lope.nav").NavigationMesh3D.load "MeshInfo.json"
    """,
    "word.lua": 'return "é語🐇"\r\n',
    "game.json": '{"tick_rate": 50}\n',
    "tunables.json": '{"format": 1}\n',
    "mods/m/mod.json": '{"id": "m", "version": "1.0"}\n',
    "a.obj": "mtllib a.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 3 2\n",
    "a.mtl": "newmtl red\nKd 1 0 0\n",
    "a.gltf": '{"asset": {"version": "2.0"}, "nodes": [{"name": "A"}]}\n',
    "MeshInfo.json": json.dumps({"A": {"vertices": [[0, 0, 0], [1, 0, 0], [0, 0, 1]], "faces": [[0, 2, 1]]}}),
    "a.replay": "lope-replay 1\ngame .\nmods m\n2 end\n",
    "a_test.lua": 'require("lope.test").case("é", function() end)\n',
}


class Encodings(Case):
    def write_all(self, encode):
        for name, text in FILES.items():
            self.write(name, encode(text))

    def test_a_mark_names_the_encoding(self):
        for encoding in MARKED:
            with self.subTest(encoding):
                self.write_all(lambda text: ("\ufeff" + text).encode(encoding))
                run = self.lope("run", "a.replay", "--headless")
                self.assertEqual((run.stdout, run.stderr), ("é語🐇\t50\n", ""))
                self.assertIn("ok   a_test.lua: é", self.lope("test", "a_test.lua").stdout)

    def test_what_cannot_be_read_is_named(self):
        faults = {"there is a zero byte": lambda text: text.encode("utf-16-le"),
                  "says UTF-16BE, but here it is damaged or cut short": lambda text: ("\ufeff" + text).encode("utf-16-be")[:-1]}
        for name, text in FILES.items():
            for words, encode in faults.items():
                with self.subTest(name, fault=words):
                    self.write_all(str.encode)
                    self.write(name, encode(text))
                    args = ["test", name] if name == "a_test.lua" else ["run", "a.replay", "--headless"]
                    run = self.lope(*args, status=0 if name == "a.mtl" else (1, 2))
                    self.assertRegex(run.stdout + run.stderr, rf"{name}:\d+: .*{words}.*; save it as UTF-8")

    def test_saved_data_that_cannot_be_read_is_kept(self):
        self.write("game.json", '{"id": "mine"}')
        self.script('local saves = require "lope.saves" print(saves.get "a") saves.set("a", 2)')
        text = '{"format": 1, "data": {"a": 1}}\r\n'
        for data, printed in ((text.encode("utf-32"), "1\n"), (text.encode("utf-16-le"), "nil\n"), (text.encode("utf-16")[:-1], "nil\n")):
            file = self.write("data/lope/mine/saved.json", data)
            file.with_suffix(".json.backup").unlink(missing_ok=True)
            run = self.lope("run", ".", "--headless", "--ticks", 1, env={"XDG_DATA_HOME": str(self.folder / "data")})
            self.assertEqual(run.stdout, printed)
            if printed == "nil\n":
                self.assert_has(run.stderr, "saved.json:", "save it as UTF-8", "it is kept as")
                self.assertIn(data, [path.read_bytes() for path in file.parent.iterdir()])

    def test_compiled_lua_is_refused_as_that(self):
        for name, args in (("main.lua", ["run", ".", "--headless"]), ("a_test.lua", ["test", "a_test.lua"])):
            self.write(name, b"\x1bLuaT\0\x19\x93\r\n\x1a\n\0\0")
            run = self.lope(*args, status=1)
            self.assertIn("binary chunk", run.stdout + run.stderr)

    def test_a_string_for_load_is_not_decoded(self):
        self.script(r"""print(#load('return "a\0b"')(), (load("\xff\xfe1\0")))""")
        self.assertEqual(self.lope("run", ".", "--headless", "--ticks", 1).stdout, "3\tnil\n")

    def test_the_json_of_a_glb_may_be_padded_with_zeros(self):
        chunk = FILES["a.gltf"].encode() + bytes(3)
        self.write("a.glb", b"glTF" + struct.pack("<III", 2, 20 + len(chunk), len(chunk)) + b"JSON" + chunk)
        self.lope("inspect", "a.glb")
