"""Eight bars of music that loop, whole or as stems."""

import numpy as np

from ssaudio.media.clip import Clip
from ssaudio.synth.signals import (
    SAMPLE_RATE,
    Signal,
    add,
    burst,
    clock,
    faded,
    frames,
    pitch,
    remembered,
    thump,
)

TEMPO = 120  # beats a minute; a sixteenth note is then a whole number of frames
BEATS_PER_BAR = 4

# A bass note and a chord for each bar, in semitones from the A at 440 Hz.
_A_MINOR = (-36, (-12, -5, 0, 3))
_F_MAJOR = (-28, (-12, -4, 0, 3))
_C_MAJOR = (-33, (-9, -5, -2, 3))
_G_MAJOR = (-26, (-10, -7, -2, 2))
_D_MINOR = (-31, (-12, -7, -4, 3))
_E_MINOR = (-29, (-10, -5, -2, 2))
_SCORE = (_A_MINOR, _F_MAJOR, _C_MAJOR, _G_MAJOR, _A_MINOR, _F_MAJOR, _D_MINOR, _E_MINOR)
BARS = len(_SCORE)

_BEAT = 60 / TEMPO
_BAR = BEATS_PER_BAR * _BEAT
_PEAK = 0.7
_TABLE_SIZE = 2**15  # so fine that reading the nearest entry is some 70 dB clean


@remembered
def music() -> Clip:
    """Returns a stereo loop of `BARS` bars at `TEMPO`."""
    return Clip.from_array(sum(_tracks().values()), SAMPLE_RATE)


def stems() -> dict[str, Clip]:
    """Returns the pad, bass, arpeggio and drums, by name: equally long, and together `music()`."""
    return dict(_stems())


@remembered
def _stems() -> dict[str, Clip]:
    clips = {name: Clip.from_array(track, SAMPLE_RATE) for name, track in _tracks().items()}
    for name, clip in clips.items():
        clip.name = name
    return clips


def _tracks() -> dict[str, Signal]:
    tracks = {"pad": _pad(), "bass": _bass(), "arpeggio": _arpeggio(), "drums": _drums()}
    gain = _PEAK / np.abs(sum(tracks.values())).max()
    return {name: gain * (track - track.mean()) for name, track in tracks.items()}


def _pad() -> Signal:
    """Returns held chords, rich in overtones, a little out of tune between left and right."""
    wave = _wavetable(harmonics=14, slope=1.3)
    seconds = _BAR + 0.3
    sides = _silence(), _silence()
    for bar, (_, chord) in enumerate(_SCORE):
        for side, detune in zip(sides, (-0.04, 0.04), strict=True):
            notes = np.sum([_note(wave, note + detune, seconds) for note in chord], axis=0)
            add(side, 0.1 * faded(notes, 0.2, 0.5), bar * _BAR - 0.05)
    return np.stack(sides, axis=1)


def _bass() -> Signal:
    wave = _wavetable(harmonics=6, slope=1.5)
    track = _silence()
    for bar, (root, _) in enumerate(_SCORE):
        for beat, beats, interval in ((0, 1.5, 0), (1.5, 1, 0), (2.5, 0.5, 12), (3, 1, 0)):
            note = _note(wave, root + interval, beats * _BEAT) * np.exp(-2 * clock(beats * _BEAT))
            add(track, 0.3 * faded(note, 0.008, 0.06), bar * _BAR + beat * _BEAT)
    return np.stack([track, track], axis=1)


def _arpeggio() -> Signal:
    """Returns plucked eighth notes, with an echo on each side."""
    wave = _wavetable(harmonics=7, slope=1.6)
    pluck = faded(np.exp(-clock(0.6) / 0.12), 0.004, 0.2)
    track = _silence()
    for bar, (_, chord) in enumerate(_SCORE):
        for eighth, voice in enumerate((0, 2, 1, 3, 2, 1, 3, 2)):
            note = _note(wave, chord[voice] + 12, 0.6) * pluck
            add(track, (0.16 if eighth % 2 else 0.22) * note, bar * _BAR + eighth * _BEAT / 2)
    echoes = ((0.4, 0.75), (0.25, 1.5))
    sides = [track + level * np.roll(track, frames(beats * _BEAT)) for level, beats in echoes]
    return np.stack(sides, axis=1)


def _drums() -> Signal:
    rng = np.random.default_rng(0)
    kick = 0.5 * faded(thump(150, pitch(-36), 0.08, 0.4), 0.002, 0.15)
    snare = 0.09 * burst(rng, 900, 5000, 0.05, 0.3) + 0.15 * thump(260, pitch(-17), 0.04, 0.3)
    snare = faded(snare, 0.001, 0.1)
    hat = 0.045 * faded(burst(rng, 6000, 11000, 0.018, 0.12), 0.001, 0.04)
    middle, hats = _silence(), _silence()
    for beat in range(BARS * BEATS_PER_BAR):
        add(middle, snare if beat % 2 else kick, beat * _BEAT)
        add(hats, 0.5 * hat, beat * _BEAT)
        add(hats, hat, (beat + 0.5) * _BEAT)
    return np.stack([middle + 0.6 * hats, middle + hats], axis=1)


def _silence() -> Signal:
    return np.zeros(frames(BARS * _BAR))


def _wavetable(harmonics: int, slope: float) -> Signal:
    """Returns one cycle whose nth harmonic has the level 1 / n ** slope."""
    spectrum = np.zeros(harmonics + 1, complex)
    spectrum[1:] = -0.5j * _TABLE_SIZE / np.arange(1, harmonics + 1) ** slope
    return np.fft.irfft(spectrum, _TABLE_SIZE)


def _note(wave: Signal, semitones: float, seconds: float) -> Signal:
    step = pitch(semitones) * _TABLE_SIZE / SAMPLE_RATE
    return wave.take((step * np.arange(frames(seconds))).astype(np.int64) % _TABLE_SIZE)
