"""Game audio for Python. `ssaudio.ecs` drives this engine from esper components."""

from ssaudio.device import Device, devices
from ssaudio.engine.bus import Bus
from ssaudio.engine.engine import Engine, Stats, start
from ssaudio.engine.mix import Duck, Mix, Strip
from ssaudio.engine.scene import GAMEPLAY_CUTOFF, REWARD_CUTOFF
from ssaudio.engine.sounds import Sound
from ssaudio.engine.voice import Cone, Voice, VoiceStatus
from ssaudio.errors import AudioError, AudioWarning, BankError, DecodeError, LimitError
from ssaudio.media.clip import Clip, load

__all__ = [
    "GAMEPLAY_CUTOFF",
    "REWARD_CUTOFF",
    "AudioError",
    "AudioWarning",
    "BankError",
    "Bus",
    "Clip",
    "Cone",
    "DecodeError",
    "Device",
    "Duck",
    "Engine",
    "LimitError",
    "Mix",
    "Sound",
    "Stats",
    "Strip",
    "Voice",
    "VoiceStatus",
    "devices",
    "load",
    "start",
]
