"""The cooldowns and caps of a bank's sounds, wherever those are nested."""

from collections.abc import Callable, Mapping

from ssaudio.bank.load.schema import SoundSchema
from ssaudio.bank.play.layers import Branch, Choices, Layer
from ssaudio.engine.instances import Limit
from ssaudio.engine.launcher import Launcher
from ssaudio.engine.options import is_endless
from ssaudio.engine.voice import Voice
from ssaudio.native import lib


class Limits:
    """Tells the engine which layers of a voice each limit covers."""

    def __init__(self, launcher: Launcher) -> None:
        self._instances, self._control = launcher.instances, launcher.control

    def admit(
        self,
        voice: Voice,
        choices: Choices,
        sounds: Mapping[Branch, SoundSchema],
        layers: list[Layer],
        start: Callable[[list[Layer]], None],
    ) -> None:
        """Has `start` play the layers. Of its limited sounds, `sounds` are those that are new."""
        if voice.id:  # an edit may have taken a cap away
            whole = [] if "max_instances" in voice.options else [voice.id]
            for id in (*whole, *(layer.id for layer in choices.layers)):
                lib.ssa_voice_set_cap(self._control.engine, id, 0, 0, False)
        start(layers)
        # A layer can be under one cap besides its voice's. The tightest comes last, and so holds.
        by_cap = sorted(choices.limited.items(), key=lambda each: -(each[1].max_instances or 0))
        for branch, sound in by_cap:
            within = [x for x in choices.layers if x.id and x.is_within(branch)]
            cap = None if not branch and "max_instances" in voice.options else sound.max_instances
            skips = voice.options.get("when_full", sound.when_full) == "skip"
            limit = Limit((choices.bank, sound.key), sound.key, cap, skips, sound.cooldown)
            shots = [x.id for x in within if not x.loops]
            lasts = len(shots) < len(within) or (not branch and is_endless(voice.options))
            if lasts and cap:
                for id in [x.id for x in within] if branch else [voice.id]:
                    self._instances.cap_loop(voice, id, limit)
                limit.cap = None
            if shots and branch in sounds and (limit.cap or limit.cooldown):
                limit.ids = shots if branch or lasts else ()
                self._instances.limit_one_shot(voice, limit)
