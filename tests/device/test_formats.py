"""A device at another rate, or with other speakers, than the engine's."""

import numpy as np
import pytest

import ssaudio
from ssaudio.device.conversion import Speaker, speaker_gains
from tests.device.alsa import SECONDS
from tests.device.listening import RATE, purity, start, tone, wait_for_sound, without_gaps
from tests.pulse import Sink, wait_until

HALF_POWER = 0.5**0.5


def engine_with_tone(rate, hertz):
    engine = ssaudio.Engine(rate, mix=ssaudio.Mix.flat())
    engine.play(tone(1, rate, hertz), loop=True)
    return engine


def offline_level(rate, hertz):
    with engine_with_tone(rate, hertz) as engine:
        return engine.render(rate // 2)[rate // 4 :, 0].std()


@pytest.mark.parametrize(
    ("engine_rate", "card_rate"),
    [
        (48000, 44100),
        (44100, 48000),
        (48000, 16000),
        (22050, 192000),
        (192000, 8000),
        (47999, 48000),
    ],
)
@pytest.mark.parametrize("share", [0.02, 0.4])
def test_a_tone_is_clean_and_level_at_another_rate(alsa, engine_rate, card_rate, share):
    hertz = round(share * min(engine_rate, card_rate))
    alsa.install(card_rate)
    with engine_with_tone(engine_rate, hertz) as engine:
        heard = alsa.hear(engine)[card_rate // 4 :, 0]
    assert purity(heard, card_rate, hertz) > 85
    assert heard.std() == pytest.approx(offline_level(engine_rate, hertz), rel=0.005)


@pytest.mark.parametrize("hertz", [8100, 12000, 20000])
def test_what_is_too_high_for_a_card_does_not_fold_down(alsa, hertz):
    alsa.install(16000)
    with engine_with_tone(RATE, hertz) as engine:
        heard = alsa.hear(engine)[4000:, 0]
    assert 20 * np.log10(heard.std() / offline_level(RATE, hertz)) < -85


def test_a_16_bit_card_is_listed_and_played_at_its_own_rate(alsa):
    alsa.install(44100, sample_format="S16_LE")
    assert ssaudio.devices() == [ssaudio.Device("default", 44100, 2, True)]
    with start() as engine:
        assert (engine.sample_rate, engine.device) == (44100, "default")
    with engine_with_tone(RATE, 10000) as engine:
        assert purity(alsa.hear(engine)[11025:, 0], 44100, 10000) > 60


def engine_with_noise_all_round(channels):
    engine = ssaudio.Engine(channels=channels, mix=ssaudio.Mix.flat())
    for step, noise in enumerate(np.random.default_rng(1).uniform(-0.1, 0.1, (12, RATE))):
        position = (2 * np.sin(step * np.pi / 6), 0, -2 * np.cos(step * np.pi / 6))
        engine.play(ssaudio.Clip.from_array(noise, RATE), loop=True, position=position)
    return engine


def summed(*shares):
    """A speaker that takes these shares of FL FR FC LFE BL BR SL SR, scaled not to clip."""
    return np.array(shares) / sum(shares)


FOLDED_5_1 = [
    summed(1, 0, HALF_POWER, 0, HALF_POWER, 0),
    summed(0, 1, HALF_POWER, 0, 0, HALF_POWER),
]


@pytest.mark.parametrize(
    ("channels", "speakers", "gains"),
    [
        (2, "FL,FR", np.eye(2)),
        (2, "FR,FL", np.eye(2)[::-1]),
        (2, "MONO", [[0.5, 0.5]]),
        (1, "FL,FR", [[1], [1]]),
        (2, "FL,FR,RL,RR,FC,LFE,SL,SR", np.eye(8, 2)),
        (2, "UNKNOWN,UNKNOWN,UNKNOWN,UNKNOWN", np.eye(4, 2)),
        (6, "FL,FR", FOLDED_5_1),
        (6, "FL,FR,RL,RR,FC,LFE", np.eye(6)[[0, 1, 4, 5, 2, 3]]),
        (6, "FL,FR,FC,LFE,SL,SR", np.eye(6)),
        (8, "FL,FR,FC,LFE,SL,SR", (np.eye(6, 8) + np.pad(np.eye(2), ((4, 0), (6, 0)))) / 2),
    ],
    ids=lambda value: value if isinstance(value, int | str) else "",
)
def test_each_channel_goes_where_it_belongs(alsa, channels, speakers, gains):
    with engine_with_noise_all_round(channels) as engine:
        rendered = engine.render(round(SECONDS * RATE))
    alsa.install(RATE, speakers)
    with engine_with_noise_all_round(channels) as engine:
        np.testing.assert_allclose(alsa.hear(engine), rendered @ np.transpose(gains), atol=1e-6)


def test_no_set_of_speakers_can_clip():
    for channels in (1, 2, 6, 8):
        for mask in range(1, 256):
            gains = speaker_gains(channels, [s for bit, s in enumerate(Speaker) if mask >> bit & 1])
            assert gains.sum(axis=1).max() == pytest.approx(1)
            assert np.delete(gains.sum(axis=0), [3] * (channels > 2)).all(), "only LFE may be lost"


@pytest.mark.parametrize("channels", [1, 2, 6, 8])
def test_each_channel_reaches_its_own_speaker(server, channels):
    """Sounds all round, each at its own pitch, give every speaker a spectrum of its own."""

    def play_all_round(engine):
        for step in range(12):
            samples = 0.05 * np.sin(2 * np.pi * 100 * (step + 3) * np.arange(RATE) / RATE)
            position = (2 * np.sin(step * np.pi / 6), 0, -2 * np.cos(step * np.pi / 6))
            engine.play(ssaudio.Clip.from_array(samples, RATE), loop=True, position=position)

    def levels(samples):
        blocks = samples.reshape(-1, RATE // 100, channels)
        return np.median(np.abs(np.fft.rfft(blocks, axis=1))[:, 3:15], axis=0)

    with ssaudio.Engine(channels=channels, mix=ssaudio.Mix.flat()) as engine:
        play_all_round(engine)
        expected = levels(engine.render(RATE))
    assert len(np.unique(expected.round(1), axis=1).T) == channels

    server.start(Speakers=Sink(channels=channels))
    with server.record() as recording, start(buffer_ms=200, channels=channels) as engine:
        play_all_round(engine)
        wait_for_sound(recording)
        np.testing.assert_allclose(levels(recording.listen(0.5)), expected, atol=0.005)


def test_stereo_stays_on_the_front_speakers_of_7_1(server):
    server.start(Speakers=Sink(channels=8))
    with server.record() as recording, start() as engine:
        engine.play(tone(), loop=True)
        wait_for_sound(recording)
        assert recording.samples.any(axis=0).tolist() == [True] * 2 + [False] * 6


def test_a_game_begun_on_a_headset_is_clean_there_and_whole_on_the_speakers(pulse):
    pulse.start(Headset=Sink(16000, 1), Speakers=Sink())
    with start(buffer_ms=200) as engine:
        assert engine.sample_rate == 48000
        for name, hertz in [("Headset", 6007), ("Speakers", 17011)]:
            pulse.make_default(name)
            rate, channels, _ = pulse.sinks[name]
            wait_until(lambda: f"{channels}ch {rate}Hz" in pulse.control("list", "sink-inputs"))  # noqa: B023
            with pulse.record(name) as recording:
                voice = engine.play(tone(hertz=hertz), loop=True)
                wait_for_sound(recording)
                heard = without_gaps(recording.listen(0.5)[rate // 4 :, 0])
            assert engine.device == name
            assert purity(heard, rate, hertz) > 85
            assert heard.std() == pytest.approx(offline_level(RATE, hertz), rel=0.005)
            voice.stop()
