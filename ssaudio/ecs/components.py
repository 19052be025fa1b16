"""The components. Distances are in the game's units, and None means the default."""

from collections.abc import Sequence
from dataclasses import dataclass

from ssaudio.ecs.watch.change_tracking import Component, RemembersAssignments
from ssaudio.engine.mix import Mix
from ssaudio.engine.sounds import Sound
from ssaudio.engine.voice import Touch

_MIX = Mix.default()
FADE = 0.05  # seconds, for a sound whose entity or component has gone


# ---- The mix ----


@dataclass
class BusVolumes(RemembersAssignments):
    """Constructor values are the game's defaults: a stored setting wins. Assigning stores."""

    master: float = _MIX.master_volume
    sfx: float = _MIX.sfx_volume
    music: float = _MIX.music_volume
    muted: bool = False


@dataclass
class MusicTrack(Component):
    """A new `sound` crossfades over `fade`, and removal fades out."""

    sound: Sound
    loop: bool = True
    fade: float = 1.0
    cutoff: float | None = None  # the music's base cutoff in Hz; None leaves it alone
    loop_start: float | None = None
    loop_end: float | None = None


@dataclass
class Environment(Component):
    depth: float = _MIX.depth  # from close quarters (0) to deep space (1)
    pressure: float = 1.0  # for whatever is in no compartment


@dataclass
class WarpState(Component):
    """A change of `inside` tweens `intensity` to 1 or 0. Or write `intensity` yourself."""

    intensity: float = 0.0
    inside: bool = False


@dataclass
class WarpPuddle(Component):
    """On an entity with a position. Entering and leaving it write `WarpState.inside`."""

    radius: float


# ---- Sounds in the world ----


@dataclass(slots=True)
class Position:
    """For games with none of their own. `z` is height above the screen's plane."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0


@dataclass
class Listener(Component):
    """Directions are (x, y) or (x, y, z) in the game's axes."""

    forward: Sequence[float] | None = None  # by default, the top of the screen
    up: Sequence[float] | None = None  # by default, out of the screen
    height: float = 0  # added to its z, for a camera that looks down on the game


@dataclass
class Emitter(Component):
    """Sounds while the component exists. Edits apply at the next tick."""

    sound: Sound
    loop: bool = True
    gain: float = 1
    rate: float = 1
    bus: str | None = None
    min_distance: float | None = None  # at full level within this
    max_distance: float | None = None  # silent beyond this
    rolloff: float | None = None  # the gain falls as (min_distance / distance) ** rolloff
    doppler: float | None = None  # 1 is natural
    priority: int | None = None  # when voices run short, higher stays in the mix
    direction: Sequence[float] | None = None  # aims a cone, in the game's axes
    cone_inner: float | None = None  # degrees, the whole width: full level within this
    cone_outer: float | None = None
    cone_outer_gain: float | None = None
    paused: bool = False
    stream: bool = False  # decode a long file as it plays
    touch: Touch = None  # always hear it through the suit as well, by this route
    fade: float = FADE  # how long it takes to fade when it goes


@dataclass
class Ambience(Component):
    """An airborne loop with no position. It is also felt through whatever holds a Reactor."""

    sound: Sound
    gain: float = 1
    stream: bool = False
    fade: float = FADE


class Parameters(dict[str, float | str]):
    """An entity's own values for a bank's curves and switches, which win over the global ones.

    It is a dict: `Parameters(throttle=0.5, surface="metal")`. Edits apply at the next tick.
    """


# ---- Air ----


@dataclass
class Compartment(Component):
    pressure: float = 1.0


@dataclass
class Inside(Component):
    """On a source or on the listener: the entity that has its Compartment."""

    compartment: int | None


@dataclass
class Hazard(Component):
    """On an emitter: a Resynthesizer picks it up through a vacuum."""


@dataclass
class Resynthesizer(Component):
    """On the listener. Levels 1 to 3 reach ever further, and glitch ever less."""

    level: int = 1


@dataclass
class Supply(Component):
    connected: bool = True


@dataclass
class FedBy(Component):
    """On an emitter: it sounds only while that entity has a connected Supply."""

    supply: int | None


# ---- Touch and physics ----


@dataclass
class Part(Component):
    """One piece. `group` is the entity of the object that it belongs to."""

    group: int | None = None
    radius: float = 0


@dataclass
class Joint(Component):
    """Joins two Parts. Deleting its entity is a cut."""

    a: int
    b: int


@dataclass
class Reactor(Component):
    """On a Part or a Group: touching anything joined to it lets the Ambience through."""


@dataclass
class Hands(Component):
    """On the listener: the Parts that are held."""

    left: int | None = None
    right: int | None = None


@dataclass
class Proximity(Component):
    """On the listener: Parts that overlap this sphere are touched. By default it is 1 m."""

    radius: float | None = None


@dataclass
class AudioMaterial(Component):
    """Sounds as `tag` while `threshold_percent` of its original mass is left, then as `family`."""

    tag: Sound | None = None
    family: Sound | None = None
    threshold_percent: float = 25.0
    mass: float = 1.0  # kg
    original_mass: float | None = None

    def __post_init__(self) -> None:
        if self.original_mass is None:
            self.original_mass = self.mass
