"""What 0.1.0 was given to make the files in v1/. Run with that version, it makes them again."""

import pickle
import tempfile
from pathlib import Path

import numpy as np
from scipy.io import wavfile

import ssaudio
from ssaudio import ecs

V1 = Path(__file__).with_name("v1")

COMPONENTS = [
    ecs.BusVolumes(0.5, 0.25, 0.75, True),
    ecs.MusicTrack("theme", False, 2, 5000, 1, 3),
    ecs.Environment(0.25, 0.5),
    ecs.WarpState(0.5, True),
    ecs.WarpPuddle(3),
    ecs.Position(1, 2, 3),
    ecs.Listener((0, 1), (0, 0, 1), 4),
    ecs.Emitter("thruster", gain=0.5, max_distance=50, direction=(1, 0), touch="grab"),
    ecs.Ambience("drone", 0.5),
    ecs.Parameters(throttle=1, surface="metal"),
    *(ecs.Compartment(0.5), ecs.Inside(1), ecs.Hazard(), ecs.Resynthesizer(2)),
    *(ecs.Supply(), ecs.FedBy(1), ecs.Part(None, 0.5), ecs.Joint(1, 2), ecs.Reactor()),
    *(ecs.Hands(1, None), ecs.Proximity(2), ecs.AudioMaterial("crash", "click", 30, 2, 4)),
]

BANK = """
[sounds.motor]
switch = "gear"
loop = true
curves = [{ parameter = "rpm", target = "pitch", points = [[0, 0], [1, 7]] }]
cases.low.layers = [{ files = "0.wav" }, { files = "1.wav", gain_db = -6, min_distance = 5 }]
cases.high = { files = "1.wav", bus = "ui" }
[sounds.crash]
layers = [{ files = "0.wav", rate = 1.25 }, { files = "1.wav", delay = 0.05, fade = 0.02 }]
"""


def noise(seed):
    return np.random.default_rng(seed).uniform(-0.2, 0.2, 9000).astype(np.float32)


def plain_voices():
    """Goes through most of what can be done to a voice, under the default mix."""
    engine = ssaudio.Engine(max_voices=3, instruction_set="baseline")
    mono = ssaudio.Clip.from_array(noise(0), 44100)
    stereo = ssaudio.Clip.from_array(np.c_[noise(1), noise(2)], 48000)
    a = engine.play(mono, loop=True, loop_start=0.02, position=(3, 0, -2), doppler=1, hazard=True)
    b = engine.play(stereo, bus="game", loop=True, fade=0.03)
    engine.play(
        stereo, bus="music", gain=0.5
    )  # over before the warp, which it now takes more finely
    engine.play(mono, after=b, after_time=0.11, rate=1.375, cone=ssaudio.Cone((1, 0, 0)))
    engine.play(stereo, at=0.21, start=0.01, gain=0.5, priority=1, bus="ui")
    steps = [
        lambda: engine.move([a.id], [(2.5, 1, -2)]),
        lambda: (a.seek(0.15), b.fade_to(0.3, 0.04)),
        lambda: (a.set_touch("grab"), b.pause()),
        lambda: (setattr(engine, "pressure", 0), setattr(engine, "resynthesizer", 2), b.resume()),
        lambda: b.stop_at(0.27, 0.01),
        lambda: (a.stop(0.02), setattr(engine, "warp", 0.7)),
    ]
    return np.concatenate([(engine.render(2400), step())[0] for step in [*steps, int]])


def bank_sounds():
    mix = ssaudio.Mix.flat()
    mix.master_volume = mix.sfx_volume = 1
    with tempfile.TemporaryDirectory() as folder, ssaudio.Engine(mix=mix) as engine:
        for seed in (0, 1):
            wavfile.write(Path(folder, f"{seed}.wav"), 48000, noise(seed))
        Path(folder, "bank.toml").write_text(BANK)
        engine.load_bank(Path(folder, "bank.toml"))
        motor = engine.play("motor", position=(4, 0, -6), gain=0.5)
        engine.play("crash", gain=0.5)
        blocks = [engine.render(6400)]
        engine.set_parameter("gear", "high")
        blocks.append(engine.render(6400))
        motor.stop()  # a change of rate now glides, so the curve is heard on a new voice
        engine.play("motor", position=(4, 0, -6), gain=0.5).set_parameter("rpm", 0.5)
        return np.concatenate([*blocks, engine.render(3200)])


if __name__ == "__main__":
    (V1 / "components.pickle").write_bytes(pickle.dumps(COMPONENTS))
    np.savez_compressed(V1 / "samples.npz", plain=plain_voices(), bank=bank_sounds())
