"""Draws the game. The mixer panel reads ssaudio's volumes and meters."""

import math
import random
from collections.abc import Iterable
from functools import cache

import esper
import numpy as np
import pygame
from pygame import Color, Rect, Surface, Vector2

from ssaudio import ecs
from starship.world import HEIGHT, WIDTH, Drone, Lifetime, Position, Ship, Shot, Spark, Velocity

PANEL = Rect(WIDTH - 226, 14, 212, 176)
SLIDERS = {
    "sfx": Rect(PANEL.x + 66, PANEL.y + 20, 128, 4),
    "music": Rect(PANEL.x + 66, PANEL.y + 46, 128, 4),
}
MUTE = Rect(PANEL.x + 14, PANEL.y + 66, 184, 24)
CARDS = [Rect(WIDTH // 2 - 290 + 200 * index, 260, 180, 110) for index in range(3)]

INK, DIM, TRACK, ACCENT = "#e8eeff", "#8b96b8", "#283050", "#5fe3ff"
HULL = [Vector2(20, 0), Vector2(-12, 13), Vector2(-6, 0), Vector2(-12, -13)]
SPIKES = [Vector2(16 if corner % 2 else 8, 0).rotate(45 * corner) for corner in range(8)]


def draw_world(screen: Surface, seconds: float) -> None:
    screen.blit(_sky())
    for _, (at, puddle) in esper.get_components(Position, ecs.WarpPuddle):
        _glow(screen, at, round(1.7 * puddle.radius), "#5a2fc0")
        pygame.draw.aacircle(screen, "#a98bff", at, puddle.radius, 2)
        for ring in range(3):
            spread = (seconds / 4 + ring / 3) % 1
            colour = Color("#b9a0ff").lerp("#2c1e64", spread)
            pygame.draw.aacircle(screen, colour, at, puddle.radius * spread, 1)
    for _, (at, spark, life) in esper.get_components(Position, Spark, Lifetime):
        _glow(screen, at, 3 + round(16 * max(0, life.seconds)), spark.colour)
    for _, (at, velocity, _) in esper.get_components(Position, Velocity, Shot):
        _glow(screen, at, 18, "#2a90b0")
        pygame.draw.aaline(screen, INK, at, at - velocity * 0.025, 2)
    for entity, (at, _) in esper.get_components(Position, Drone):
        _craft(screen, at, SPIKES, 90 * seconds + 20 * entity, "#ff5f9e")
    for _, (at, ship) in esper.get_components(Position, Ship):
        _craft(screen, at, HULL, Vector2(1, 0).angle_to(ship.heading), ACCENT)


def draw_status(screen: Surface, wave: int, shields: int, warp: float) -> None:
    _text(screen, f"WAVE {wave}", 32, INK, topleft=(20, 18))
    for shield in range(shields):
        pygame.draw.aacircle(screen, ACCENT, (27 + 20 * shield, 56), 6)
    _text(screen, "warp", 20, DIM, midleft=(20, 80))
    _bar(screen, Rect(62, 78, 80, 6), warp, "#a98bff")
    keys = "Arrows: fly      Space: fire      M: mute      Esc: quit"
    _text(screen, keys, 20, DIM, midbottom=(WIDTH // 2, HEIGHT - 12))


def draw_mixer(screen: Surface, audio: ecs.Audio) -> None:
    _card(screen, PANEL, TRACK)
    for name, slider in SLIDERS.items():
        volume = getattr(audio.volumes, name)
        _text(screen, name, 20, INK, midleft=(MUTE.x, slider.centery))
        _bar(screen, slider, volume, ACCENT)
        pygame.draw.aacircle(screen, INK, (slider.x + volume * slider.w, slider.centery), 7)
    muted = audio.volumes.muted
    pygame.draw.rect(screen, "#b03060" if muted else TRACK, MUTE, border_radius=6)
    _text(screen, "muted" if muted else "mute", 20, INK, center=MUTE.center)
    for row, bus in enumerate(("game", "ui", "music")):
        meter = Rect(PANEL.x + 66, PANEL.y + 106 + 22 * row, 128, 8)
        level_db = 20 * math.log10(max(audio.engine.buses[bus].level, 1e-3))
        _text(screen, bus, 20, DIM, midleft=(MUTE.x, meter.centery))
        _bar(screen, meter, min(1, 1 + level_db / 60), "#62e6a0")


def draw_rewards(screen: Surface, rewards: Iterable[str], chosen: int) -> None:
    screen.fill((90, 90, 110), special_flags=pygame.BLEND_MULT)
    _text(screen, "WAVE CLEARED", 52, INK, center=(WIDTH // 2, 215))
    for index, (card, reward) in enumerate(zip(CARDS, rewards, strict=True)):
        _card(screen, card, ACCENT if index == chosen else TRACK)
        _text(screen, reward, 28, INK if index == chosen else DIM, center=card.center)
    _text(screen, "Left, right: choose      Enter: take it", 20, DIM, center=(WIDTH // 2, 400))


def _craft(screen: Surface, at: Vector2, outline: list[Vector2], angle: float, colour: str) -> None:
    points = [at + point.rotate(angle) for point in outline]
    shade = Color(colour).lerp("black", 0.55)
    _glow(screen, at, 46, shade.hex)
    pygame.draw.polygon(screen, shade, points)
    pygame.draw.aalines(screen, Color(colour).lerp("white", 0.5), True, points)


def _card(screen: Surface, area: Rect, edge: str) -> None:
    pygame.draw.rect(screen, "#0e1226", area, border_radius=10)
    pygame.draw.rect(screen, edge, area, 2, border_radius=10)


def _bar(screen: Surface, area: Rect, share: float, colour: str) -> None:
    pygame.draw.rect(screen, TRACK, area, border_radius=3)
    pygame.draw.rect(screen, colour, (area.topleft, (share * area.w, area.h)), border_radius=3)


def _text(screen: Surface, text: str, size: int, colour: str, **place: tuple[int, int]) -> None:
    image = _lettering(text, size, colour)
    screen.blit(image, image.get_rect(**place))


def _glow(screen: Surface, at: Vector2, radius: int, colour: str) -> None:
    screen.blit(_halo(radius, colour), at - (radius, radius), special_flags=pygame.BLEND_ADD)


@cache
def _lettering(text: str, size: int, colour: str) -> Surface:
    return pygame.font.Font(None, size).render(text, True, colour)


@cache
def _halo(radius: int, colour: str) -> Surface:
    axis = np.linspace(-1, 1, 2 * radius)
    strength = np.maximum(0, 1 - np.hypot(axis, axis[:, np.newaxis])) ** 2
    return pygame.surfarray.make_surface(np.multiply.outer(strength, Color(colour)[:3]))


@cache
def _sky() -> Surface:
    sky = Surface((WIDTH, HEIGHT))
    sky.fill("#060814")
    _glow(sky, Vector2(150, 560), 520, "#0c2c48")
    _glow(sky, Vector2(760, 120), 480, "#301234")
    rng = random.Random(1)
    for _ in range(260):
        at = Vector2(rng.uniform(0, WIDTH), rng.uniform(0, HEIGHT))
        _glow(sky, at, rng.choice((2, 2, 2, 3, 4)), rng.choice((INK, DIM)))
    return sky
