"""Saved data: across runs, kills, full disks and recordings."""
import json
import os
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

from common import LOPE, ROOT, Case


class Saves(Case):
    def setUp(self):
        super().setUp()
        self.env = {"XDG_DATA_HOME": str(self.folder / "data")}
        self.file = self.folder / "data/lope/mine/saved.json"
        self.write("game.json", '{"id": "mine"}')

    def play(self, source, *args, **options):
        self.script('local saves = require "lope.saves" ' + source)
        return self.lope("run", ".", "--headless", "--ticks", 30, *args, env=self.env, **options)

    def test_values_come_back_as_they_were(self):
        self.play('saves.set("a", { 1, 2.0, 0.1 + 0.2, "é\\n\\"", true, { at = vec3(1, 2, 3) } })')
        run = self.play('local a = saves.get "a" print(a[1], a[2], a[3] == 0.1 + 0.2, a[4] == "é\\n\\"", a[5], a[6].at.z)')
        self.assertEqual(run.stdout, "1\t2\ttrue\ttrue\ttrue\t3.0\n")
        self.assertIn("cannot be saved", self.play('saves.set("a", print)', status=1).stderr)

    def test_each_migration_runs_once(self):
        step = "function() print(%d) end, "
        self.assertEqual(self.play("saves.migrate {" + step % 1 + "}").stdout, "1\n")
        self.assertEqual(self.play("saves.migrate {" + step % 1 + step % 2 + "}").stdout, "2\n")
        self.assertIn("newer version", self.play("saves.migrate {}", status=1).stderr)

    def test_bindings_are_kept(self):
        self.play('saves.keep_bindings() input.set_bindings("jump", { "key:J" })')
        self.assertEqual(self.play('saves.keep_bindings() print(table.unpack(input.get_bindings "jump"))').stdout, "key:J\n")

    def test_a_recording_holds_what_was_read_and_its_replay_writes_nothing(self):
        count = 'saves.set("runs", saves.get("runs", 0) + 1) print(saves.get "runs")'
        self.assertEqual([self.play(count, *args).stdout for args in ([], ["--record", "a.replay"], [])], ["1\n", "2\n", "3\n"])
        self.assertEqual(self.lope("run", "a.replay", "--headless", env=self.env).stdout, "2\n")
        self.assertEqual(json.loads(self.file.read_text()), {"format": 1, "data": {"runs": 3}})

    def test_a_kill_leaves_a_whole_file(self):
        self.script('local saves = require "lope.saves" local n = saves.get("n", 0) '
                    'lope.every(1, function() n = n + 1 saves.set("n", n) saves.set("pad", ("x"):rep(200000) .. n) end)')
        last = 0
        for wait in range(12):
            with subprocess.Popen([LOPE, "run", ".", "--headless"], cwd=self.folder, env={**os.environ, **self.env}) as game:
                while game.poll() is None and not (self.file.exists() and json.loads(self.file.read_text())["data"]["n"] > last):
                    time.sleep(0.002)
                time.sleep(wait / 1000)
                game.kill()
            data = json.loads(self.file.read_text())["data"]
            self.assertGreater(data["n"], last)
            self.assertEqual(data["pad"], "x" * 200000 + str(last := data["n"]))
        self.play("")
        self.assertLessEqual(set(os.listdir(self.file.parent)), {"saved.json", "saved.json.backup"})

    def test_a_full_disk_keeps_what_was_there(self):
        self.play('saves.set("a", 1)')
        before = self.file.read_text()
        self.file.symlink_to(self.file.rename(self.folder / "synced.json"))
        self.script('require("lope.saves").set("a", ("x"):rep(9000)) lope.wait(2) print "went on"')
        run = subprocess.run([LOPE, "run", ".", "--headless", "--ticks", "3"], cwd=self.folder, env={**os.environ, **self.env}, text=True,
                             capture_output=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
        self.assertEqual((run.returncode, run.stdout), (0, "went on\n"))
        self.assertIn("still there", run.stderr)
        self.assertEqual({path.name: path.read_text() for path in self.file.parent.iterdir()}, {"saved.json": before, "saved.json.backup": before})

    def test_a_link_stays_a_link(self):
        self.play('saves.set("a", 1)')
        self.file.symlink_to(synced := self.file.rename(self.folder / "synced.json"))
        self.play('saves.set("a", 2)')
        self.assertEqual((self.file.is_symlink(), json.loads(synced.read_text())["data"]), (True, {"a": 2}))
        synced.unlink()
        self.assertEqual(self.play('print(saves.get "a")').stdout, "2\n")

    def test_two_at_once_keep_each_others_keys(self):
        self.play('saves.set("old", 0) saves.set("both", 0)')
        self.script('local saves = require "lope.saves" warn "open" lope.wait(120) saves.set("slow", 1) saves.set("both", 1)', "slow/main.lua")
        self.write("slow/game.json", '{"id": "mine"}')
        with subprocess.Popen([LOPE, "run", "slow", "--headless", "--host", "0", "--ticks", "130"], cwd=self.folder, text=True,
                              env={**os.environ, **self.env}, stderr=subprocess.PIPE) as slow:
            next(line for line in slow.stderr if "open" in line)
            slow.send_signal(signal.SIGSTOP)
            try:
                self.play('saves.set("quick", 2) saves.set("both", 2) saves.set("old", nil)')
            finally:
                slow.send_signal(signal.SIGCONT)
            slow.communicate()
        self.assertEqual(json.loads(self.file.read_text())["data"], {"slow": 1, "quick": 2, "both": 1})

    def test_a_mod_cannot_use_up_the_games_room(self):
        self.write("log/mod.json", '{"id": "log"}')
        self.write("log/main.lua", 'for i = 1, 10 do require("lope.saves").set("k" .. i, ("x"):rep(100000)) end '
                   'require("lope").wait(2) require("lope.saves").set("more", ("x"):rep(100000))')
        run = self.play('lope.wait(9) saves.set("own", ("y"):rep(900000))', "--mod", "log")
        self.assert_has(run.stderr, "the mod 'log' is switched off", "1 MB")
        self.assertEqual(self.play('saves.set("small", 1) print(#saves.get "own")').stdout, "900000\n")

    def test_what_was_saved_outlives_playing_again_without_a_mod(self):
        self.write("m/mod.json", '{"id": "m"}')
        self.script('root:get_node("Sign"):queue_free() root.bonus = 5 require("lope.saves").set("own", 7)', "m/main.lua")
        run = self.play("""local sign = root:add_child(lope.Node3D { name = "Sign" })
            lope.wait(2) saves.set("coins", root.bonus or 1) saves.set("won", root.bonus and true)
            lope.wait(20) print(sign.position) lope.wait(2) saves.set("later", 1)""", "--mod", "m")
        self.assertEqual(json.loads(self.file.read_text())["data"], {"coins": 1, "won": True, "later": 1, "mod:m/own": 7})
        self.assertEqual(json.loads(Path(re.search("also kept as (.*)", run.stderr)[1]).read_text())["data"]["coins"], 5)

    def test_a_mods_bindings_are_not_taken_for_the_players(self):
        self.write("m/mod.json", '{"id": "m"}')
        self.script('input.set_bindings("jump", { "key:Q" }) input.set_bindings("crouch", { "key:Q" })', "m/main.lua")
        self.play('saves.keep_bindings() input.set_bindings("jump", { "key:J" })')
        show = 'saves.keep_bindings() lope.wait(2) print(input.get_bindings("jump")[1], input.get_bindings("crouch")[1] == "key:Q")'
        self.assertEqual([self.play(show, *args).stdout for args in (["--mod", "m"], [])], ["key:J\ttrue\n", "key:J\tfalse\n"])

    def test_tables_with_any_plain_keys_come_back(self):
        self.play('saves.set("a", { [3] = "c", [900] = { [-1] = vec3.UP }, [0.5] = 1, ["3"] = "text", [true] = false })')
        run = self.play('local a = saves.get "a" print(a[3], a[900][-1].y, a[0.5], a["3"], a[true])')
        self.assertEqual(run.stdout, "c\t1.0\t1\ttext\tfalse\n")

    def test_bindings_of_later_actions_are_kept(self):
        source = 'saves.keep_bindings() lope.wait(5) input.add_action("late", { "key:U" }) '
        self.play(source + 'lope.wait(2) input.set_bindings("late", { "key:I" })')
        self.play('saves.keep_bindings() input.set_bindings("jump", { "key:J" })')
        self.assertEqual(self.play(source + 'print(input.get_bindings("late")[1], input.get_bindings("jump")[1])').stdout, "key:I\tkey:J\n")

    def test_a_damaged_file_falls_back_on_the_last_good_one(self):
        self.play('saves.set("a", 1) lope.wait(2) saves.set("a", 2)')
        for damage in (b"", b"\0" * 40, self.file.read_bytes()[:-9]):
            self.write(self.file, damage)
            run = self.play('print(saves.get "a")')
            self.assertEqual(run.stdout, "2\n")
            self.assertIn("the last good copy", run.stderr)

    def test_a_damaged_or_newer_file_is_never_lost(self):
        self.write(self.file, '{"format": 2, "data": []}')
        self.assertIn("newer lope", self.play("", status=2).stderr)
        self.write(self.file, '{"format": 1, "da')
        self.assertIn("damaged", self.play('saves.set("a", 1)').stderr)
        self.assertIn('{"format": 1, "da', [path.read_text() for path in self.file.parent.iterdir()])

    def test_the_sample_of_format_1(self):
        self.write(self.file, (ROOT / "tests/formats/v1/saved.json").read_text())
        run = self.play('print(saves.get("best")[2], saves.get("door").y, saves.get "name", saves.get "version")')
        self.assertEqual(run.stdout, "12.5\t2.0\tZoë\t1\n")

    def test_the_sample_with_keys_of_other_kinds(self):
        self.write(self.file, (ROOT / "tests/formats/v1_additions/saved.json").read_text())
        self.assertEqual(self.play('print(saves.get("stars")[12], saves.get("stars").total)').stdout, "3\t4\n")
