"""A folder of tones, a bank about them, and a flat engine at full volume to hear it through."""

import numpy as np
from scipy.io import wavfile

import ssaudio
from tests.ecs.game import LEVEL, RATE, level

CENTRED = 2**0.5  # the `level` of a mono sound with no position, which is in both speakers in full


def flat_engine(**options):
    mix = ssaudio.Mix.flat()
    mix.master_volume = mix.sfx_volume = mix.music_volume = 1
    mix.rush_gain = 0
    for name, value in options.items():
        setattr(mix, name, value)
    return ssaudio.Engine(RATE, mix=mix)


def largest_step(samples):
    return np.abs(np.diff(samples[:, 0])).max()


def tone_step(hz):
    """The largest step between two samples of a tone."""
    return LEVEL * 2 * np.pi * hz / RATE


class Studio:
    def __init__(self, folder, engine):
        self.folder, self.engine = folder, engine
        self.path = folder / "bank.toml"
        for hz in (300, 500, 700, 1100):
            self.tone(f"{hz}.wav", hz)

    def file(self, name, samples):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        wavfile.write(path, RATE, np.asarray(samples, np.float32))

    def tone(self, name, hz, seconds=1.0):
        self.file(name, LEVEL * np.sin(2 * np.pi * hz * np.arange(round(seconds * RATE)) / RATE))

    def write(self, text):
        self.path.write_text(text, encoding="utf-8", newline="")
        return self.path

    def load(self, text, **options):
        return self.engine.load_bank(self.write(text), **options)

    def render(self, seconds):
        return self.engine.render(round(seconds * RATE))

    def hear(self, after=0.1):
        self.render(after)
        return self.render(0.1)

    def gains(self, *tones, after=0.1):
        """The gain of each tone, for sounds that have no position."""
        heard = self.hear(after)
        return [level(heard, hz) / CENTRED for hz in tones]

    def gain(self, hz, after=0.1):
        return self.gains(hz, after=after)[0]
