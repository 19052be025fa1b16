"""Game audio for Python. `ssaudio.ecs` drives this engine from esper components."""

from ssaudio import wav
from ssaudio.device import Device, devices
from ssaudio.engine.banks import BankHost, Banks
from ssaudio.engine.bus import Bus
from ssaudio.engine.engine import GAMEPLAY_CUTOFF, REWARD_CUTOFF, Engine, start
from ssaudio.engine.inspection import OpenInspector
from ssaudio.engine.loudness import Loudness
from ssaudio.engine.mix import Duck, Mix
from ssaudio.engine.options import Cone, PlayOptions
from ssaudio.engine.sounds import Sound
from ssaudio.engine.status import Stats, VoiceStatus
from ssaudio.engine.strip import Band, Strip
from ssaudio.engine.voice import Voice
from ssaudio.errors import AudioError, AudioWarning, BankError, DecodeError, LimitError
from ssaudio.media.clip import Clip, load
from ssaudio.media.head import Head, load_head
from ssaudio.media.live import LiveSound
from ssaudio.media.marker import Marker

__all__ = [
    "GAMEPLAY_CUTOFF",
    "REWARD_CUTOFF",
    "AudioError",
    "AudioWarning",
    "Band",
    "BankError",
    "Bus",
    "Clip",
    "Cone",
    "DecodeError",
    "Device",
    "Duck",
    "Engine",
    "Head",
    "LimitError",
    "LiveSound",
    "Loudness",
    "Marker",
    "Mix",
    "PlayOptions",
    "Sound",
    "Stats",
    "Strip",
    "Voice",
    "VoiceStatus",
    "devices",
    "load",
    "load_head",
    "start",
    "wav",
]


def _start_banks(host: BankHost) -> Banks:
    from ssaudio.bank.play.runtime import Runtime  # only a game with a bank pays to import it

    return Runtime(host)


def _start_inspector(engine: Engine) -> OpenInspector:
    from ssaudio.inspector.inspector import Inspector

    return Inspector(engine)


Engine.start_banks, Engine.start_inspector = _start_banks, _start_inspector
