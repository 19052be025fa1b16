"""A send in a mix that has no room or chorus."""

import warnings

import pytest

from ssaudio import AudioWarning, Engine, Mix, Strip
from tests.bank.studio import flat_engine

SENDS = pytest.mark.parametrize("send", ["room_send", "chorus_send"])


@SENDS
@pytest.mark.parametrize("how", ["set", "add", "mix", "bank"])
def test_a_send_that_leads_nowhere_warns_once(studio, engine, how, send):
    def give():
        if how == "set":
            engine.buses["game"].set(**{send: 0.3})
        elif how == "add":
            engine.buses.add("cave", Strip(**{send: 0.3}))
        elif how == "bank":
            studio.load(f"[buses.game]\n{send} = 0.3")
        else:
            mix = Mix.flat()
            setattr(mix.buses["game"], send, 0.3)
            return Engine(mix=mix)
        return engine

    with pytest.warns(AudioWarning, match=f"the {send} of bus .* mix.wet = True") as caught:
        give().buses["music"].set(room_send=0.5)
    assert len(caught) == 1


@SENDS
def test_the_advice_works_and_nothing_else_warns(studio, send):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        studio.engine.buses["game"].set(**{send: 0})
        dry = Mix.default()
        dry.wet = False
        Engine(mix=dry).close()
        engine = flat_engine(wet=True)
        engine.buses["game"].set(**{send: 1})
    engine.play(studio.folder / "500.wav")
    assert abs(engine.render(49_000)[48_200:]).max() > 1e-3  # after the tone has ended
