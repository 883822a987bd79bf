"""Matches between real processes, on loopback."""
import os
import random
import re
import select
import socket
import subprocess
import threading
import time
import unittest.mock

from common import LOPE, ROOT, SANITIZED, Case, Picture

OTHER_COMPILER = ROOT / ("build/lint/release/lope" if SANITIZED else "build/other/debug/lope")  # what that command has built

RANGE = """local net = require "lope.net"
root:add_child(level.box { size = vec3(900, 1, 900), position = vec3(0, -0.5, 0) })
root:add_child(require("lope.ui").PauseMenu {})
net.left:connect(function(player) print("left", player) end)
net.received:connect(function(message, player) print("said", player, message) end)
input.add_action("dash", {})
net.spawn_players(function(number)
  local player = require "lope.player" { name = "P" .. number, player_id = number, position = vec3(0, 0, 9 * number) }
  player.jumped:connect(function() print("jump", number) end)
  function player:_unhandled_input(event)
    if event:is_action_pressed("dash") then lope.freeze(1000) end
    if event:is_action_pressed("crouch") then lope.set_paused(true) end
  end
  return player
end)
"""
JUMPS = "1 press right\n" + "".join(f"{tick} tap jump\n" for tick in range(60, 300, 60))


class Peer:
    def __init__(self, case, name, args, program):
        self.case, self.name = case, name
        files = [case.enterContext(open(case.folder / f"{name}.{kind}", "w")) for kind in ("out", "err")]
        self.process = case.enterContext(subprocess.Popen([program, "run", "--headless", "--hash", *map(str, args)], cwd=case.folder,
                                                          stdout=files[0], stderr=files[1]))
        case.addCleanup(self.process.kill)

    def read(self, kind):
        return (self.case.folder / f"{self.name}.{kind}").read_text(errors="replace")

    def says(self, pattern):
        deadline = time.monotonic() + 60
        while not (found := re.search(pattern, self.read("err"))):
            self.case.assertLess(time.monotonic(), deadline, self.read("err"))
            time.sleep(0.02)
        return found

    def finish(self, status=0):
        self.case.assertEqual(self.process.wait(90), status, self.read("err"))
        return self.read("out")


