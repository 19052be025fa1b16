"""The components. Distances are in the game's units, and None means the default."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from ssaudio.ecs.watch.change_tracking import Component
from ssaudio.engine.mix import Mix
from ssaudio.engine.options import Touch
from ssaudio.engine.sounds import Sound

_MIX = Mix.default()
FADE = 0.05  # seconds, for a sound whose entity or component has gone


# ---- The mix ----


@dataclass(init=False)
class BusVolumes(Component):
    """Holds the player's volumes. An assignment is heard at once, and stored.

    The constructor gives the game's defaults, which yield to whatever the player has chosen. One
    that it is not given is the mix's.
    """

    __slots__ = ("__dict__", "__weakref__", "_assigned", "_defaults")

    master: float = _MIX.master_volume
    sfx: float = _MIX.sfx_volume
    music: float = _MIX.music_volume
    muted: bool = False
    headphones: bool = False
    dialogue: float = _MIX.dialogue_volume

    if TYPE_CHECKING:
        _assigned: set[str] = field(init=False)  # while no engine was listening
        _defaults: dict[str, Any] | None = field(init=False)

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        self = super().__new__(cls)
        self._assigned, self._defaults = set(), None
        self._watchers[None] = self._assigned.add
        return self

    def __init__(
        self,
        master: float | None = None,
        sfx: float | None = None,
        music: float | None = None,
        muted: bool | None = None,
        headphones: bool | None = None,
        dialogue: float | None = None,
    ) -> None:
        given = {"master": master, "sfx": sfx, "music": music, "muted": muted}
        given |= {"headphones": headphones, "dialogue": dialogue}
        vars(self).update({name: value for name, value in given.items() if value is not None})


@dataclass
class MusicTrack(Component):
    """Plays the music. A new `sound` crossfades over `fade`, and removal fades out."""

    sound: Sound
    loop: bool = True
    fade: float = 1.0
    cutoff: float | None = None  # the music's base cutoff in Hz; None leaves it alone
    loop_start: float | None = None
    loop_end: float | None = None


@dataclass
class Environment(Component):
    """Describes the space that the game is in."""

    depth: float = _MIX.depth  # from close quarters (0) to deep space (1)
    pressure: float = 1.0  # for whatever is in no compartment


@dataclass
class WarpState(Component):
    """Warps the music by `intensity`, which a change of `inside` tweens to 1 or 0."""

    # `progress` is its system's own. It is pickled, so that a saved game finishes its tween.
    __slots__ = ("__dict__", "__weakref__", "progress")

    intensity: float = 0.0
    inside: bool = False


@dataclass
class WarpPuddle(Component):
    """Sets `WarpState.inside` for whatever comes within `radius` of its entity."""

    radius: float


# ---- Sounds in the world ----


@dataclass(slots=True)
class Position:
    """Places an entity, in a game with no component for that. `z` is height above the screen."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0


@dataclass
class Listener(Component):
    """Hears from its entity's position. Directions are (x, y) or (x, y, z) in the game's axes."""

    forward: Sequence[float] | None = None  # by default, the top of the screen
    up: Sequence[float] | None = None  # by default, out of the screen
    height: float = 0  # added to its z, for a camera that looks down on the game
    pan_width: float | None = None  # with no `up`, the pan opens as if heard from this far above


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
    stream: bool = False  # decode even a short file as it plays
    touch: Touch = None  # always hear it through the suit as well, by this route
    fade: float = FADE  # how long it takes to fade when it goes
    pan: float | None = None  # -1 (left) to 1 (right), while it has no position
    times: int | None = None  # plays this many times and no more, whatever `loop` says
    occlusion: float | None = None  # 1 is behind a wall; doors and `audio.occlusion` add to it
    cutoff: float | None = None  # Hz, of its own low-pass
    spread: float | None = None  # from a point (0) to all around (1)


@dataclass
class Ambience(Component):
    """Loops a sound in the air, all around. It is also felt through whatever holds a Reactor.

    With an `Inside` it fills that compartment, and is heard elsewhere through the doors. On a
    Reactor's own entity, it is felt only through what is joined to that one.
    """

    sound: Sound
    gain: float = 1
    stream: bool = False
    fade: float = FADE
    pan: float | None = None


class Parameters(dict[str, float | str]):
    """Gives an entity its own values for a bank's curves and switches, over the global ones.

    It is a dict: `Parameters(throttle=0.5, surface="metal")`. Edits apply at the next tick.
    """


# ---- Air ----


@dataclass
class Compartment(Component):
    """Makes its entity a room with air of its own."""

    pressure: float = 1.0
    decay: float | None = None  # the seconds in which its reverb falls by 60 dB; None for none


@dataclass
class Door(Component):
    """Lets sound between two Compartments, at its entity's position. None is the outside.

    A compartment that has a Door is walled: sound enters and leaves it by its doors alone.
    """

    a: int | None
    b: int | None
    open: float = 1.0  # at 0 it muffles as a wall does


@dataclass
class Inside(Component):
    """Puts a source, or the listener, in the Compartment of the entity that it names."""

    compartment: int | None


@dataclass
class Hazard(Component):
    """Lets a Resynthesizer pick up its entity's Emitter through a vacuum."""


@dataclass
class Resynthesizer(Component):
    """Lets the listener hear Hazards in a vacuum. Higher levels reach further, and glitch less."""

    level: int = 1


@dataclass
class Supply(Component):
    """Feeds the emitters that name its entity in a FedBy."""

    connected: bool = True


@dataclass
class FedBy(Component):
    """Makes an Emitter sound only while the entity that it names has a connected Supply."""

    supply: int | None


# ---- Touch and physics ----


@dataclass
class Part(Component):
    """Makes its entity a piece that can be touched. `group` names the object that it is of."""

    group: int | None = None
    radius: float = 0


@dataclass
class Joint(Component):
    """Joins two Parts. Deleting its entity is a cut."""

    a: int
    b: int


@dataclass
class Reactor(Component):
    """Lets the Ambience through to whoever touches anything joined to its Part or Group."""


@dataclass
class Hands(Component):
    """Names the Parts that the listener holds."""

    left: int | None = None
    right: int | None = None


@dataclass
class Proximity(Component):
    """Makes the listener touch the Parts that overlap this sphere, which by default is 1 m."""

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
