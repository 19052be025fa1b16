"""Designs the filter and the gains that take an engine's frames to a device's format."""

import math
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from ssaudio.native import Struct, ffi, lib


class Speaker(IntEnum):
    """The speakers that an engine feeds, in its order and by miniaudio's numbers."""

    FL, FR, FC, LFE, BL, BR, SL, SR = 2, 3, 4, 5, 6, 7, 11, 12


# A speaker that is missing gives its sound to the other on its side or, failing that, to the
# front at -3 dB, as in ITU-R BS.775.
_PARTNERS = {
    Speaker.BL: Speaker.SL,
    Speaker.SL: Speaker.BL,
    Speaker.BR: Speaker.SR,
    Speaker.SR: Speaker.BR,
}
_FRONTS = {
    Speaker.FC: [Speaker.FL, Speaker.FR],
    Speaker.LFE: [],
    **dict.fromkeys([Speaker.BL, Speaker.SL], (Speaker.FL,)),
    **dict.fromkeys([Speaker.BR, Speaker.SR], (Speaker.FR,)),
}
_STEREO = (Speaker.FL, Speaker.FR)

# A Kaiser-windowed sinc that is flat to 0.41 of the lower rate, and 90 dB down from 0.5 of it.
_TAPS, _CUTOFF, _KAISER_BETA = 64, 0.455, 9.0
_ROWS = 256


class Conversion:
    """Holds a C converter and its arrays. `converter` is null if there is nothing to convert."""

    def __init__(self, rate_in: int, channels: int, rate_out: int, speakers: Sequence[int]) -> None:
        gains, rows = speaker_gains(channels, speakers), _filter(rate_in, rate_out)
        taps = rows.shape[1]
        self.delay = 0.0 if rate_in == rate_out else taps / 2 / rate_in
        self.converter: Struct = ffi.NULL
        if rate_in == rate_out and np.array_equal(gains, np.eye(channels)):
            return
        self._arrays = {
            "filter": ffi.from_buffer("float[]", rows.astype(np.float32)),
            "gains": ffi.from_buffer("float[]", gains.astype(np.float32)),
            "history": ffi.new("float[]", channels * 2 * taps),
            "block": ffi.new("float[]", channels * lib.SSA_QUANTUM),
        }
        sizes = rate_in, rate_out, channels, len(speakers), taps, len(rows) - 1
        self.converter = ffi.new("converter *", (*sizes, *self._arrays.values()))


def speaker_gains(channels: int, speakers: Sequence[int]) -> NDArray[np.float64]:
    """Returns the gain from each of an engine's channels (columns) to each speaker (rows).

    Where channels share a speaker, all are turned down together so that it cannot clip.
    """
    if len(speakers) == 1:
        return np.array([speaker_gains(channels, _STEREO).mean(axis=0)])
    if not set(_STEREO) <= set(speakers):  # An interface's outputs may have only numbers.
        speakers = [*_STEREO, *[0] * (len(speakers) - 2)]
    gains = np.zeros((len(speakers), channels))
    for channel, speaker in enumerate(list(Speaker)[:channels]):
        if channels == 1:
            shares = dict.fromkeys(_STEREO, 1.0)
        elif speaker in speakers:
            shares = {speaker: 1.0}
        elif speaker in _PARTNERS and _PARTNERS[speaker] in speakers:
            shares = {_PARTNERS[speaker]: 1.0}
        else:
            shares = dict.fromkeys(_FRONTS[speaker], math.sqrt(0.5))
        for target, gain in shares.items():
            gains[speakers.index(target), channel] = gain
    gains /= gains.sum(axis=1).max()
    return gains


def _filter(rate_in: int, rate_out: int) -> NDArray[np.float64]:
    lanes = lib.CONVERTER_LANES
    if rate_in == rate_out:
        return np.eye(lanes)[[-1, -1]]  # the newest frame, as it is
    stretch = max(1, rate_in / rate_out)
    taps = lanes * math.ceil(_TAPS * stretch / lanes)
    # One long sinc, of which each row takes every _ROWS-th point.
    points = np.arange(taps * _ROWS + 1) / _ROWS - taps / 2
    sinc = np.sinc(2 * _CUTOFF / stretch * points) * np.kaiser(len(points), _KAISER_BETA)
    rows = np.array([sinc[_ROWS - row :: _ROWS][:taps] for row in range(_ROWS + 1)])
    rows /= rows.sum(axis=1, keepdims=True)
    return rows