class Match(Case):
    def setUp(self):
        super().setUp()
        self.script(RANGE, "game/main.lua")
        self.count = 0

    def start(self, *args, game="game", does=None, program=LOPE):
        self.count += 1
        if does:
            args += "--replay", self.write(f"{self.count}.replay", "lope-replay 1\n" + does)
        return Peer(self, self.count, [game, *args], program)

    def host(self, *args, **options):
        host = self.start("--host", 0, *args, **options)
        self.address = host.says(r"hosting on (127\.0\.0\.1:\d+)")[1]
        return host

    def join(self, *args, **options):
        return self.start("--join", self.address, *args, **options)

    def relay(self, change):
        """Puts a relay before the host, for one client. `change` makes a list of datagrams of each."""
        relay, host = self.enterContext(socket.socket(type=socket.SOCK_DGRAM)), ("127.0.0.1", int(self.address.split(":")[1]))
        relay.bind(("127.0.0.1", 0))
        done = threading.Event()

        def carry(client=None):
            while not done.is_set():
                if select.select([relay], [], [], 0.1)[0]:
                    data, source = relay.recvfrom(4096)
                    client = client if source == host else source
                    for each in change(data):
                        relay.sendto(each, client if source == host else host)
        thread = threading.Thread(target=carry)
        thread.start()
        self.addCleanup(lambda: (done.set(), thread.join()))
        return "%s:%d" % relay.getsockname()

    def lose_packets(self, share):
        """Unlike --loss, it loses the handshake's too."""
        chance = random.Random(1)
        return self.relay(lambda data: [data] * (chance.random() >= share))

    def test_one_on_the_line_learns_nothing_and_changes_nothing(self):
        seen, chance = [], random.Random(1)

        def meddle(data):
            seen.append(data)
            forged = bytearray(data)
            forged[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
            return [data, forged, data, chance.choice(seen)]
        options = ["--password", "open sesame", "--ticks", 120]
        host = self.host(*options, "--wait-for", 1, "--", "an argument")
        peer = self.start("--join", self.relay(meddle), *options, does='30 message "meet at dawn"\n40 tap jump\n')
        self.assertEqual(peer.finish(), host.finish())
        self.assertEqual([host.read("out").count(line) for line in ("said\t1\tmeet at dawn", "jump\t1")], [1, 1])
        self.assertGreater(len(seen), 50)
        self.assertNotRegex(b"".join(seen), rb"sesame|dawn|jump|argument|main\.lua")

    def test_by_name_and_over_ipv6(self):
        host = self.host("--ticks", 30, "--wait-for", 1)
        self.assertEqual(self.start("--join", "localhost:" + self.address.split(":")[1]).finish(), host.finish())
        self.assertIn("in brackets", self.lope("run", "game", "--headless", "--join", "::1:7777", status=2).stderr)
        try:
            self.enterContext(socket.socket(socket.AF_INET6, socket.SOCK_DGRAM)).bind(("::1", 0))
        except OSError:
            self.skipTest("this machine has no IPv6")
        host = self.start("--host", "[::1]:0", "--ticks", 30, "--wait-for", 1)
        self.assertEqual(self.start("--join", host.says(r"hosting on (\[::1\]:\d+)")[1]).finish(), host.finish())

    @unittest.skipIf(SANITIZED, "the other compiler's build is not there yet")
    def test_four_play_the_tunnel_fight_with_two_compilers(self):
        game, does = ROOT / "scripts/demos/tunnel", "1 press ship_forward\n40 tap fire\n50 mouse move 30 9\n90 tap fire\n"
        options = {"game": game, "does": does}
        host = self.host("--ticks", 240, "--wait-for", 4, "--seed", 5, "--record", "match.replay", **options)
        peers = [self.join("--ticks", 240, *args, program=program, **options) for args, program in [
            (["--fps", 5], LOPE), (["--loss", 30, "--delay", 80, "--jitter", 40], LOPE), ([], OTHER_COMPILER)]]
        self.assertEqual({peer.finish() for peer in [*peers, host]}, {self.hash_of("match.replay", "--headless") + "\n"})
        self.assertEqual((self.folder / "match.replay").read_text().count("press fire"), 8)

    def test_two_animated_players_with_two_compilers(self):
        options = {"game": ROOT / "scripts/demos/mill", "does": "1 press forward\n40 tap wave\n70 tap jump\n90 press left\n"}
        host = self.host("--ticks", 200, "--wait-for", 2, "--record", "match.replay", **options)
        peer = self.join("--ticks", 200, "--loss", 20, "--delay", 60, program=OTHER_COMPILER, **options)
        self.assertEqual({peer.finish(), host.finish()}, {self.hash_of("match.replay", "--headless") + "\n"})
        self.assertEqual((self.folder / "match.replay").read_text().count("press wave"), 2)

    def test_two_play_the_last_lantern(self):
        options = {"game": ROOT / "scripts/lantern", "does": "20 tap ui_accept\n70 press forward\n"}
        host = self.host("--ticks", 160, "--wait-for", 2, "--record", "match.replay", **options)
        peer = self.join("--ticks", 160, "--delay", 40, **options)
        self.assertEqual({peer.finish(), host.finish()}, {self.hash_of("match.replay", "--headless") + "\n"})

    def test_nine_in_ten_lost_among_friends(self):
        host = self.host("--ticks", 360, "--wait-for", 3, "--trust", does=JUMPS)
        peers = [self.join("--loss", 90, "--delay", 100, "--ticks", 360, does=JUMPS),
                 self.start("--join", self.lose_packets(0.9), "--delay", 100, "--fps", 5, "--ticks", 360, does="1 press left\n")]
        outputs = {peer.finish() for peer in [*peers, host]}
        self.assertEqual(len(outputs), 1)
        self.assertEqual(outputs.pop().count("jump\t1"), 4)
        for peer in peers:
            peer.says("corrected on 0 of")

    def test_one_is_killed_and_one_joins_late(self):
        host = self.host("--ticks", 780, "--wait-for", 2)
        self.assertIn("--host 0.0.0.0:", host.says("only this machine.*")[0])
        killed = self.join("--ticks", 780, does=JUMPS)
        killed.says("joined as player 1")
        stays = self.join("--ticks", 780, does='60 message "hello there"\n')
        stays.says("joined as player 2")
        killed.process.kill()
        host.says("player 1 leaves: nothing more was heard")
        late = self.join()
        self.assertEqual({late.finish(), stays.finish()}, {host.finish()})
        self.assert_has(late.read("out"), "said\t2\thello there", "left\t1")
        late.says("joined as player 1")

    def test_a_menu_a_freeze_and_a_pause_stop_only_their_player(self):
        host = self.host("--ticks", 200, "--wait-for", 4, "--record", "match.replay",
                         does="1 press right\n200 expect P1.position.x > 18 and not P1:is_paused() and #net.get_players() == 4\n")
        peers = [self.join("--ticks", 200, does=f"1 press right\n30 {what}\n") for what in ("tap dash", "tap crouch", "tap pause")]
        self.assertEqual(len({peer.finish() for peer in [*peers, host]}), 1)
        numbers = [peer.says(r"as player (\d)")[1] for peer in peers]
        record = self.folder / "match.replay"
        record.write_text(record.read_text().replace("200 end", "200 expect P%s.position.x < 9 and P%s:is_paused() and P%s.position.x > 9" % tuple(numbers)))
        self.lope("test", record)
        for number in (1, numbers[1]):
            self.lope("run", record, "--headless", "--player", number, "--screenshot", f"{number}.png")
        self.assertNotEqual(Picture(self.folder / "1.png")[640, 440], Picture(self.folder / f"{numbers[1]}.png")[640, 440])

    def test_quitting_by_the_menu_ends_only_that_peer(self):
        host = self.host("--ticks", 240, "--wait-for", 2, does="240 expect #net.get_players() == 1\n")
        self.join("--ticks", 240, does="20 tap pause\n22 key tap Up\n24 key tap Return\n").finish()
        self.assertIn("left\t2", host.finish())

    def test_what_keeps_a_peer_out_is_named(self):
        self.write("game/rules.json", "[1,\n2]")
        host = self.host("--password", "sesame")
        self.assertIn("is in use", self.lope("run", "game", "--headless", "--host", self.address, status=2).stderr)
        self.write("mod/mod.json", '{"id": "extra"}')
        for folder, source, rules in (("edited", RANGE + "-- mine", "[1,\n2]"), ("lacking", RANGE, None), ("crlf", RANGE, "[1,\r\n2]")):
            self.script(source, f"{folder}/main.lua")
            if rules:
                self.write(f"{folder}/rules.json", rules)
        self.lope("run", "game", "--headless", "--ticks", 1, "--record", "old.replay")
        kept = (self.folder / "old.replay").read_text()
        known = ["--password", "sesame"]
        refused = [(self.join(*args, game=game), words) for game, args, words in [
            ("game", [], "needs a --password"), ("game", ["--password", "x"], "password is wrong"), ("edited", known, "main.lua is not the same"),
            ("lacking", known, "rules.json is in the host's game and not"), ("game", [*known, "--mod", "mod", "--record", "old.replay"], "the mod 'extra' is in the joiner's")]]
        for peer, words in refused:
            peer.finish(2), peer.says(words), host.says(words)
        self.assertEqual((self.folder / "old.replay").read_text(), kept)
        with socket.socket(type=socket.SOCK_DGRAM) as stranger:
            chance = random.Random(1)
            for _ in range(500):
                stranger.sendto(chance.randbytes(chance.choice((1, 9, 60, 1400, 9000))), ("127.0.0.1", int(self.address.split(":")[1])))
        peer = self.join(*known, game="crlf")
        peer.says("joined as player 1")
        host.process.kill()
        peer.finish(1), peer.says("the host is lost")

    def test_a_bot_whose_replay_is_wrong_or_cut_short_fails(self):
        self.host("--ticks", 40, "--wait-for", 2)
        short, misspelt = self.join(does="200 expect true\n"), self.join("--ticks", 40, does="9 tap jmup\n")
        short.finish(1), short.says("never judged"), short.says("ended on the host")
        misspelt.finish(2), misspelt.says("did you mean 'jump'")

    def test_an_endless_loop_that_a_client_sets_off_is_an_error_for_all(self):
        self.script('lope.every(1, function() while input.is_action_pressed("jump") do end end)', "game/main.lua")
        host = self.host("--time-limit", 200)
        for side in (self.join("--time-limit", 200, "--ticks", 9000, does="30 press jump\n"), host):
            side.finish(1), side.says("main.lua:1: this has run for")

    def test_a_script_that_is_saved_during_a_match_changes_nothing(self):
        for game in "ab":
            self.script('lope.wait(60) require "later"', f"{game}/main.lua")
            self.write(f"{game}/later.lua", "print 'old'")
        host = self.host("--ticks", 70, "--wait-for", 1, game="a")
        self.write("a/later.lua", "print 'new'")
        self.assertEqual({self.join(game="b").finish()[:3], host.finish()[:3]}, {"old"})

    def test_a_desync_leaves_both_replays(self):
        for game in ("a", "b"):
            self.script('lope.wait(30) require "later"', f"{game}/lone.lua")
            self.write(f"{game}/later.lua", f'require("lope").root.name = "{game}"')
        host = self.host("--ticks", 180, "--wait-for", 1, game="a/lone.lua")
        peer = self.join(game="b/lone.lua")
        peer.finish(1), host.finish()
        for side in (peer, host):
            side.says("desync: on tick 60")
            self.lope("test", side.says(r"lope run (\S+)")[1])

    def test_a_large_game_whose_hashes_come_late_finds_a_desync_in_a_global(self):
        for game, score in (("a", 1), ("b", 2)):
            self.script('rows = {} for i = 1, 90000 do rows[i] = { i } end lope.wait(90) require "later"', f"{game}/lone.lua")
            self.write(f"{game}/later.lua", f"rows[7][1] = {score}")
        host = self.host("--ticks", 240, "--wait-for", 1, game="a/lone.lua")
        peer = self.join(game="b/lone.lua")
        peer.finish(1), host.finish()
        peer.says("desync: on tick 120")

    def test_all_get_the_hosts_saved_data_and_the_host_alone_writes(self):
        self.write("game/game.json", '{"id": "mine"}')
        self.script('local saves = require "lope.saves" print(saves.get "n") lope.wait(9) saves.set("n", saves.get "n" + 1)', "game/main.lua")
        files = [self.write(f"{name}/lope/mine/saved.json", '{"format": 1, "data": {"n": %d}}' % n) for name, n in (("a", 1), ("b", 7))]
        with unittest.mock.patch.dict(os.environ, XDG_DATA_HOME=str(self.folder / "a")):
            host = self.host("--ticks", 30, "--wait-for", 1)
            os.environ["XDG_DATA_HOME"] = str(self.folder / "b")
            self.assertEqual(self.join().finish(), host.finish())
        self.assertEqual([re.search(r'"n": (\d)', file.read_text())[1] for file in files], ["2", "7"])

    def test_the_host_switches_a_failing_mod_off_for_all(self):
        self.write("game/mods/bad/mod.json", '{"id": "bad"}')
        self.script('lope.wait(40) error "boom"', "game/mods/bad/main.lua")
        host = self.host("--ticks", 120, "--wait-for", 1)
        peer = self.join("--delay", 50)
        self.assertEqual(peer.finish(), host.finish())
        peer.says("switched off the mod 'bad'")

    def test_the_host_finds_a_mod_that_makes_the_game_fail(self):
        for name, source in (("calm", ""), ("odd", "lope.after(50, error)")):
            self.write(f"game/mods/{name}/mod.json", '{"id": "%s"}' % name)
            self.script(source, f"game/mods/{name}/main.lua")
        host = self.host("--ticks", 120, "--wait-for", 1)
        peer = self.join()
        self.assertEqual(peer.finish(), host.finish())
        self.assertEqual(re.findall(r"switched off the mod '(\w+)'", peer.read("err")), ["odd"])


class SplitScreen(Case):
    def test_each_local_player_gets_a_part(self):
        self.script("""require("lope.net").spawn_players(function(number)
            return camera.Camera3D { position = vec3(0, 0, 9 * number), level.box { size = vec3(5, 5, 1),
              position = vec3(0, 0, -2), color = ({ "#ff0000", "#00ff00", "#0000ff" })[number] } } end)""")
        self.write("a.replay", "lope-replay 1\ngame .\n1 player 2 join\n1 player 3 join\n2 end\n")
        self.lope("run", "a.replay", "--headless", "--screenshot", "a.png")
        picture = Picture(self.folder / "a.png")
        pixels = [picture[x, y] for x, y in ((320, 180), (960, 180), (320, 540))]
        self.assertEqual([pixel.index(max(pixel)) for pixel in pixels], [0, 1, 2])
