"""One open device, in its own format, so that miniaudio's converter has nothing to do."""

import ctypes
from contextlib import closing
from functools import cache
from typing import NamedTuple

from _miniaudio import ffi, lib

from ssaudio.device.backend import (
    ALSA,
    COREAUDIO,
    PULSE,
    SILENT,
    WASAPI,
    Connection,
    Endpoint,
    Format,
    UnavailableError,
    c_string,
    device_id,
    require,
    system_library,
)
from ssaudio.device.internals import internals
from ssaudio.device.renderer import Port

_PULSE_ALSA_LAYOUT = 1  # the only one of PulseAudio's that has every speaker of 7.1

_playing: set["Card"] = set()


class Request(NamedTuple):
    """What a game asks of any device."""

    buffer_ms: float = 20
    app: str = "ssaudio"


class Card:
    """Opens `endpoint`, for `port` or only to learn its format. `close` it after use.

    If it `follows` the system's choice, PulseAudio may put it elsewhere, and move it later.
    """

    def __init__(
        self,
        connection: Connection,
        endpoint: Endpoint,
        request: Request,
        port: Port | None = None,
        follows: bool = False,
    ) -> None:
        self.endpoint = endpoint
        self._connection, self._request = connection, request
        self._port, self._follows = port, follows
        self._backend = connection.backend
        self._device = ffi.new("ma_device *")
        self._internals = internals(self._device)
        self._sink_index: int | None = None
        self._sink_id = b""
        self.format = self._listed = Format()
        # These two may run at many formats, and take the nearest to the one that is asked for.
        is_flexible = self._backend in (ALSA, SILENT)
        engine = port.renderer if port and is_flexible else None
        try:
            own = self._open(Format(engine.sample_rate, engine.channels) if engine else Format())
            if own != self.format:
                lib.ma_device_uninit(self._device)
                self._open(own)
        except BaseException:
            self.close()
            raise

    def start(self) -> None:
        assert self._port
        playback, rate = self._internals.playback, self.format.sample_rate
        period = playback.internalPeriodSizeInFrames / rate
        queued = period * playback.internalPeriods
        if self._backend == PULSE:  # The server takes its own share out of what we asked for.
            queued = max(period, self._request.buffer_ms / 1000)
        self._port.prepare(rate, playback.channelMap[: playback.channels], queued)
        require(lib.ma_device_start(self._device))
        _playing.add(self)

    def is_current(self) -> bool:
        """Asks the system whether this is still the device to play on, in the same format."""
        endpoint, listed = self._locate()
        is_in_place = self._backend == PULSE or endpoint.id == self.endpoint.id
        self.endpoint = endpoint
        return is_in_place and listed == self._listed and lib.ma_device_is_started(self._device)

    def close(self) -> None:
        _playing.discard(self)
        lib.ma_device_stop(self._device)  # Or the next call hangs, if the server has died.
        lib.ma_device_uninit(self._device)

    def _open(self, wish: Format) -> Format:
        """Opens the device, and returns the format that it turns out to run at."""
        kind = lib.ma_device_type_playback
        config = ffi.new("ma_device_config *", lib.ma_device_config_init(kind))
        if self._port:
            callback, user_data = self._port.callback(ffi.offsetof("ma_device", "pUserData"))
            config.dataCallback = ffi.cast("ma_device_data_proc", callback)
            config.pUserData = ffi.cast("void *", user_data)
        config.sampleRate, config.playback.channels = wish
        config.playback.format = lib.ma_format_f32
        identity, name = device_id(self.endpoint), c_string(self._request.app)
        blank_map = ffi.new("ma_channel[]", lib.MA_MAX_CHANNELS)  # stands for the device's own
        config.playback.pChannelMap = blank_map
        # Given no id, miniaudio follows the default on WASAPI and CoreAudio through its converter.
        # Given one, it forbids the player to move a PulseAudio stream.
        if not (self._follows and self._backend == PULSE):
            config.playback.pDeviceID = identity
        # PulseAudio keeps one period queued, where the others keep them all.
        config.periods = 2
        queued = 1 if self._backend == PULSE else config.periods
        config.periodSizeInMilliseconds = max(1, round(self._request.buffer_ms / queued))
        config.noFixedSizedCallback = True  # It would add a period of delay.
        config.pulse.channelMap, config.pulse.pStreamNamePlayback = _PULSE_ALSA_LAYOUT, name
        config.alsa.noAutoChannels = True  # ALSA would drop the channels that a card lacks.
        config.wasapi.usage = lib.ma_wasapi_usage_games  # raises the audio thread's priority
        config.wasapi.noHardwareOffloading = True  # which is meant for long buffers
        require(lib.ma_device_init(self._connection.context, config, self._device))

        self.format = Format(self._device.sampleRate, self._internals.playback.channels)
        self._sink_index = None
        endpoint, self._listed = self._locate()
        if self._backend == PULSE:
            self.endpoint = endpoint
            return self._listed
        playback = self._internals.playback
        return Format(playback.internalSampleRate, playback.internalChannels)

    def _locate(self) -> tuple[Endpoint, Format]:
        """Finds where the sound belongs now, on the systems where that can change."""
        if self._backend not in (PULSE, WASAPI, COREAUDIO):
            return self.endpoint, Format()
        endpoints = self._connection.endpoints()
        wanted = self.endpoint.id
        if self._backend == PULSE:
            wanted = self._pulse_sink()
        elif self._follows:
            wanted = next((each.id for each in endpoints if each.is_default), wanted)
        for endpoint in endpoints:
            if endpoint.id == wanted:
                return endpoint, self._connection.listed_format(endpoint)
        raise UnavailableError

    def _pulse_sink(self) -> bytes:
        pulse, stream = _libpulse(), ctypes.c_void_p(self._internals.pulse.pStreamPlayback)
        # The audio thread frees the name during a move, and changes the index when it is done.
        if (index := pulse.pa_stream_get_device_index(stream)) != self._sink_index:
            self._sink_index, self._sink_id = index, pulse.pa_stream_get_device_name(stream) or b""
        return self._sink_id


def format_in_use(connection: Connection, endpoint: Endpoint) -> Format:
    """Returns the format that a device runs at. On most systems, that takes opening it."""
    if connection.backend in (PULSE, WASAPI):
        return connection.listed_format(endpoint)
    # A second opening would fail on a bare ALSA card, and resize our buffer on CoreAudio.
    for card in _playing.copy():
        if card.endpoint.id == endpoint.id:
            return card.format
    with closing(Card(connection, endpoint, Request())) as card:
        return card.format


@cache
def _libpulse() -> ctypes.CDLL:
    pulse = system_library("libpulse.so.0")
    pulse.pa_stream_get_device_name.restype = ctypes.c_char_p
    return pulse
