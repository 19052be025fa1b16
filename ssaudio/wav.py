"""Saves rendered sound as 16-bit WAV."""

import os
import wave
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ssaudio.errors import LimitError

_MAX_DATA_BYTES = 2**32 - 44


def write_wav(path: str | os.PathLike[str], samples: ArrayLike, sample_rate: int) -> None:
    """Writes (frames,) or (frames, channels) samples, clipped to ±1."""
    write_wav_blocks(path, [samples], sample_rate)


def write_wav_blocks(
    path: str | os.PathLike[str], blocks: Iterable[ArrayLike], sample_rate: int
) -> None:
    """Writes one or more blocks of samples as they come, so that length costs no memory."""
    pcm = map(_to_pcm, blocks)
    first = next(pcm)
    with Path(path).open("wb") as file, wave.open(file, "wb") as wav:
        wav.setnchannels(1 if first.ndim == 1 else first.shape[1])
        wav.setsampwidth(first.itemsize)
        wav.setframerate(sample_rate)
        size = 0
        for block in chain([first], pcm):
            size += block.nbytes
            if size > _MAX_DATA_BYTES:
                raise LimitError(f"{path} has reached the 4 GiB limit of a WAV file")
            wav.writeframes(block.tobytes())


def _to_pcm(samples: ArrayLike) -> NDArray[np.int16]:
    array = np.asarray(samples)
    if array.dtype.kind != "f" or array.ndim not in (1, 2) or not np.isfinite(array).all():
        raise ValueError("samples must be finite floats, shaped (frames,) or (frames, channels)")
    return (array.astype(np.float32) * 32768).round().clip(-32768, 32767).astype(np.int16)
