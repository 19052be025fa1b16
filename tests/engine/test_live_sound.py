"""Sound that the game writes as it plays."""

import esper
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ssaudio import AudioError, Clip, LimitError, LiveSound, ecs
from tests.ecs.game import fresh_world
from tests.engine.listening import (
    NO_CLICK,
    RATE,
    click_db,
    hear,
    level_at,
    noise,
    quick,
    sine,
    unity,
)


@quick
@given(st.lists(st.integers(1, 9000), max_size=12), st.sampled_from([8000, 44_100, RATE]))
def test_written_in_any_pieces_it_sounds_as_a_clip_of_them_does(sizes, rate):
    samples, live = noise(4000 + sum(sizes), 2), LiveSound(rate, 2, seconds=20)
    engine, reference = unity(), unity()
    voice = engine.play(live)
    reference.play(Clip.from_array(samples, rate))
    for piece in np.split(samples, np.cumsum([4000, *sizes])[:-1]):
        live.write(piece)
        frames = max(0, (live.buffered - 2000) * RATE // rate)
        assert np.array_equal(engine.render(frames), reference.render(frames))
    live.close()
    assert np.array_equal(hear(engine, 1), hear(reference, 1))
    assert (voice.playing, engine.stats.underruns) == (False, 0)


def test_room_is_what_fits_and_comes_back_as_it_plays():
    engine, live = unity(), LiveSound(RATE)
    assert live.room == RATE
    live.write(np.full(RATE - 10, 16384, np.int16))
    with pytest.raises(LimitError, match="room for 10 frames, not 11"):
        live.write(np.zeros(11))
    engine.play(live)
    assert set(hear(engine, 0.5).ravel()) == {0.5}
    assert live.room == pytest.approx(RATE / 2, abs=256)


def test_when_it_runs_dry_it_fades_waits_and_carries_on():
    engine, live, out = unity(), LiveSound(RATE), []
    voice = engine.music.play(live)
    for piece in np.split(sine(200), [4860]):
        live.write(piece)
        out.append(hear(engine, 0.4))
    assert not out[0][4860:].any()
    assert click_db(np.concatenate(out)) < NO_CLICK
    assert level_at(out[1][1000:, 0], 200) == pytest.approx(0.5, abs=1e-4)
    assert (voice.playing, engine.stats.underruns) == (True, 1)


def test_a_new_play_takes_over_with_nothing_lost():
    engine, live, samples = unity(), LiveSound(RATE, 2), noise(RATE, 2)
    for piece in np.split(samples, 10):
        live.write(piece)
    first = engine.play(live)
    engine.render(12_800)
    with pytest.raises(ValueError, match="gain"):
        engine.play(live, gain=-1)
    played = RATE - live.buffered
    second = engine.play(live, bus="ui")
    live.close()
    assert np.array_equal(hear(engine, 1)[1000 : RATE - played], samples[played + 1000 :])
    assert not first.playing
    assert not second.playing


@pytest.mark.parametrize(
    "play",
    [
        lambda audio, live, entity: audio.play(live, entity),
        lambda audio, live, entity: audio.sound(live, entity=entity).play(),
        lambda audio, live, entity: esper.add_component(entity, ecs.Emitter(live)),
        lambda audio, live, entity: esper.add_component(entity, ecs.Emitter("radio")),
    ],
)
def test_it_plays_from_a_place_in_a_world(play):
    fresh_world()
    engine, live = unity(), LiveSound(RATE)
    engine.sounds["radio"] = live
    audio = ecs.install(engine, units_per_meter=1)
    esper.create_entity(ecs.Position(), ecs.Listener(pan_width=0))
    play(audio, live, esper.create_entity(ecs.Position(4, 0)))
    esper.process()
    live.write(sine(440))
    left, right = hear(engine, 0.5)[4800:].T
    fresh_world()
    assert (level_at(left, 440), level_at(right, 440)) == pytest.approx((0, 0.25), abs=1e-3)


def test_mistakes_are_named():
    live = LiveSound(RATE, 2)
    for mistake, kind, cause in [
        (lambda: LiveSound(10), LimitError, "1,000"),
        (lambda: LiveSound(RATE, 3), ValueError, "1 or 2 channels"),
        (lambda: LiveSound(RATE, seconds=0), ValueError, "seconds"),
        (lambda: live.write(np.zeros(8)), ValueError, r"\(frames, 2\)"),
        (lambda: live.write([[0, np.nan]]), ValueError, "finite"),
        (lambda: live.write([[1, 2]]), TypeError, "full scale"),
        (lambda: unity().play(live, times=2), ValueError, "cannot loop"),
        (lambda: live.close() or live.write(np.zeros((1, 2))), AudioError, "closed"),
    ]:
        with pytest.raises(kind, match=cause):
            mistake()
    assert live.buffered == 0
