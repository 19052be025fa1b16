"""Audio as esper components. Start with `install`."""

from ssaudio.ecs.audio import Audio, install
from ssaudio.ecs.components import (
    Ambience,
    AudioMaterial,
    BusVolumes,
    Compartment,
    Door,
    Emitter,
    Environment,
    FedBy,
    Hands,
    Hazard,
    Inside,
    Joint,
    Listener,
    MusicTrack,
    Parameters,
    Part,
    Position,
    Proximity,
    Reactor,
    Resynthesizer,
    Supply,
    WarpPuddle,
    WarpState,
)
from ssaudio.ecs.ship.hierarchy import Touches
from ssaudio.ecs.sound_handle import SoundHandle
from ssaudio.ecs.stage import Stage, System
from ssaudio.ecs.systems.ambiences import AmbienceSystem
from ssaudio.ecs.systems.collisions import CollisionSystem
from ssaudio.ecs.systems.emitters import EmitterSystem
from ssaudio.ecs.systems.environment import EnvironmentSystem
from ssaudio.ecs.systems.music import MusicSystem
from ssaudio.ecs.systems.parameters import ParameterSystem
from ssaudio.ecs.systems.touch import TouchSystem
from ssaudio.ecs.systems.volumes import VolumeSystem
from ssaudio.ecs.systems.warp import WarpSystem
from ssaudio.engine.explain import Explanation

__all__ = [
    "Ambience",
    "AmbienceSystem",
    "Audio",
    "AudioMaterial",
    "BusVolumes",
    "CollisionSystem",
    "Compartment",
    "Door",
    "Emitter",
    "EmitterSystem",
    "Environment",
    "EnvironmentSystem",
    "Explanation",
    "FedBy",
    "Hands",
    "Hazard",
    "Inside",
    "Joint",
    "Listener",
    "MusicSystem",
    "MusicTrack",
    "ParameterSystem",
    "Parameters",
    "Part",
    "Position",
    "Proximity",
    "Reactor",
    "Resynthesizer",
    "SoundHandle",
    "Stage",
    "Supply",
    "System",
    "TouchSystem",
    "Touches",
    "VolumeSystem",
    "WarpPuddle",
    "WarpState",
    "WarpSystem",
    "install",
]
