"""Sound devices: listing them, and keeping one playing."""

from ssaudio.device.backend import Device, devices, native_rate
from ssaudio.device.output import Output

__all__ = ["Device", "Output", "devices", "native_rate"]
