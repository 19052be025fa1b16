"""Plays one of a bank's sounds by itself, for the `ssaudio play` command."""

from collections.abc import Iterable
from pathlib import Path
from typing import cast

from ssaudio.bank.load.schema import DISTANCE
from ssaudio.bank.load.table import Mistakes, shown
from ssaudio.bank.play.bank import Bank
from ssaudio.engine.banks import ENGINE_PARAMETERS
from ssaudio.engine.engine import Engine
from ssaudio.engine.voice import Voice


def audition(
    engine: Engine, path: Path, name: str | None, settings: Iterable[str], out: Path | None
) -> Voice:
    """Loads a bank and plays a name. `settings` are NAME=VALUE, for a parameter or a snapshot.

    With a device, a loop goes on and follows each save. For `out`, it plays once.
    """
    bank = cast(Bank, engine.load_bank(path, watch=engine.started))
    if name is None or name not in bank.sounds:
        problem = "name one of its sounds" if name is None else f"there is no sound {shown(name)}"
        hint = Mistakes(path).nearest(name or "", bank.sounds) or f": {', '.join(bank.sounds)}"
        raise ValueError(f"{path}: {problem}{hint}")
    sources = [path, *(Path(asset.take) for asset in bank.assets.values() if asset.is_file)]
    if out and out.exists() and any(map(out.samefile, sources)):
        raise ValueError(f"--out would overwrite {out}, which is part of the bank")

    known = [*bank.schema.followed, *bank.snapshots, *ENGINE_PARAMETERS, DISTANCE]
    position = None
    for setting in settings:
        key, equals, text = setting.partition("=")
        if not equals or key not in known:
            names = ", ".join(sorted(set(known)))
            raise ValueError(f"--set takes NAME=VALUE for one of {names} (got {setting!r})")
        if key in bank.snapshots:
            engine.set_snapshot(key, float(text), fade=0)
        elif key in ENGINE_PARAMETERS:
            setattr(engine, key, float(text))
        elif key == DISTANCE:
            position = 0, 0, -float(text)
        else:
            engine.set_parameter(key, float(text) if key in bank.schema.curved else text)
    is_track = bank.schema.sounds[name].tempo is not None and position is None
    voice = engine.music.play(name) if is_track else engine.play(name, position=position)
    if voice.loops and not engine.started:
        voice.end_loop()
    return voice
