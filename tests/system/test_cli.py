"""The command line, game.json, and the forms that a game may take."""
import re
import signal
import subprocess
import time
import zipfile

from common import LOPE, ROOT, Case


class Commands(Case):
    def test_wrong_calls_exit_2_and_say_why(self):
        self.script("")
        for args, words in [(["rnu"], "did you mean 'run'"), (["run"], "needs a game"), (["run", "nowhere"], "nowhere: No such"),
                            (["run", ".", "--hedless"], "did you mean '--headless'"), (["run", ".", "--ticks"], "needs a value"),
                            (["run", ".", "--ticks", "-1"], "whole number"), (["run", ".", "x"], "after --"),
                            (["run", ROOT / "docs"], "no main.lua"), (["run", ROOT / "LICENSE"], "folder or a zip"),
                            (["run", "."], "--headless"), (["inspect"], "one level file"), (["test", "."], "found no"),
                            (["test", "gone"], "gone: No such"),
                            (["run", ".", "--headless", "--record", "no/folder.replay"], "cannot be written")]:
            with self.subTest(args):
                self.assertIn(words, self.lope(*args, status=2).stderr)

    def test_the_time_limits_of_loading_and_of_a_tick(self):
        self.script("if lope.args[1] then lope.wait(2) end while true do end")
        self.write("game.json", '{"time_limit": 100, "load_time_limit": 300}')
        self.assertIn("0.3 seconds", self.lope("run", ".", "--headless", status=1).stderr)
        self.assertIn("0.1 seconds", self.lope("run", ".", "--headless", "--", "later", status=1).stderr)
        self.write("game.json", '{"time_limit": 4}')
        self.assert_has(self.lope("run", ".", "--headless", status=2).stderr, "time_limit", "milliseconds")

    def test_time_spent_waiting_for_the_processor_does_not_count(self):
        self.script('lope.every(1, function() for _ = 1, 200000 do end end) lope.wait(2) warn "begun"')
        with subprocess.Popen([LOPE, "run", ".", "--headless", "--ticks", "900", "--time-limit", "500"], cwd=self.folder,
                              stderr=subprocess.PIPE, text=True) as game:
            game.stderr.readline()
            game.send_signal(signal.SIGSTOP)
            time.sleep(1.2)
            game.send_signal(signal.SIGCONT)
            self.assertEqual((game.stderr.read(), game.wait(60)), ("", 0))

    def test_a_key_that_is_there_twice_gets_a_warning(self):
        self.script("")
        self.write("game.json", '{"tick_rate": 60, "tick_rate": 30}')
        self.write("tunables.json", '{"Player": {}, "Player": {}}')
        self.assert_has(self.lope("run", ".", "--headless", "--ticks", 1).stderr, 'game.json:1: "tick_rate" is there twice',
                        'tunables.json: "Player" is there twice')

    def test_every_command_has_help(self):
        for command in re.findall(r"^  lope ([a-z]+) [A-Z]", self.lope("--help").stdout, re.M):
            self.assertIn(f"  lope {command} ", self.lope(command, "--help").stdout)

    def test_prints_arguments_and_the_exit_status(self):
        self.script('print(#lope.args, lope.args[2]) warn("careful") lope.wait(3) print(lope.tick()) lope.quit(7)')
        run = self.lope("run", ".", "--headless", "--", "a", "--ticks", status=7)
        self.assertEqual((run.stdout, run.stderr), ("2\t--ticks\n3\n", "warning: main.lua:1: careful\n"))
        self.assertEqual(self.lope("run", ".", "--headless", "--ticks=2").stdout, "0\tnil\n")

    def test_a_folder_a_zip_and_a_script_are_one_game(self):
        files = {"main.lua": 'print(require "lib.answer", require("lope").tick_rate)', "lib/answer.lua": "return 42",
                 "game.json": '{"tick_rate": 30}'}
        for archive, inner in (("flat.zip", ""), ("nested.zip", "my game/")):
            with zipfile.ZipFile(self.folder / archive, "w", zipfile.ZIP_DEFLATED) as file:
                for name, text in files.items():
                    file.writestr(inner + name, text)
                    self.write(f"gäme/{name}", text)
        for game in ("gäme", "gäme/main.lua", "flat.zip", "nested.zip"):
            self.assertEqual(self.lope("run", game, "--headless", "--ticks", 1).stdout, "42\t30\n")

    def test_files_as_editors_save_them(self):
        for encoding in ("utf-8-sig", "utf-16"):
            self.write("main.lua", '#!/usr/bin/env lope\r\nprint("é", require("lope").tick_rate)\r\n'.encode(encoding))
            self.write("game.json", '{\r\n\t"tick_rate": 50\r\n}'.encode(encoding))
            self.write("a.replay", "lope-replay 1\r\ngame .\r\n1\tKEY Down left shift\r\n2 end\r\n".encode(encoding))
            self.assertEqual(self.lope("run", "a.replay", "--headless").stdout, "é\t50\n")

    def test_a_wrong_game_json_gets_its_line(self):
        self.script("")
        for text, words in [('"tickrate": 60', "did you mean 'tick_rate'"), ('"tick_rate": 0', "from 1 to 1000"),
                            ('"actions": {"jump": ["key:Spce"]}', "did you mean 'Space'"), ('"format": 2', "newer lope"),
                            ('"actions": {"jump": "key:Space"}', "must be a list"), ('"actions": {"a": ["Space"]}', "key:Space"),
                            ('"tick_rate": 60,,', "JSON"), ('"tick_rate": 60,', "comma after the last"), ('"actions": {"a": ["key:A", ]}', "comma after the last"),
                            ('// fast', "no comments"), ('"tick_rate": NaN', "finite")]:
            with self.subTest(text):
                self.write("game.json", '{\n"title": "x",\n%s}' % text)
                self.assert_has(self.lope("run", ".", "--headless", status=2).stderr, "game.json:3:", words)

    def test_a_game_cannot_follow_a_link_out_of_its_folder(self):
        self.script('require "secret"', "game/main.lua")
        (self.folder / "game/secret.lua").symlink_to(self.write("secret.lua", "print('leaked')"))
        self.assertIn("may not follow links", self.lope("run", "game", "--headless", "--ticks", 1, status=1).stderr)

    def test_without_opengl_the_message_is_clear(self):
        self.script("")
        run = self.lope("run", ".", "--headless", "--ticks", 1, "--screenshot", "a.png", status=2,
                        env={"SDL_VIDEO_EGL_DRIVER": "/no/such.so", "__EGL_VENDOR_LIBRARY_FILENAMES": "/no/such.json"})
        self.assertIn("OpenGL 3.3", run.stderr)


class LuaTests(Case):
    def test_failures_name_the_line_and_leave_a_replay(self):
        self.script('root:add_child(lope.Node3D { name = "Box" })', "game/main.lua")
        self.write("game/tests/a_test.lua", """local test = require "lope.test"
            test.case("bad", function() test.open(".."):tap("jump"):wait(3):expect("Box.position.y > 1") end)
            test.case("good", function() test.equal(test.open(".."):read("Box.name"), "Box") end)""")
        self.write("game/tests/b_test.lua", "assert(1 + 1 == 2)")
        self.write("game/tests/c_test.lua", "this is not Lua")
        output = self.lope("test", "game", status=1).stdout
        self.assert_has(output, "a_test.lua:2: tick 3: expect failed", "Box.position.y = 0", "c_test.lua:1:")
        self.assertEqual(output.splitlines()[-1], "2 passed, 2 failed")
        with open(re.search(r"lope run (\S+)", output)[1]) as replay:
            self.assertIn("1 press jump\n1 release jump\n3 end", replay.read())
