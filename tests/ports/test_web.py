"""Packed games in headless Chromium, on pages that `lope serve` shows on loopback."""
import json
import re
import shutil
import zipfile

from common import LOPE, ROOT, Picture
from ports import PortCase

GAME = """local saves, ui = require "lope.saves", require "lope.ui"
root:add_child(level.box { size = vec3(200, 1, 200), position = vec3(0, -0.5, 0) })
local player = root:add_child(require "lope.player" { name = "Player" })
root:add_child(ui.PauseMenu {})
player.jumped:connect(function() saves.set("jumps", saves.get("jumps", 0) + 1) end)
player.landed:connect(function() print("jumps", saves.get("jumps", 0)) end)
root:add_child(lope.Node { process_mode = "always", _input = function(_, event) assert(event.key ~= "B", "boom at " .. player.position.z) end,
  _process = function()
    if lope.tick() % 10 == 0 then print(lope.is_paused() and "paused" or player.position.z < -2 and "far" or "near", player.rig.camera.global_basis.z.x ~= 0 and "turned") end
    while input.is_action_pressed("crouch") do end
  end })
print("had", saves.get("jumps", 0))
"""


class Web(PortCase):
    def serve(self, game):
        return re.search(r"http://\S+", self.start([LOPE, "serve", game, "--port", 0]).stdout.readline())[0]

    def browse(self, url, steps, *flags, before="", **context):
        script = f"{before}; await page.goto({json.dumps(url)}); {steps}"
        run = self.call(["node", ROOT / "tests/ports/browser.mjs", json.dumps(context), script, *flags])
        self.assertNotRegex(run.stderr, "page error|GL_INVALID|WebGL:")
        return json.loads(run.stdout)

    def serve_game(self, settings="{}"):
        self.script(GAME, "game/main.lua")
        self.write("game/game.json", settings)
        self.lope("pack", "game", "-o", "game.zip")
        return self.serve("game.zip")

    def test_it_is_played_by_keyboard_and_mouse_and_goes_on_after_a_reload(self):
        url = self.serve_game()
        self.assertIn("index.html", zipfile.ZipFile(self.folder / "game.zip").namelist())
        self.assertEqual(self.browse(url, r"""
          const had = await printed(/^had/); await printed(/^near/);
          const sound = () => page.evaluate(() => window.speaker.state);
          await page.keyboard.down("w"); await printed(/^far\sfalse/); await page.keyboard.up("w");
          await page.mouse.click(200, 150); await page.waitForFunction(() => document.pointerLockElement && window.speaker.state === "running");
          await page.mouse.move(260, 150, { steps: 5 }); await printed(/turned/);
          await page.keyboard.press("Space"); await printed(/^jumps\s1/);
          await page.evaluate(() => document.exitPointerLock()); await printed(/^paused/);
          await page.reload(); const has = await printed(/^had/); await printed(/^near/);
          await page.keyboard.press("Space"); return [had, has, await printed(/^jumps\s[1-9]/)]""",
            before="await page.addInitScript(() => { window.AudioContext = class extends AudioContext { constructor(...all) { super(...all); window.speaker = this; } }; })"),
            ["had\t0", "had\t1", "jumps\t2"])

    def test_it_is_played_by_touch(self):
        self.assertEqual(self.browse(self.serve_game(), r"""
          await printed(/^near/);
          await touch("touchStart", [70, 200]); await touch("touchMove", [70, 150]); await printed(/^far\sfalse/);
          await touch("touchStart", [70, 150], [431, 221]); const jumps = await printed(/^jumps\s[1-9]/); await touch("touchEnd");
          await touch("touchStart", [300, 90]); await touch("touchMove", [340, 90]); await printed(/turned/); await touch("touchEnd");
          await page.touchscreen.tap(459, 21); await printed(/^paused/);
          await page.touchscreen.tap(240, 122); await printed(/^far/); return jumps""", hasTouch=True, isMobile=True), "jumps\t1")

    def test_it_is_played_by_pad(self):
        pad = """await page.addInitScript(() => {
          window.pad = { id: "Test pad (STANDARD GAMEPAD)", index: 0, connected: true, mapping: "standard", timestamp: 1, axes: [0, 0, 0, 0],
            buttons: Array.from({ length: 17 }, () => ({ pressed: false, value: 0 })) };
          navigator.getGamepads = () => [window.pad]; })"""
        self.assertRegex(self.browse(self.serve_game(), r"""
          for (const tilt of [-0.1, -1]) { // SDL takes an axis's first value for its rest
            await printed(/^near/); await printed(/^near/); await page.evaluate((tilt) => { pad.axes[1] = tilt; pad.timestamp++; }, tilt);
          }
          await printed(/^far/);
          await page.evaluate(() => { pad.buttons[0] = { pressed: true, value: 1 }; pad.timestamp++; }); return printed(/^jumps\s[1-9]/)""", before=pad), "1$")

    def test_the_canvas_follows_the_window_and_fills_the_screen(self):
        self.assertEqual(self.browse(self.serve_game('{"title": "<b>\\"{{settings}}&"}'), """
          await printed(/^near/); const first = await page.evaluate(() => [canvas.width, canvas.height]);
          await page.setViewportSize({ width: 200, height: 300 }); await page.waitForFunction(() => canvas.width === 400 && canvas.height === 600);
          await page.evaluate(() => document.exitPointerLock()); await page.click("#fullscreen"); await page.waitForFunction(() => document.fullscreenElement);
          return [first, await page.title(), await page.textContent("h1")]""", deviceScaleFactor=2), [[960, 540], *['<b>"{{settings}}&'] * 2])

    def test_a_failure_gives_a_replay_that_fails_on_linux_and_in_a_page(self):
        url = self.serve_game()
        failure = self.browse(url, r"""
          await printed(/^near/); await page.keyboard.down("w"); await printed(/^far/); await page.keyboard.press("b");
          const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
          await download.saveAs("bug.replay"); return page.textContent("#details")""")
        cause = re.search(r"main.lua:\d+: boom at -\d+\.\d+", failure)[0]
        self.assertIn(cause, self.lope("run", "game", "--replay", "bug.replay", "--headless", status=1).stderr)
        self.lope("pack", "game", "--replay", "bug.replay", "-o", "bug.zip")
        for link in (url + "?replay=bug.replay", self.serve("bug.zip")):
            self.assertIn(cause, self.browse(link, "return printed(/boom at/)"))

    def test_a_stuck_script_is_stopped(self):
        self.assertRegex(self.browse(self.serve_game('{"time_limit": 500}'), """
          await printed(/^near/); await page.keyboard.down("c"); await page.waitForSelector("#details"); return page.textContent("#details")"""), "main.lua:10")

    def test_what_it_cannot_do_is_said_plainly(self):
        url, message = self.serve_game(), 'await page.waitForSelector("#progress", { state: "hidden" }); return page.innerText("#cover")'
        self.assertIn("needs WebGL 2", self.browse(url, message, "--disable-webgl2"))
        self.assertIn("match cannot be played in a browser", self.browse(url + "?join=1", message))
        self.assertIn("404", self.browse(url + "?replay=none.replay", message))

    def test_its_picture_is_that_of_linux_with_portals_and_a_character(self):
        shutil.copytree(ROOT / "scripts/demos/portals", self.folder / "game")
        with open(self.folder / "game/main.lua", "a") as main:
            main.write('\nrequire("lope").after(1, function() require("lope").set_paused(true) print "still" end)')
        self.lope("run", "game", "--headless", "--ticks", 120, "--screenshot", "linux.png")
        self.browse(self.serve("game"), """await printed(/^still/); await page.waitForTimeout(1500);
          await page.addStyleTag({ content: "#corner { display: none }" }); await page.screenshot({ path: "web.png" })""", viewport={"width": 1280, "height": 720})
        self.assert_alike(Picture(self.folder / "web.png"), Picture(self.folder / "linux.png"))
