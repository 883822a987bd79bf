"""What lope will write over, and games in zips and folders from other systems."""
import os
import subprocess
import unicodedata
import zipfile

from common import LOPE, Case, make_png

FLOOR = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n"


class Outputs(Case):
    def setUp(self):
        super().setUp()
        self.script('root:add_child(level.load "floor.obj") root:add_child(require "lope.player" {})', "game/main.lua")
        self.write("game/floor.obj", FLOOR)
        self.write("a.replay", "lope-replay 1\ngame game\n2 expect true\n")
        run = ["run", "game", "--headless", "--ticks", 2]
        self.commands = {"replay": [*run, "--record"], "png": [*run, "--screenshot"], "gif": [*run, "--capture"],
                         "xml": ["test", "a.replay", "--junit"], "navmesh": ["bake", "game/floor.obj", "-o"],
                         "csv": ["plot", "a.replay", "-o"], "svg": ["plot", "a.replay", "-o"], "bin": ["pack", "game", "-o"]}

    def test_what_lope_did_not_write_is_never_replaced(self):
        own = {"replay": "lope-replay 1\ngame game\n2 expect true\n", "png": make_png([[(1, 2, 3)]]), "gif": b"GIF89a;",
               "xml": "<?xml version='1.0'?><a/>", "csv": "tick,mine\n", "svg": "<svg/>"}
        for ending, command in self.commands.items():
            for name in (f"mine.{ending}", "README"):
                with self.subTest(command=command, name=name):
                    kept = self.write(name, own.get(ending, "notes"))
                    before = kept.read_bytes()
                    self.assertIn(name, self.lope(*command, name, status=2).stderr)
                    self.assertEqual(kept.read_bytes(), before)

    def test_an_output_replaces_its_own_kind(self):
        for ending, command in self.commands.items():
            with self.subTest(command):
                for _ in range(2):
                    self.lope(*command, f"out.{ending}")

    def test_a_plot_that_was_edited_is_kept(self):
        self.lope(*self.commands["svg"], "a.svg")
        self.write("a.svg", (self.folder / "a.svg").read_text().replace("</svg>", "<text>mine</text></svg>"))
        self.assertIn("will not write over", self.lope(*self.commands["svg"], "a.svg", status=2).stderr)

    def test_a_recording_that_was_made_into_a_test_is_kept(self):
        self.lope(*self.commands["replay"], "b.replay")
        test = self.write("b.replay", (self.folder / "b.replay").read_text().replace("2 end", "2 expect true\n2 end"))
        self.assertIn("will not write over", self.lope(*self.commands["replay"], "b.replay", status=2).stderr)
        self.assertIn("expect", test.read_text())


class Archives(Case):
    def zip(self, name, files, method=zipfile.ZIP_DEFLATED):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(self.folder / name, "w") as archive:
            for path, text in files.items():
                archive.writestr(zipfile.ZipInfo(path), text, method)
        return self.folder / name

    def play(self, game, **options):
        return self.lope("run", game, "--headless", "--ticks", 1, **options)

    def test_a_game_or_a_mod_opens_however_it_was_zipped(self):
        self.write("game/main.lua", "")
        files = {"main.lua": 'require "a.b"', "a/b.lua": 'print "ok"', "mod.json": '{"id": "m"}'}
        for start, slash, method in (("./", "/", zipfile.ZIP_STORED), ("", "\\", zipfile.ZIP_DEFLATED), ("top\\", "\\", zipfile.ZIP_DEFLATED),
                                     ("./top/", "/", zipfile.ZIP_DEFLATED), ("", "/", zipfile.ZIP_BZIP2)):
            with self.subTest(start=start, slash=slash, method=method):
                archive = self.zip("game/mods/m.zip", {start + path.replace("/", slash): text for path, text in files.items()}, method)
                self.assertEqual([self.play(game).stdout for game in (archive, "game")], ["ok\n"] * 2)

    def test_a_method_that_cannot_be_read_is_named(self):
        archive = self.zip("game.zip", {"main.lua": ""}, zipfile.ZIP_STORED)
        data = bytearray(archive.read_bytes())
        data[8] = data[data.index(b"PK\1\2") + 10] = 98
        archive.write_bytes(data)
        self.assertRegex(self.play(archive, status=(1, 2)).stderr, "main.lua.*zip it again with Deflate")

    def test_accents_are_the_same_in_every_form(self):
        forms = [unicodedata.normalize(form, "château") for form in ("NFC", "NFD")]
        for number, (typed, stored) in enumerate((a, b) for a in forms for b in forms):
            files = {"main.lua": f'require "{typed}.{typed}"', f"{stored}/{stored}.lua": 'print "ok"'}
            for path, text in files.items():
                self.write(f"{number}/{path}", text)
            self.assertEqual([self.play(game).stdout for game in (str(number), self.zip("game.zip", files))], ["ok\n"] * 2)
        archive = self.zip("windows.zip", {"main.lua": 'require "château"', "ch_teau.lua": 'print "ok"'})
        archive.write_bytes(archive.read_bytes().replace(b"ch_teau", "château".encode("cp437")))
        self.assertEqual(self.play(archive).stdout, "ok\n")

    def test_with_no_home_folder_a_game_plays(self):
        self.write("main.lua", 'require("lope.saves").set("a", 1) print "hello"')
        bare = {name: value for name, value in os.environ.items() if name != "HOME" and not name.startswith("XDG_")}
        for env in (bare, {**bare, "HOME": "/dev/null/nowhere"}):
            run = subprocess.run([LOPE, "run", ".", "--headless", "--ticks", "1"], cwd=self.folder, env=env, capture_output=True, text=True)
            self.assertEqual((run.returncode, run.stdout), (0, "hello\n"))
