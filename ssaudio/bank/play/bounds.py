"""Works out how loud a bank's sound can be, whatever is drawn and wherever its curves are."""

import math

from ssaudio.bank.load.schema import BankSchema, SoundSchema
from ssaudio.engine.bounds import UNBOUNDED, Bounds, bounds_of, widest
from ssaudio.engine.options import Options, merge


def find_bounds(schema: BankSchema, name: str) -> Bounds:
    """Returns a sound's bounds. It has none if it may be heard later, or by another route."""
    known: dict[object, Bounds] = {}  # many sounds may name the same one

    def within(sound: SoundSchema, above: Options) -> Bounds:
        options = merge(above, sound.options)
        if options.get("loop") or "touch" in sound.voice_options:
            return UNBOUNDED
        if (key := (sound.key, *sorted(options.items()))) not in known:
            children = [schema.resolve(child) for child in sound.children.values()]
            bounds = widest([within(child, options) for child in children] or [bounds_of(options)])
            # Distance through the air does not rank a hazard, nor does loudness rank priorities.
            is_ranked_apart = sound.voice_options.get("hazard") or any(
                "priority" in child.options for child in children
            )
            gain = math.inf if is_ranked_apart else bounds.gain * _highest_gain(sound)
            known[key] = bounds._replace(gain=gain, cap=sound.max_instances)
        return known[key]

    # One that has gone is played, so that it warns.
    return within(schema.sounds[name], {}) if name in schema.sounds else UNBOUNDED


def _highest_gain(sound: SoundSchema) -> float:
    (_, gain), (_, db) = sound.ranges.get("gain", (1, 1)), sound.ranges.get("gain_db", (0, 0))
    curves = [max(map(curve.at, curve.xs)) for curve in sound.curves if curve.target == "gain"]
    return math.prod([gain, 10 ** (db / 20), *curves])
