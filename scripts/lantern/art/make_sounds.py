"""Writes sounds/*.ogg and music/*.ogg. Notes are MIDI numbers, and times are seconds."""
import subprocess
from pathlib import Path

import numpy as np

GAME = Path(__file__).resolve().parents[1]
RATE = 22050
dice = np.random.default_rng(5)


def times(seconds):
    return np.arange(int(seconds * RATE)) / RATE


def edges(wave, attack=0.004, release=0.03):
    """So that neither end clicks."""
    t = times(len(wave) / RATE + 1)[:len(wave)]
    return wave * np.minimum(1, np.minimum(t / attack, t[::-1] / release))


def tone(note, seconds, partials, decay, attack=0.004, release=0.03):
    """Each partial is a multiple of the pitch and its strength. The higher ones die sooner."""
    t, pitch = times(seconds), 440 * 2 ** ((note - 69) / 12)
    return edges(sum(strength * np.sin(2 * np.pi * pitch * multiple * t) * np.exp(-decay * t * multiple ** 0.7)
                     for multiple, strength in partials), attack, release)


def bell(note, seconds=1.6):
    return tone(note, seconds, ((1, 1), (2, 0.25), (4.02, 0.2), (5.4, 0.05)), 2.6)


def pluck(note, seconds=1):
    return tone(note, seconds, ((1, 1), (2, 0.5), (3, 0.25), (4, 0.12)), 4)


def flute(note, seconds):
    return tone(note, seconds, ((1, 1), (2, 0.16), (3, 0.08)), 0.5, 0.05, 0.12)


def pad(note, seconds):
    return tone(note, seconds, ((1, 1), (1.004, 0.7), (2.003, 0.2)), 0.1, 0.5, 0.6)


def glide(first, last, seconds, decay):
    """From one frequency to another, in hertz."""
    t = times(seconds)
    return edges(np.sin(2 * np.pi * np.cumsum(np.geomspace(first, last, len(t))) / RATE) * np.exp(-decay * t))


def hiss(seconds, dullness, decay, attack=0.004):
    t = times(seconds)
    noise = np.convolve(dice.normal(size=len(t)), np.hanning(dullness + 2), "same")
    return edges(noise / abs(noise).max() * np.exp(-decay * t), attack)


def mix(parts, loop=None):
    """Each part is a start, a volume and a wave. What runs past the end of a loop wraps round."""
    length = int(loop * RATE) if loop else max(int(start * RATE) + len(wave) for start, _, wave in parts)
    mixed = np.zeros(length)
    for start, volume, wave in parts:
        mixed[(int(start * RATE) + np.arange(len(wave))) % length] += volume * wave
    return mixed


def save(path, wave, peak=0.8):
    samples = (wave / abs(wave).max() * peak * 32767).astype("<i2").tobytes()
    subprocess.run(["oggenc", "--quiet", "--raw", "--raw-chan=1", f"--raw-rate={RATE}", "--quality=2", "--serial=1", "-o", GAME / f"{path}.ogg", "-"],
                   input=samples, check=True)


def music(name, beat, chords, tune, lead, drums):
    """A chord lasts four beats. The tune has a word for each beat: a note, or - to hold the last. It is played twice."""
    parts, words = [], tune.split()
    for bar, (root, third) in enumerate(chords * 2):
        start = 4 * beat * bar
        parts += [(start, 0.08, pad(root + step, 4 * beat + 0.6)) for step in (0, 7, 12 + third)]
        parts += [(start + beat * half / 2, 0.16, pluck(root + 12 + step)) for half, step in enumerate((0, 7, 12, 7, 12 + third, 7, 12, 7))]
        parts += [(start + beat * count, 0.36, pluck(root - 12 + step, 2 * beat)) for count, step in ((0, 0), (2, 7))]
        parts += [(start + beat * count, 0.6 * drums, glide(130, 45, 0.2, 16)) for count in (0, 2, 2.5)]
        parts += [(start + beat * (count + 0.5), 0.14 * drums, hiss(0.08, 2, 50)) for count in range(4)]
    for index, word in enumerate(words * 2):
        held = next((count for count, later in enumerate(words[index % len(words) + 1:]) if later != "-"), 3) + 1
        if word != "-":
            parts.append((beat * index, 0.3, (lead if index < len(words) else bell)(int(word), max(beat * held, 0.5))))
    dry = mix(parts, loop=8 * beat * len(chords))
    save(f"music/{name}", dry + 0.3 * np.roll(dry, int(0.75 * beat * RATE)) + 0.12 * np.roll(dry, int(1.5 * beat * RATE)), 0.55)


