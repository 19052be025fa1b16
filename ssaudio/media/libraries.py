"""The libraries that decode files, as the pointers through which C calls them."""

from functools import cache
from typing import Any

from _miniaudio import ffi as miniaudio_ffi
from _miniaudio import lib as miniaudio

from ssaudio.native import Struct, ffi


@cache
def sndfile_library() -> Struct:
    """Returns libsndfile. It takes 10 ms to import, so only a program that needs it does so."""
    import soundfile

    library = ffi.new("sndfile_library *")
    for name in ("open_virtual", "readf_float", "seek", "command", "close"):
        _lend(library, name, getattr(soundfile._snd, f"sf_{name}"))
    return _keeping(library, soundfile._snd)


@cache
def flac_library() -> Struct:
    """Returns miniaudio, set up for FLAC, of which libsndfile reads only some kinds."""
    as_floats = miniaudio.ma_decoder_config_init(miniaudio.ma_format_f32, 0, 0)
    config = miniaudio_ffi.new("ma_decoder_config *", as_floats)
    config.encodingFormat = miniaudio.ma_encoding_format_flac
    library = ffi.new("miniaudio_library *")
    for name in ("init", "read_pcm_frames", "seek_to_pcm_frame", "uninit"):
        _lend(library, name, miniaudio_ffi.addressof(miniaudio, f"ma_decoder_{name}"))
    _lend(library, "config", config)
    library.decoder_size = miniaudio_ffi.sizeof("ma_decoder")
    library.channels_offset = miniaudio_ffi.offsetof("ma_decoder", "outputChannels")
    library.sample_rate_offset = miniaudio_ffi.offsetof("ma_decoder", "outputSampleRate")
    return _keeping(library, config)


def _keeping(library: Struct, needed: object) -> Struct:
    """Keeps what it points to alive as long as it is, which a thread may need as Python exits."""
    return ffi.gc(library, lambda _, kept=needed: None)


def _lend(library: Struct, field: str, pointer: Any) -> None:
    setattr(library, field, ffi.cast(ffi.typeof(getattr(library, field)), pointer))
