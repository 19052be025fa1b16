"""A small playable game: fly, shoot drones, and shelter in the warp puddles.

The sliders and the mute are remembered from one run to the next.
"""

import argparse
from contextlib import suppress

import esper
import pygame
from starship import screen, world
from starship.sounds import PIXELS_PER_METER, Sounds
from starship.world import HEIGHT, WIDTH, Drone, Position, Ship, Velocity

import ssaudio
from ssaudio import ecs

REWARDS = ("Faster guns", "Stronger drive", "Extra shield")
NEAR = 200  # pixels; a drone within this is a fight


class Game:
    def __init__(self, engine: ssaudio.Engine | None = None) -> None:
        """With no `engine` it plays on the sound card. Tests give it one to render."""
        self.audio = ecs.install(
            engine, position=Position, units_per_meter=PIXELS_PER_METER, app="ssaudio-starship"
        )
        self.sounds = Sounds(self.audio)
        for system in (world.Piloting(self.sounds), world.Combat(self.sounds), world.Motion()):
            esper.add_processor(system)
        esper.create_entity(*self.sounds.level)
        for x, y, radius in ((210, 230, 105), (720, 430, 85)):
            esper.create_entity(Position(x, y), ecs.WarpPuddle(radius))

        self.at, self.warp = Position(WIDTH / 2, HEIGHT / 2), ecs.WarpState()
        self.player = esper.create_entity(
            self.at, Velocity(), ecs.Listener(), self.warp, *self.sounds.ship
        )
        self.held: set[int] = set()
        self.dragged: str | None = None
        self.choice: int | None = None  # a place in REWARDS, while the reward screen is up
        self.restart()

    def restart(self) -> None:
        for drone, _ in esper.get_component(Drone):
            esper.delete_entity(drone)
        self.ship = Ship()
        esper.add_component(self.player, self.ship)
        self.wave = 1
        world.spawn_wave(self.wave, self.at, self.sounds)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self.held.add(event.key)
            self.press(event.key)
        elif event.type == pygame.KEYUP:
            self.held.discard(event.key)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            if screen.MUTE.collidepoint(event.pos):
                self.press(pygame.K_m)
            for name, slider in screen.SLIDERS.items():
                if slider.inflate(16, 20).collidepoint(event.pos):
                    self.dragged = name
        elif event.type == pygame.MOUSEBUTTONUP and self.dragged:
            self.dragged = None
            self.sounds.play("click")
        if self.dragged and event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            slider = screen.SLIDERS[self.dragged]
            volume = pygame.math.clamp((event.pos[0] - slider.x) / slider.w, 0, 1)
            setattr(self.audio.volumes, self.dragged, volume)  # this also stores it

    def press(self, key: int) -> None:
        if key == pygame.K_m:
            self.audio.volumes.muted = not self.audio.volumes.muted
        elif self.choice is not None and key in (pygame.K_LEFT, pygame.K_RIGHT):
            self.choice = (self.choice + (1 if key == pygame.K_RIGHT else -1)) % len(REWARDS)
            self.sounds.play("click")
        elif self.choice is not None and key == pygame.K_RETURN:
            self.take(REWARDS[self.choice])

    def take(self, reward: str) -> None:
        if reward == "Faster guns":
            self.ship.reload_time *= 0.75
        elif reward == "Stronger drive":
            self.ship.thrust *= 1.25
        else:
            self.ship.shields += 1
        self.sounds.play("stamp")
        self.choice = None
        self.wave += 1
        world.spawn_wave(self.wave, self.at, self.sounds)

    def update(self, dt: float) -> None:
        held = self.held if self.choice is None else set()
        self.ship.turn = (pygame.K_RIGHT in held) - (pygame.K_LEFT in held)
        self.ship.thrusting = pygame.K_UP in held
        self.ship.firing = pygame.K_SPACE in held
        drones = (at for _, (at, _) in esper.get_components(Position, Drone))
        self.sounds.follow(
            throttle=self.ship.throttle,
            shields=self.ship.shields,
            wave=self.wave,
            fighting=self.ship.firing or any(self.at.distance_to(at) < NEAR for at in drones),
            choosing=self.choice is not None,
        )

        esper.process(dt)  # the game's systems, then ssaudio's

        if self.ship.shields < 0:
            self.restart()
        elif self.choice is None and not esper.get_component(Drone):
            self.choice = 1
            self.sounds.play("reward")

    def draw(self, window: pygame.Surface) -> None:
        screen.draw_world(window, pygame.time.get_ticks() / 1000)
        if self.choice is not None:
            screen.draw_rewards(window, REWARDS, self.choice)
        screen.draw_status(window, self.wave, self.ship.shields, self.warp.intensity)
        screen.draw_mixer(window, self.audio)


def main(inspect: bool = False) -> None:
    pygame.display.init()
    pygame.font.init()
    window = pygame.display.set_mode((WIDTH, HEIGHT))
    pygame.display.set_caption("Starship")
    game, clock = Game(), pygame.Clock()
    if inspect:
        game.audio.inspect()
    while pygame.K_ESCAPE not in game.held:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            game.handle(event)
        game.update(min(clock.tick(60) / 1000, 0.04))
        game.draw(window)
        pygame.display.flip()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inspect", action="store_true", help="serve a page that shows the mix")
    with suppress(KeyboardInterrupt):
        main(parser.parse_args().inspect)
