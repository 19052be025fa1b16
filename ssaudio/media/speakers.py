"""Which speaker each channel of a file is meant for, and the fold from there to stereo.

A layout has a letter for each channel: L, R and C in front; l, r and c anywhere else;
and - for low-frequency effects.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ssaudio.native import lib

MAX_CHANNELS: int = lib.SSA_MAX_CHANNELS

_USUAL_LAYOUTS = ["", "C", "LR", "LRC", "LRlr", "LRClr", "LRC-lr", "LRC-clr", "LRC-lrlr"]
_VORBIS_LAYOUTS = ["", "C", "LR", "LCR", "LRlr", "LCRlr", "LCRlr-", "LCRlrc-", "LCRlrlr-"]
_SNDFILE_SPEAKERS = dict(enumerate("CLRCLRCclr-LRlrclrclrc", 1))
_MASK_BITS = "LRC-lrLRclrclcrlcr"
# The ITU-R BS.775 downmix, which leaves low-frequency effects out.
_STEREO_GAINS = {
    "L": (1, 0),
    "R": (0, 1),
    "C": (0.5**0.5, 0.5**0.5),
    "l": (0.5**0.5, 0),
    "r": (0, 0.5**0.5),
    "c": (0.5, 0.5),
    "-": (0, 0),
}


def layout(channels: int, mask: int = 0) -> str:
    """Returns the layout that a WAV channel mask names or, if it does not fit, the usual one."""
    named = "".join(speaker for bit, speaker in enumerate(_MASK_BITS) if mask >> bit & 1)
    return named if len(named) == channels else _USUAL_LAYOUTS[channels]


def vorbis_layout(channels: int) -> str:
    return _VORBIS_LAYOUTS[channels]


def sndfile_layout(channels: int, numbers: Iterable[int]) -> str:
    """Returns the layout that libsndfile's numbers name or, if they do not fit, the usual one."""
    named = "".join(_SNDFILE_SPEAKERS.get(number, "") for number in numbers)
    return named if len(named) == channels else layout(channels)


def stereo_gains(speakers: str) -> NDArray[np.float64]:
    """Returns each channel's gain into the left and right of a fold that cannot clip."""
    gains = np.array([_STEREO_GAINS[speaker] for speaker in speakers], np.float64)
    return gains / float(gains.sum(axis=0).max() or 1)


def fold_to_stereo(samples: NDArray[np.float32]) -> NDArray[np.float32]:
    """Folds (frames, 3 to 8) samples, in WAV order, to stereo that peaks no higher."""
    gains = stereo_gains(layout(samples.shape[1]))
    # Summing in double precision keeps full scale on every channel from rounding past 1.
    return np.einsum("fc,cs->fs", samples, gains).astype(np.float32, order="C")  # type: ignore[no-any-return]
