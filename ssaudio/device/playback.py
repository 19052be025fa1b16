"""One open device, from opening to closing."""

import threading
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Protocol

from _miniaudio import ffi, lib

from ssaudio.device.backend import connect, outputs

# miniaudio's numbers for FL FR FC LFE BL BR SL SR, and PulseAudio's for a layout that has them all.
_SURROUND_CHANNELS = [2, 3, 4, 5, 6, 7, 11, 12]
_PULSE_ALSA_LAYOUT = 1
# A wait is counted in slices, so that a long hold of the GIL uses up only one of them.
_SLICE_SECONDS = 0.05
_OPEN_SLICES, _STOP_SLICES = 60, 10


class Renderer(Protocol):
    """What a device plays: a C callback, which must accept null user data."""

    @property
    def sample_rate(self) -> int: ...
    @property
    def channels(self) -> int: ...
    def frames_rendered(self) -> int: ...
    def callback(self, user_data_offset: int) -> tuple[int, int]: ...


class Playback:
    """Opens the device `name`, or the default one, and plays once started.

    Any call into a frozen sound server can block for ever, so a thread of its own makes them all,
    and callers wait only so long. It takes orders through a SimpleQueue, which is safe to use
    from a finalizer.
    """

    def __init__(
        self, renderer: Renderer, backend: int, name: str | None, buffer_ms: float
    ) -> None:
        self.backend, self.name = backend, name
        self._renderer, self._buffer_ms = renderer, buffer_ms
        self._device = ffi.new("ma_device *")
        self._stopped = False
        self._orders: SimpleQueue[None] = SimpleQueue()
        self._replies: SimpleQueue[bool] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="ssaudio device", daemon=True)

    def open(self) -> bool:
        self._thread.start()
        return self._succeeded()

    def start(self) -> bool:
        self._orders.put(None)
        return self._succeeded()

    def stop(self) -> None:
        """Closes the device. On any thread, the renderer is left alone once this returns."""
        self._stopped = True
        self._orders.put(None)
        if threading.current_thread() is self._thread:
            lib.ma_device_stop(self._device)
        else:
            for _ in range(_STOP_SLICES):
                self._thread.join(_SLICE_SECONDS)
        self._device.pUserData = ffi.NULL  # A frozen server may yet finish starting the device.

    def _succeeded(self) -> bool:
        succeeded = False
        try:
            for _ in range(_OPEN_SLICES):
                with suppress(Empty):
                    succeeded = self._replies.get(timeout=_SLICE_SECONDS)
                    break
        finally:
            if not succeeded:
                self.stop()
        return succeeded

    def _run(self) -> None:
        with connect(self.backend) as context:
            if context and self._initialise(context):
                self._replies.put(True)
                self._orders.get()
                if not self._stopped and lib.ma_device_start(self._device) == lib.MA_SUCCESS:
                    self._replies.put(True)
                    while not self._stopped:
                        self._orders.get()
                    lib.ma_device_stop(self._device)  # Or closing hangs, if the server has died.
                lib.ma_device_uninit(self._device)
        self._replies.put(False)

    def _initialise(self, context: Any) -> bool:
        ids = {device.name: device_id for device, device_id in outputs(context)}
        if not ids or (self.name is not None and self.name not in ids):
            return False
        renderer = self._renderer
        callback, user_data = renderer.callback(ffi.offsetof("ma_device", "pUserData"))
        config = ffi.new(
            "ma_device_config *", lib.ma_device_config_init(lib.ma_device_type_playback)
        )
        config.dataCallback = ffi.cast("ma_device_data_proc", callback)
        config.pUserData = ffi.cast("void *", user_data)
        config.sampleRate = renderer.sample_rate
        config.playback.format = lib.ma_format_f32
        config.playback.channels = renderer.channels
        if self.name is not None:
            config.playback.pDeviceID = ids[self.name]
        channel_map = ffi.new("ma_channel[]", _SURROUND_CHANNELS)
        if renderer.channels > 2:
            config.playback.pChannelMap = channel_map
            config.pulse.channelMap = _PULSE_ALSA_LAYOUT
        # PulseAudio keeps one period queued, where the others keep them all.
        config.periods = 2
        queued = 1 if self.backend == lib.ma_backend_pulseaudio else config.periods
        config.periodSizeInFrames = round(renderer.sample_rate * self._buffer_ms / 1000 / queued)
        config.noFixedSizedCallback = True  # It would add a period of delay.
        if lib.ma_device_init(context, config, self._device) != lib.MA_SUCCESS:
            return False
        if self.name is None:
            self.name = next((d.name for d, _ in outputs(context) if d.is_default), "default")
        return True
