"""Plays examples/starship_game.py with no window, and listens to it offline."""

import random
import subprocess
import sys

import esper
import numpy as np
import pygame
import pytest
from starship import screen, world
from starship_game import Game

import ssaudio
from ssaudio import synth
from tests.test_examples import EXAMPLES, HEARD_DB, RATE, level_db


@pytest.fixture(autouse=True)
def headless(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))


@pytest.fixture
def game():
    random.seed(0)
    esper.switch_world("starship")
    with ssaudio.Engine() as engine:
        yield Game(engine)
    esper.switch_world("default")
    esper.delete_world("starship")


def play(game, seconds):
    blocks = []
    for _ in range(round(60 * seconds)):
        game.update(1 / 60)
        blocks.append(game.audio.engine.render(RATE // 60))
    return np.concatenate(blocks)


def press(game, key):
    game.handle(pygame.Event(pygame.KEYDOWN, key=key))


def drag(game, name, to):
    slider = screen.SLIDERS[name]
    game.handle(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=slider.center, button=1))
    game.handle(pygame.Event(pygame.MOUSEMOTION, pos=(slider.x + to * slider.w, 0)))
    game.handle(pygame.Event(pygame.MOUSEBUTTONUP, pos=(0, 0), button=1))


def shoot_at_the_nearest_drone(game):
    drones = [at for _, (at, _) in esper.get_components(world.Position, world.Drone)]
    game.ship.heading = (min(drones, key=game.at.distance_to) - game.at).normalize()
    press(game, pygame.K_SPACE)
    play(game, 0.1)


def test_firing_is_heard(game):
    drag(game, "music", to=0)
    quiet = play(game, 1)[RATE // 2 :]
    press(game, pygame.K_SPACE)
    assert level_db(play(game, 1), 600, 1200) > level_db(quiet, 600, 1200) + 10


def test_flying_into_a_puddle_slows_the_music(game):
    game.ship.heading = (world.Position(210, 230) - game.at).normalize()
    press(game, pygame.K_UP)
    play(game, 1.45)
    music = game.audio.engine.music
    before = music.time
    play(game, 0.2)
    assert (music.time - before) / 0.2 == pytest.approx(0.8, abs=0.02)


def test_clearing_a_wave_leads_through_the_reward_screen_to_the_next(game):
    engine = game.audio.engine
    while game.choice is None and engine.time < 20:
        shoot_at_the_nearest_drone(game)
    play(game, 0.2)
    assert engine.music_cutoff == ssaudio.REWARD_CUTOFF
    assert engine.buses["ui"].level > 0.1

    press(game, pygame.K_RIGHT)
    press(game, pygame.K_RETURN)
    play(game, 0.2)
    assert (game.wave, game.ship.shields) == (2, world.FULL_SHIELDS + 1)
    assert engine.music_cutoff == ssaudio.GAMEPLAY_CUTOFF


def test_losing_starts_again_and_leaks_no_voices(game):
    play(game, 0.1)
    first_ship, voices = game.ship, game.audio.engine.stats.voices
    while game.ship is first_ship and game.audio.engine.time < 30:
        play(game, 0.5)
    play(game, 2)
    assert game.ship.shields == world.FULL_SHIELDS
    assert game.ship is not first_ship
    assert game.audio.engine.stats.voices == voices


def test_the_mute_and_the_sliders_each_silence_the_game(game):
    press(game, pygame.K_m)
    assert not play(game, 0.5)[RATE // 4 :].any()
    press(game, pygame.K_m)
    assert level_db(play(game, 1)) > HEARD_DB
    drag(game, "sfx", to=-1)
    drag(game, "music", to=-1)
    assert level_db(play(game, 1.5)[RATE:]) < -100


def test_the_meters_show_what_is_sounding(game):
    def lit_pixels(row):
        window = pygame.Surface((world.WIDTH, world.HEIGHT))
        game.draw(window)
        line = pygame.surfarray.array3d(window)[screen.PANEL.x :, screen.PANEL.y + 110 + 22 * row]
        return np.all(line == pygame.Color("#62e6a0")[:3], axis=1).sum()

    pygame.font.init()
    play(game, 1.5)
    game_bus, ui, music = map(lit_pixels, range(3))
    assert min(game_bus, music) > 30
    assert ui == 0


def test_the_real_loop_quits_cleanly_and_remembers_the_mute(request, no_card):
    program = """
import pygame, starship_game
pygame.display.init()
pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_m))
pygame.time.set_timer(pygame.QUIT, 700)
starship_game.main()
"""
    subprocess.run([sys.executable, "-c", program], cwd=EXAMPLES, check=True, timeout=60)
    game = request.getfixturevalue("game")
    assert game.audio.volumes.muted
    assert not play(game, 0.5).any()


def drums_against_bass(heard, start):
    """Fits the four stems, from `start` seconds in, to what was heard."""
    stems = {}
    for name, clip in synth.stems().items():
        with ssaudio.Engine() as engine:
            engine.music_cutoff = ssaudio.GAMEPLAY_CUTOFF
            engine.music.play(clip)
            stems[name] = engine.render(start * RATE + len(heard))[-len(heard) :].ravel()
    gains = np.linalg.lstsq(np.stack(list(stems.values()), axis=1), heard.ravel(), rcond=None)[0]
    fitted = dict(zip(stems, gains, strict=True))
    return fitted["drums"] / fitted["bass"]


def test_the_music_gains_its_drums_in_a_fight(game):
    drag(game, "sfx", to=-1)
    assert drums_against_bass(play(game, 1), 0) == pytest.approx(0, abs=0.1)
    press(game, pygame.K_SPACE)
    play(game, 1)
    assert drums_against_bass(play(game, 1), 2) == pytest.approx(1, abs=0.15)


def test_the_music_changes_on_the_bar(game):
    drag(game, "sfx", to=-1)
    play(game, 0.5)
    game.choice = 1
    theme = game.audio.engine.music.voice
    before, after = play(game, 1.5), play(game, 1)
    assert not theme.playing
    assert game.audio.engine.music.bar == pytest.approx(0.5, abs=0.002)
    assert level_db(before[-RATE // 2 :], 40, 70) > level_db(after[RATE // 2 :], 40, 70) + 20
