"""The voice of a bank's sound. The core keeps its layers together; this says which they are."""

import math
import warnings
from collections.abc import Sequence

from ssaudio.bank.load.schema import DISTANCE, SoundSchema
from ssaudio.bank.play.bank import Bank
from ssaudio.bank.play.curves import Level, follow, send, shaping_levels
from ssaudio.bank.play.layers import Branch, Choices, Layer
from ssaudio.bank.play.shared import Followed, SharedState
from ssaudio.engine.banks import Value
from ssaudio.engine.cursor import Strand
from ssaudio.engine.options import SHAPING, Options, is_endless, merge, to_params
from ssaudio.engine.tempo import Tempo, Timing
from ssaudio.engine.voice import CUT, LAYERED, Voice
from ssaudio.errors import AudioError, AudioWarning
from ssaudio.media.stream import Stream
from ssaudio.native import Struct, Vector, ffi, lib, limits

_CROSSFADE = 0.05  # to a layer that takes another's place
_LAYERS, _IDS = ffi.typeof("ssa_layer[]"), ffi.typeof("ssa_voice[]")
_LAYER = lib.ssa_default_layer()
_MAX_GAIN, (_MIN_RATE, _MAX_RATE) = limits("gain")[1], limits("rate")


class BankVoice(Voice):
    """Plays a bank's sound, and changes its layers when a switch moves or the bank is reloaded.

    The game's gain and rate are the whole voice's, and the bank's are each layer's.
    """

    __slots__ = (
        *("bank", "choices", "levels", "values", "inherited", "follows"),
        *("_shared", "_launcher", "_parameters", "_defaults", "_own", "_open", "_looped", "_line"),
    )

    def __init__(
        self, shared: SharedState, bank: Bank, name: str, options: Options, defaults: Options
    ) -> None:
        launcher = self._launcher = shared.host.launcher
        super().__init__(launcher.control, options, name)
        self.bank = bank
        self.choices = Choices(launcher, bank)
        self.levels: list[Level] = []  # of the layers that have curves
        self.inherited: dict[str, Value] = dict(options.get("parameters", ()))  # or its entity's
        self.values = self.inherited  # with its own laid over them
        self.follows: set[Followed] = set()  # its keys in `followers`
        self._shared, self._parameters, self._defaults = shared, shared.parameters, defaults
        self._own: dict[str, Value] = {}
        self._open = self._looped = False
        self._line = 0.0  # the place on its timeline that its last switch waited for
        if "replaces" in options and isinstance(old := options["replaces"], BankVoice):
            self.choices.draws, self._own = old.choices.draws, dict(old._own)
            self.inherited = self.inherited if "parameters" in options else old.inherited
            self.values = self.inherited | self._own
        if tried := self._parameters.tried:
            self.values = self.values | tried

    @property
    def tempo(self) -> Tempo | None:
        return self.choices.tempo

    @property
    def loops(self) -> bool:
        return self._open or self._looped

    @property
    def timing(self) -> Timing:
        return self.choices.layers[0].timing() if self.choices.layers else Timing()

    @property
    def pickup(self) -> float:
        return 0 if "start" in self.choices.voice_options else super().pickup

    def marker_strands(self) -> list[Strand]:
        return self.choices.marker_strands(self)

    @property
    def starts_anywhere(self) -> bool:
        timed = self.tempo or "after" in self.options or "start" in self.choices.voice_options
        return not timed and all(
            x.loops
            and not x.delay
            and "start" not in x.options
            and self.layer(x.id).starts_anywhere
            for x in self.choices.layers
            if not x.tail
        )

    def set_parameter(self, name: str, value: Value | None) -> None:
        value = self._parameters.checked(name, value)
        with self._control.batch():
            self._own.pop(name, None)
            if value is not None:
                self._own[name] = value
            self.inherit(self.inherited)
            send(self._control.engine, self._follow())

    def set_option(self, name: str, value: float | None) -> None:
        with self._control.batch():
            super().set_option(name, value)
            self._lay_again(name)

    def set_falloff(self, *args: float | None, **kwargs: float | None) -> None:
        with self._control.batch():
            super().set_falloff(*args, **kwargs)
            self._lay_again("falloff")

    def seek(self, time: float) -> None:
        """Back before a switch, the present case plays as if it had been there all along."""
        with self._control.batch():
            elapsed, layers = self.elapsed, self.choices.layers
            super().seek(time)
            if late := [layer for layer in layers if time < layer.entered <= elapsed]:
                for layer in late:
                    lib.ssa_voice_stop(self._control.engine, layer.id, CUT)
                self.choices.layers = [layer for layer in layers if layer not in late]
                self.renew()

    def keep_open(self) -> None:
        self._open = True
        self._control.change(self, lib.ssa_voice_set_open, self.id, True)

    def end_loop(self) -> None:
        self._open = False
        super().end_loop()

    # ---- Starting ----

    def choose_layers(self, sound: SoundSchema) -> list[Layer]:
        """Works out its layers as they should be now, with the one that is to lead first."""
        self.choices.choose(sound, self._value_of)
        self._merge_options()
        layers, self.levels = self.choices.layers, []
        layers += [tail for x in layers if "tail_start" in x.options for tail in x.tails()]
        lead, longest = 0, -1.0
        for index, layer in enumerate(layers):
            if layer.gain > _MAX_GAIN or not _MIN_RATE <= layer.rate <= _MAX_RATE:
                layer.gain = min(layer.gain, _MAX_GAIN)
                layer.rate = min(max(layer.rate, _MIN_RATE), _MAX_RATE)
            if len(layers) > 1:  # the first loop leads, or else the longest
                clip = layer.asset.decoded
                seconds = clip.frames / clip.sample_rate if clip else layer.duration()
                length = math.inf if layer.loops else layer.delay + seconds / layer.rate
                lead, longest = (index, length) if length > longest else (lead, longest)
            if layer.curves:
                layer.levels = (
                    Level("gain", layer.gain, layer.curves),
                    Level("rate", layer.rate, layer.curves),
                )
                self.levels += [level for level in layer.levels if level.curves]
        for layer in layers if self.levels and self._follow() else ():
            if layer.levels:
                layer.gain, layer.rate = layer.levels[0].value, layer.levels[1].value
        if lead:
            layers.insert(0, layers.pop(lead))
        return layers

    def wait_for(self, cue: Options) -> None:
        """Takes the options that put off its start."""
        self.options |= cue
        self._merge_options()

    def start(self, layers: list[Layer]) -> None:
        """Plays these of its layers. Needs a batch."""
        control, lead = self._control, layers[0]
        # The whole voice has its lead's options, so that layers like the lead share its sends.
        options = lead.options | {"times": 1}
        options.pop("bus", None)
        if "start" in self.choices.voice_options and "start" not in self.options:
            options["start"] = self.choices.start(lead)
        own_fades = False
        for layer in layers:
            layer.origin = layer.delay * lead.rate * options.get("rate", 1)
            own_fades |= bool(layer.delay) or layer.options.get("fade") != options.get("fade")
        if own_fades := own_fades and "fade" not in self.options:
            options.pop("fade", None)
        params = to_params(options, control.bus_ids)

        described, streams = self._describe(layers, own_fades)
        ids = ffi.new(_IDS, 1 + len(layers))
        if result := lib.ssa_play_layers(
            control.engine, described, len(layers), params, ids, ids + 1
        ):
            self._launcher.refuse(result, lead.options)
        for stream in streams:
            self._launcher.feeder.add(stream)
        self.id = ids[0]
        for index, layer in enumerate(layers, 1):
            layer.id = ids[index]
            if layer.bank_options != lead.bank_options:
                self._apply_options(layer.id, layer.options)
        self.endings = (BankVoice._stop_following,)
        self._start_following()

    # ---- Following parameters and reloads; each needs a batch ----

    def inherit(self, inherited: dict[str, Value]) -> None:
        """Takes the values that it inherits, and follows its switches. Its curves are yet to."""
        self.inherited = inherited
        tried = self._parameters.tried
        self.values = inherited | self._own | tried if self._own or tried else inherited
        if self.choices.switches and self.loops and self.choices.has_switched(self._value_of):
            self.renew(switched=True)

    def measure_distance(self) -> list[Level]:
        """Reads its distance from the core. Returns the levels to send."""
        self._own[DISTANCE] = self._read(self.id).distance
        self.inherit(self.inherited)
        return self._follow()

    def renew(self, switched: bool = False) -> None:
        """Changes only the layers that differ: a new one joins in step, as the one before fades."""
        status, sound = self._read(self.id), self.bank.schema.sounds.get(self.name)
        if not status.playing or status.stopping:
            return
        if sound is None:
            self._withdraw()
            return
        fade = sound.crossfade if switched and sound.crossfade is not None else _CROSSFADE
        fade = fade or (0 if sound.sync == "end" else CUT)
        leaving, counted = {x.branch: x for x in self.choices.layers}, self.choices.limited
        if switched:
            line = (status.started and self.next_line(sound.sync)) or 0
            self._line = line if line < math.inf else 0
        elif status.elapsed >= self._line or all(self._has_started(x) for x in leaving.values()):
            self._line, self._looped = 0, False
        old_lead = self.choices.layers[:1]
        new = self._compare(sound, leaving, switched and status.started)

        def enter(layers: list[Layer]) -> None:
            for layer in layers:
                self._add(layer, fade if status.started else 0, from_start=new[layer])

        self.silence = None
        limited = {k: v for k, v in self.choices.limited.items() if switched and k not in counted}
        self._shared.limits.admit(self, self.choices, limited, list(new), enter)
        for layer in leaving.values():
            if self._line and (layer.tail or self._has_started(layer)):
                lag = layer.lag(self._line, *old_lead)
                end = self._line + lag
                lib.ssa_voice_stop_at(self._control.engine, layer.id, end, 0 if lag else fade)
            else:
                lib.ssa_voice_stop(self._control.engine, layer.id, fade)
        layers = self.choices.layers = [x for x in self.choices.layers if x.id or x not in new]
        self.silence = None if layers else self.silence
        self._control.change(
            self, lib.ssa_voice_set_open, self.id, self._open or (self._looped and not layers)
        )
        self._apply_layer_options(whole=not switched)
        self._start_following()
        if self.cursor and "on_marker" in self.options:
            self.cursor.replace_layers(self.marker_strands(), self._line)

    def _compare(
        self, sound: SoundSchema, old: dict[Branch, Layer], switched: bool
    ) -> dict[Layer, bool]:
        """Chooses its layers again, and takes those that can stay out of `old`.

        Returns the new ones, each with whether it is to play from its start and not in step.
        """
        old_lead, new = next(iter(old.values()), None), {}
        nothing_to_follow = not self.tempo and not any(layer.loops for layer in old.values())
        for layer in (layers := self.choose_layers(sound)):
            before, leads = old.get(layer.branch), layer is layers[0]
            if before and before.can_become(layer) and (before is old_lead or not leads):
                del old[layer.branch]
                layer.id, layer.origin, layer.entered = before.id, before.origin, before.entered
                self._retune(before, layer)
                continue
            layer.origin = layer.delay * layers[0].rate * self.rate
            if before and before.delay == layer.delay:
                layer.origin, layer.entered = before.origin, before.entered
            # In step, a sound with no loop would be over already.
            new[layer] = switched and not before and (nothing_to_follow or not layer.loops)
        return new

    def _has_started(self, layer: Layer) -> bool:
        status = self._read(layer.id)
        return bool(status.started or not status.playing)

    def _withdraw(self) -> None:
        """Silences a loop whose sound has gone. It keeps time, in case an edit brings that back."""
        if not self.loops and not self.silence:
            return
        if not self.bank.loaded:
            self.silence = "its bank has been unloaded"
            self.stop(_CROSSFADE)
            return
        self.silence = f"{self.name!r} is no longer in {self.bank.path}"
        self._control.change(self, lib.ssa_voice_set_open, self.id, True)
        for layer in self.choices.layers:
            lib.ssa_voice_stop(self._control.engine, layer.id, _CROSSFADE)
        self.choices.layers, self.levels = [], []

    def _add(self, layer: Layer, fade: float, from_start: bool) -> None:
        """Adds a layer, or warns that it cannot. To raise would leave other voices unchanged."""
        added, elapsed = ffi.new("ssa_voice *"), self.elapsed
        try:
            described, streams = self._describe([layer], own_fades=True)
            core = described[0]
            core.leads = layer is self.choices.layers[0]
            core.enter, core.from_start = self._line, from_start
            if lag := 0 if from_start else layer.lag(self._line, self.choices.layers[0]):
                core.enter, core.fade_in = self._line + lag, 0
            elif not from_start and layer.origin <= elapsed:
                core.fade_in = fade
            if result := lib.ssa_add_layer(self._control.engine, self.id, described, added):
                self._launcher.refuse(result, layer.options)
            for stream in streams:
                self._launcher.feeder.add(stream)
        except (AudioError, OSError, ValueError) as error:
            self.silence = f"a layer of {self.name!r} cannot play: {error}"
            warnings.warn(self.silence, AudioWarning, stacklevel=2)
            return
        layer.id = added[0]
        if from_start:
            layer.entered = self._line or elapsed
            layer.origin += layer.entered

    def _retune(self, before: Layer, layer: Layer) -> None:
        if layer.gain != (before.levels[0].value if before.levels else before.gain):
            fade = layer.levels[0].fade if layer.levels else 0
            lib.ssa_voice_set_gain(self._control.engine, layer.id, layer.gain, fade)
        fade = layer.levels[1].fade if layer.levels else 0
        lib.ssa_voice_glide_rate(self._control.engine, layer.id, layer.rate, fade)

    def _describe(self, layers: Sequence[Layer], own_fades: bool) -> tuple[Struct, list[Stream]]:
        """Opens the layers' sounds. Returns an array of `ssa_layer`, and the streams among them."""
        described, streams = ffi.new(_LAYERS, [_LAYER] * len(layers)), []
        for index, layer in enumerate(layers):
            if stream := layer.describe(described[index], self._control.bus_ids):
                streams.append(stream)
            if own_fades:
                described[index].fade_in = layer.bank_options.get("fade", 0)
        return described, streams

    def _merge_options(self) -> None:
        defaults = self._defaults | {"bus": "music"} if self.choices.tempo else self._defaults
        if whole := self.choices.voice_options:
            defaults = defaults | {name: whole[name] for name in whole if name != "start"}
        laid: Options | None = None
        for layer in self.choices.layers:
            if layer.bank_options is not laid:  # layers that add none of their own share theirs
                laid = layer.bank_options
                options = merge(defaults | laid, self.options)
                if laid.get("loop") is False:  # an Emitter asks for a loop by default
                    options["loop"] = False
                loops = is_endless(options)
                self._looped |= loops
            layer.options, layer.loops = options, loops

    def _lay_again(self, name: str) -> None:
        """Lays an option that the game has changed over the bank's, and the curves over both."""
        self._merge_options()
        self._apply_layer_options(whole=True, names=[name])
        if name in SHAPING and len(self.follows) > 1:
            self._send_shaping()

    def _apply_layer_options(self, whole: bool, names: Sequence[str] = LAYERED) -> None:
        layers = self.choices.layers
        if whole and layers:
            self._apply_options(self.id, layers[0].options, names)
        for layer in layers:
            if not whole or layer.bank_options != layers[0].bank_options:
                self._apply_options(layer.id, layer.options, names)

    def _value_of(self, name: str) -> Value | None:
        own = self.values.get(name)
        return self._parameters.values.get(name) if own is None else own

    def _start_following(self) -> None:
        if self.follows:
            self._stop_following()
        self.follows = {(self.bank, self.name), None} if self.silence else {(self.bank, self.name)}
        for _, name, _ in self.choices.switches:
            self.follows.add(name)
        is_shaped = False
        for layer in self.choices.layers:
            for level in layer.levels:
                level.id = layer.id
            for curve in layer.curves:
                self.follows.add(curve.parameter)
                is_shaped |= curve.target in SHAPING
        for key in self.follows:
            self._shared.followers[key][self] = None
        if is_shaped:
            self._send_shaping()
        if DISTANCE in self.follows and DISTANCE not in self._own:
            send(self._control.engine, self.measure_distance(), at_once=True)

    def _send_shaping(self) -> None:
        """Lays the curves on cutoff and occlusion over the options that have just been applied."""
        layers = {x.id: (x.options, x.curves) for x in self.choices.layers if x.id}
        shaping = list(shaping_levels(self.id, layers))
        self.levels = [level for level in self.levels if level.multiplies] + shaping
        send(self._control.engine, dict.fromkeys(self._follow() + shaping))

    def _follow(self) -> list[Level]:
        return follow([self], self._parameters.values)

    def _stop_following(self) -> None:
        for key in self.follows:
            del self._shared.followers[key][self]

    def _place(self, position: Vector | None) -> None:
        with self._control.batch():
            super()._place(position)
            if DISTANCE in self.follows:
                send(self._control.engine, self.measure_distance())
