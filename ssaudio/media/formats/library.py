"""Compressed samples, through miniaudio's decoder."""

import os
import sys
from pathlib import Path
from typing import Any

import numpy as np
from _miniaudio import ffi
from _miniaudio import lib as lib

from ssaudio.media.formats.source import Samples, Source
from ssaudio.media.speakers import layout

_SKIP_FRAMES = 1 << 15
# Vorbis that opens with a long block and then short ones gives nothing for its first few reads.
EMPTY_FIRST_READS = 64

_forks = 0


def _count_fork() -> None:
    global _forks
    _forks += 1


if sys.platform != "win32":
    os.register_at_fork(after_in_parent=_count_fork)


class LibraryReader:
    """A file in one of miniaudio's encodings, at its own rate and with its own channels.

    miniaudio cannot be trusted to seek in a file of unknown length, so there a seek decodes its
    way to the place. So it does before frame `seekable_from`. `first_frame` is the number that the
    file gives to its first frame.
    """

    def __init__(
        self,
        source: Source,
        encoding: int,
        frames: int | None,
        mask: int = 0,
        *,
        first_frame: int = 0,
        seekable_from: int = 1,
    ) -> None:
        self._source, self._encoding = source, encoding
        self._first_frame, self._seekable_from = first_frame, seekable_from
        # It may be opened again after the game has changed directory.
        self._path = source.path and Path(source.path).absolute()
        self._reopen()
        self.sample_rate: int = self._decoder.outputSampleRate
        self.speakers = layout(self._decoder.outputChannels, mask)
        self.frames = frames

    def read(self, start: int, count: int) -> Samples:
        if self._opened_after_forks != _forks:  # A child moves the file's offset as it exits.
            self._reopen()
        if start != self._position:
            self._seek(start)
        return self._read_on(count if start == self._position else 0)

    def _read_on(self, count: int) -> Samples:
        decoder = self._decoder
        if decoder.outputChannels != len(self.speakers):
            raise self._source.damaged("it changed while it was being read")
        samples = np.empty((count, len(self.speakers)), np.float32)
        done = ffi.new("ma_uint64 *")
        for _ in range(1 if self._position else EMPTY_FIRST_READS):
            lib.ma_decoder_read_pcm_frames(decoder, ffi.from_buffer(samples), count, done)
            if done[0]:
                break
        self._position += done[0]
        return samples[: done[0]]

    def _seek(self, frame: int) -> None:
        if self.frames is not None and frame >= self._seekable_from:
            target = frame + self._first_frame
            if lib.ma_decoder_seek_to_pcm_frame(self._decoder, target) == lib.MA_SUCCESS:
                self._position = frame
                return
            self._reopen()
        if frame < self._position:
            self._position = 0
            if lib.ma_decoder_seek_to_pcm_frame(self._decoder, 0) != lib.MA_SUCCESS:
                self._reopen()
        while self._position < frame:
            if not len(self._read_on(min(frame - self._position, _SKIP_FRAMES))):
                break

    def _reopen(self) -> None:
        config = ffi.new("ma_decoder_config *", lib.ma_decoder_config_init(lib.ma_format_f32, 0, 0))
        config.encodingFormat = self._encoding
        decoder = ffi.new("ma_decoder *")
        data = self._source.data  # miniaudio reads it in place, and `_source` keeps it alive.
        if not self._path:
            result = lib.ma_decoder_init_memory(data, len(data), config, decoder)
        elif sys.platform == "win32":
            result = lib.ma_decoder_init_file_w(str(self._path), config, decoder)
        else:
            result = lib.ma_decoder_init_file(bytes(self._path), config, decoder)
        if result != lib.MA_SUCCESS:
            raise self._source.damaged("its header cannot be decoded")
        self._decoder: Any = ffi.gc(decoder, lib.ma_decoder_uninit)
        self._position, self._opened_after_forks = 0, _forks