def arpeggio(notes, gap):
    return mix([(gap * index, 1, bell(note, 1.2)) for index, note in enumerate(notes)])


MAJOR, MINOR = 4, 3
music("village", 0.72, [(53, MAJOR), (48, MAJOR), (50, MINOR), (46, MAJOR), (53, MAJOR), (45, MINOR), (46, MAJOR), (48, MAJOR)],
      "72 - 69 72  76 - 74 72  74 - 77 74  70 - - -  69 72 77 -  76 - 72 69  70 74 72 70  67 - - -", flute, 0)
music("millwater", 0.5, [(50, MAJOR), (47, MINOR), (43, MAJOR), (45, MAJOR), (50, MAJOR), (54, MINOR), (43, MAJOR), (45, MAJOR)],
      "74 78 81 -  83 81 78 74  79 - 78 74  76 - - -  74 78 81 86  85 - 81 78  79 83 81 79  76 - 73 -", flute, 0.5)
music("moon", 0.66, [(45, MINOR), (41, MAJOR), (48, MAJOR), (43, MAJOR), (45, MINOR), (50, MINOR), (41, MAJOR), (40, MAJOR)],
      "76 - 81 -  84 - 81 77  79 - 76 -  74 - - -  76 - 81 83  86 - 81 -  84 81 77 -  80 - - -", bell, 0.15)
music("snuffer", 0.36, [(45, MINOR), (45, MINOR), (46, MAJOR), (45, MINOR), (50, MINOR), (46, MAJOR), (40, MAJOR), (40, MAJOR)],
      "69 - 72 69  76 - 75 76  77 - 74 70  69 - - -  74 - 77 74  82 - 77 74  76 71 68 71  76 - - -", pluck, 1)

for name, wave in {
    "swing": hiss(0.22, 10, 9, 0.09),
    "dash": hiss(0.3, 5, 10, 0.03),
    "hit": mix([(0, 1, glide(260, 70, 0.16, 18)), (0, 0.8, hiss(0.12, 4, 35))]),
    "hurt": mix([(0, 1, glide(520, 170, 0.3, 8)), (0, 0.5, hiss(0.1, 6, 30))]),
    "growl": glide(110, 170, 0.45, 2) * (0.6 + 0.4 * np.sin(2 * np.pi * 31 * times(0.45))),
    "slam": mix([(0, 1, glide(110, 32, 0.7, 5)), (0, 0.7, hiss(0.6, 40, 6))]),
    "step": hiss(0.07, 18, 50),
    "splash": mix([(0, 1, hiss(0.55, 6, 7, 0.02)), (0.02, 0.4, glide(300, 800, 0.12, 20))]),
    "lever": mix([(0, 1, hiss(0.05, 5, 60)), (0.11, 1, glide(210, 140, 0.14, 25)), (0.11, 0.7, hiss(0.06, 9, 50))]),
    "portal": mix([(0, 1, glide(220, 880, 0.35, 6)), (0, 0.6, glide(333, 1320, 0.35, 7))]),
    "firefly": arpeggio((88, 95), 0.07),
    "checkpoint": arpeggio((72, 76, 79), 0.1),
    "fanfare": arpeggio((65, 69, 72, 77, 81, 84, 89), 0.13),
}.items():
    save(f"sounds/{name}", wave)
