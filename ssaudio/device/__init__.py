"""Sound devices: listing them, and keeping one playing."""

from ssaudio.device.listing import Device, devices, native_rate
from ssaudio.device.output import Output
from ssaudio.device.renderer import Renderer

__all__ = ["Device", "Output", "Renderer", "devices", "native_rate"]
