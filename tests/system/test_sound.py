"""Sound, by what reaches SDL's disk driver."""
import array
import cmath
import math
import subprocess
import wave

from common import DRAWING, LOPE, SANITIZED, Case

RATE = 48000
START = 'local audio = require "lope.audio" root:add_child(camera.Camera3D {}) draw.set_environment { sun_shadows = false, glow_strength = 0 } '


class Sound(Case):
    def tone(self, name, hertz, seconds=1, rate=22050):
        """At a quarter of full scale."""
        with wave.open(str(self.write(name, b"")), "wb") as file:
            file.setparams((1, 2, rate, 0, "NONE", ""))
            file.writeframes(array.array("h", (round(8192 * math.sin(2 * math.pi * hertz * i / rate)) for i in range(rate))).tobytes() * seconds)

    def play(self, source, ticks, env=None):
        self.script(START + source)
        self.write("game.json", '{"id": "sound", "window": {"width": 160, "height": 160}}')
        env = env or {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": str(self.folder / "out.raw")}
        run = self.lope("run", ".", "--ticks", ticks, "--fps", 30, env={**DRAWING, "SDL_VIDEODRIVER": "offscreen", "XDG_DATA_HOME": str(self.folder / ".data"), **env})
        self.assertNotIn("warning: main", run.stderr)
        data = (self.folder / "out.raw").read_bytes()
        self.samples = array.array("h", data[:len(data) // 4 * 4])

    def levels(self, hertz, side=0):
        """Of one tone, in each twentieth of a second; 1 is the file's own."""
        size, own = RATE // 20, self.samples[side::2]
        turns = [cmath.exp(2j * math.pi * hertz * i / RATE) for i in range(0, size, 4)]
        return [abs(sum(map(complex.__mul__, turns, own[start:start + size:4]))) / len(turns) / 4096 for start in range(0, len(own) - size, size)]

    def assert_steps(self, levels, *wanted):
        """It holds each of those in turn, for a while."""
        at = 0
        for level in wanted:
            at = next((i for i in range(at, len(levels) - 1) if all(abs(found - level) < 0.02 for found in levels[i:i + 2])), None)
            self.assertIsNotNone(at, (level, [round(found, 2) for found in levels]))

    def test_a_handle_and_the_buses_change_a_sound_as_it_plays(self):
        self.tone("sounds/hum.wav", 400)
        self.play("""local hum = audio.play("hum", { loop = true }) lope.wait(40) hum.volume = 0.5 lope.wait(40) audio.set_bus_volume("effects", 0.5) lope.wait(40)
            audio.set_bus_volume("music", 0) audio.set_bus_volume("master", 0.4, 2) audio.set_bus_volume("master", 0.8, 1) hum:fade(1, 10) lope.wait(50)
            hum.pitch = 2 lope.wait(40) hum:stop(5)""", 260)
        self.assert_steps(self.levels(400), 1, 0.5, 0.25, 0.4, 0)
        self.assert_steps(self.levels(800), 0, 0.4, 0)
        self.assertLess(max(abs(a - b) for a, b in zip(self.samples[::2], self.samples[2::2])), 500)  # no click

    def test_a_sound_follows_its_node_and_its_loop_ends_with_that(self):
        self.tone("sounds/hum.wav", 400)
        self.play("""local bee = root:add_child(lope.Node3D { position = vec3(5, 0, 0) }) audio.play("hum", { loop = true, follow = bee, range = 10 })
            lope.wait(40) bee.position = vec3(-5, 0, 0) lope.wait(40) bee:queue_free()""", 120)
        self.assert_steps(self.levels(400, 0), 0.05, 0.25, 0)
        self.assert_steps(self.levels(400, 1), 0.25, 0.05, 0)

    def test_the_most_audible_are_heard(self):
        self.tone("sounds/hum.wav", 400)
        self.tone("sounds/bell.wav", 1000)
        self.play("""for i = 1, 300 do audio.play("hum", { loop = true, position = vec3(4.9 + i / 1000, 0, 0), range = 5 }) end lope.wait(20) audio.play "bell" """, 70)
        self.assert_steps(self.levels(1000), 0, 1)

    def test_music_streams_and_cross_fades_at_even_power(self):
        for name, hertz, seconds in (("day", 400, 240), ("night", 1000, 4)):
            self.tone("long.wav", hertz, seconds, 44100)
            subprocess.run(["oggenc", "-Q", "-o", self.write(f"music/{name}.ogg", b""), self.folder / "long.wav"], check=True)

        def peak_megabytes(source, ticks):
            self.script(START + source)
            return int(self.lope("-f", "%M", LOPE, "run", ".", "--ticks", ticks, program="/usr/bin/time", env={**DRAWING, "SDL_VIDEODRIVER": "offscreen"}).stderr.split()[-1]) / 1000
        self.play('audio.play_music "day" lope.wait(40) audio.play_music "day" lope.wait(20) audio.play_music "night"', 170)
        day, night = self.levels(400), self.levels(1000)
        mixed = [math.hypot(a, b) for a, b in zip(day, night) if min(a, b) > 0.3]
        self.assertTrue(len(mixed) > 3 and all(abs(power - 1) < 0.08 for power in mixed), mixed)
        self.assertTrue(max(day) < 1.08 and day[-1] < 0.01 and night[-1] > 0.92)
        if not SANITIZED:
            self.assertLess(peak_megabytes('audio.play_music "day"', 9) - peak_megabytes("", 9), 12)

    def test_volume_works_on_mono_and_on_six_channels(self):
        self.tone("sounds/hum.wav", 400)
        for count in (1, 6):
            bindings = "".join(f"bindings.{i} {{ slave a channel {i} }} " for i in range(count))
            self.write("alsa.conf", f'pcm.card {{ type file file "{self.folder}/out.raw" slave.pcm {{ type multi slaves.a {{ pcm {{ type null }} channels {count} }} {bindings} }} }}')
            env = {"ALSA_CONFIG_PATH": str(self.folder / "alsa.conf"), "AUDIODEV": "card", "SDL_AUDIODRIVER": "alsa"}
            self.play('audio.play("hum", { volume = 0 }) audio.play("hum", { position = vec3(0, 0, -1000) }) audio.play("hum", { volume = 0.25 })', 3, env)
            self.assertAlmostEqual(max(self.samples), 2048, delta=30)

    def test_a_saved_volume_holds_from_the_first_sound(self):
        self.tone("sounds/hum.wav", 400)
        self.write(".data/lope/sound/saved.json", '{"format": 1, "data": {"lope:options": {"music": 0.5}}}')
        self.play('audio.play_music "hum"', 30)
        self.assertAlmostEqual(max(self.samples), 2048, delta=30)
