"""On headphones, a 2D game's sounds stay at the level of the ears."""

import esper
import numpy as np
import pytest

from ssaudio.ecs import Emitter, Listener, Position
from tests.ecs.game import LEFT, RIGHT, Game, level, tone
from tests.engine.headphones import responses


@pytest.mark.parametrize(
    ("on_screen", "direction"),
    [((2, 0), (1, 0, 0)), ((0, -2), (0, 0, -1)), ((-1.2, 1.6), (-0.6, 0, 0.8))],
)
def test_a_near_sound_is_beside_the_head_and_not_below_it(on_screen, direction):
    game = Game(y_down=True)
    game.engine.headphones = True
    esper.create_entity(Position(), Listener())
    tones = [1000, 4000, 8000]
    for hz in tones:
        esper.create_entity(Position(*on_screen), Emitter(tone(hz), gain=0.3))
    heard = game.hear()
    gains = np.array([[level(heard, hz, ear) for hz in tones] for ear in (LEFT, RIGHT)])
    expected = abs(np.fft.rfft(responses([direction])[0], 48_000))[:, tones]
    assert gains == pytest.approx(0.3 * expected, rel=0.01)
