"""Fingers, and the controls that they bring onto the screen, which is 1280 by 720 units here."""
from common import Case, Picture

WALKER = """root:add_child(level.box { size = vec3(90, 1, 90), position = vec3(0, -0.5, 0) })
root:add_child(require "lope.player" { name = "Player" })
"""
MENU = 'root:add_child(require("lope.ui").PauseMenu {})'
JUMP, PAUSE = "1150 590", "1224 56"


class Touch(Case):
    def play(self, source, lines, *args, status=0):
        self.script(source)
        self.write("a.replay", "lope-replay 1\ngame .\n" + "".join(line.strip() + "\n" for line in lines.splitlines()))
        if not status:
            self.lope("test", "a.replay", "--rewind")
        return self.lope("run", "a.replay", "--headless", *args, status=status)

    def test_they_are_events_and_are_recorded(self):
        source = """root:add_child(lope.Node { _input = function(_, event)
          if event.index then print(event.kind, event.index, event.pressed, event.position, event.screen_relative) end end })"""
        run = self.play(source, "2 touch down 2 10 20\n3 touch move 2 15 18\n4 touch up 2\n5 end", "--record", "b.replay", "--hash")
        self.assertEqual([line.split("\t")[:3] for line in run.stdout.splitlines()[:-1]],
                         [["screen_touch", "2", "true"], ["screen_drag", "2", "false"], ["screen_touch", "2", "false"]])
        self.assertRegex(run.stdout, r"15, 18\).*5, -2\)\n.*15, 18\)")
        self.assertEqual(self.lope("run", "b.replay", "--headless", "--hash").stdout, run.stdout)
        self.assert_has(self.play("", "1 touch down 11 0 0", status=2).stderr, "a.replay:3", "1 to 10")

    def test_the_stock_player_walks_jumps_and_looks_at_once(self):
        self.play(WALKER, f"""5 touch down 1 200 500
            6 touch move 1 200 300
            60 expect math.abs(Player.velocity.z + 6) < 0.01 and Player.velocity.x == 0
            61 touch tap 2 {JUMP}
            70 expect Player.position.y > 0.5 and Arm.rotation.y == 0
            71 touch down 2 900 200
            72 touch move 2 1000 200
            73 expect Arm.rotation.y < -0.1
            74 touch up 1
            200 expect Player.velocity:length() == 0""")

    def test_the_stock_menu_works_by_finger(self):
        self.play(WALKER + MENU, f"""5 touch tap 1 {PAUSE}
            7 expect lope.is_paused()
            8 touch tap 1 640 325
            10 expect not lope.is_paused() and Player.position.y < 0.01""")

    def test_a_slider_is_dragged_and_the_stick_leaves_it_alone(self):
        self.play(WALKER.replace('name = "Player"', 'name = "Player", rig = camera.Chase {}') + """local ui = require "lope.ui"
            root:add_child(ui.Slider { name = "Volume", position = lope.vec2(100, 100), min_size = lope.vec2(200, 40), value = 0 })""",
                  """5 touch down 1 110 120
            6 touch move 1 400 120
            7 touch up 1
            20 expect Volume.value == 1 and Player.position.x == 0""")

    def test_a_game_chooses_its_own_and_a_lost_focus_lets_go(self):
        self.play("""input.add_action("fire", { "key:F" }) root:add_child(require("lope.ui").TouchControls { buttons = { "fire" }, stick = false })""",
                  f"""2 touch down 1 {JUMP}
            2 expect input.is_action_just_pressed("fire")
            3 touch down 2 200 500
            4 touch move 2 200 300
            5 expect input.is_action_pressed("fire") and not input.is_action_pressed("forward")
            6 focus lost
            8 expect not input.is_action_pressed("fire")""")

    def test_they_show_from_a_touch_until_a_key(self):
        def button(lines):
            self.play(WALKER, lines + "\n9 end", "--screenshot", "a.png")
            return Picture(self.folder / "a.png")[1150, 630]
        plain = button("")
        self.assertNotEqual(button("5 touch tap 1 900 100"), plain)
        self.assertEqual(button("5 touch tap 1 900 100\n7 key tap Q"), plain)
