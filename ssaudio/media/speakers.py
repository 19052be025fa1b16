"""Which speaker each channel of a file is meant for, and the fold from there to stereo.

A layout has a letter for each channel: L, R and C in front; l, r and c anywhere else;
and - for low-frequency effects.
"""

import numpy as np
from numpy.typing import NDArray

from ssaudio.native import lib

MAX_CHANNELS: int = lib.SSA_MAX_CHANNELS

_USUAL_LAYOUTS = ["", "C", "LR", "LRC", "LRlr", "LRClr", "LRC-lr", "LRC-clr", "LRC-lrlr"]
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
    """The layout that a WAV channel mask names or, if it does not fit, the usual one."""
    named = "".join(speaker for bit, speaker in enumerate(_MASK_BITS) if mask >> bit & 1)
    if len(named) == channels:
        return named
    return _USUAL_LAYOUTS[channels] if channels <= MAX_CHANNELS else "c" * channels


def fold_to_stereo(
    samples: NDArray[np.float32], speakers: str | None = None
) -> NDArray[np.float32]:
    """Folds (frames, 3 to 8) samples, by default in WAV order, to stereo that peaks no higher."""
    gains = np.array([_STEREO_GAINS[speaker] for speaker in speakers or layout(samples.shape[1])])
    gains = gains / gains.sum(axis=0).max()
    # Summing in double precision keeps full scale on every channel from rounding past 1.
    return np.einsum("fc,cs->fs", samples, gains).astype(np.float32, order="C")  # type: ignore[no-any-return]
