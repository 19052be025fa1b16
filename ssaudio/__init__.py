"""Game audio for Python. `ssaudio.ecs` drives this engine from esper components."""

from ssaudio.bus import Bus
from ssaudio.clip import Clip, load
from ssaudio.device import Device, devices
from ssaudio.engine import Engine, Stats, start
from ssaudio.errors import AudioError, AudioWarning, BankError, DecodeError, LimitError
from ssaudio.mix import Duck, Mix, Strip
from ssaudio.scene import GAMEPLAY_CUTOFF, REWARD_CUTOFF
from ssaudio.sounds import Sound
from ssaudio.voice import Cone, Voice, VoiceStatus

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
