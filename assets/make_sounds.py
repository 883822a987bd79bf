#!/usr/bin/env python3
"""Writes the built-in sounds into assets/sounds. Each is a sine that glides and fades."""
import math
import struct
import wave
from pathlib import Path

RATE = 22050

# name: notes of (seconds, first Hz, last Hz, decay per second)
SOUNDS = {
    "jump": [(0.14, 280, 620, 16)],
    "land": [(0.12, 150, 55, 26)],
    "pickup": [(0.07, 880, 880, 8), (0.22, 1320, 1320, 14)],
    "click": [(0.03, 1200, 900, 90)],
}


def note(seconds, first, last, decay):
    count, phase = int(seconds * RATE), 0.0
    for i in range(count):
        phase += 2 * math.pi * (first + (last - first) * i / count) / RATE
        edge = min(1, i / 60, (count - i) / 120)  # no click at either end
        yield 0.6 * edge * math.exp(-decay * i / RATE) * (math.sin(phase) + 0.25 * math.sin(2 * phase))


for name, notes in SOUNDS.items():
    path = Path(__file__).parent / "sounds" / f"{name}.wav"
    path.parent.mkdir(exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(b"".join(struct.pack("<h", int(32767 * s)) for part in notes for s in note(*part)))
