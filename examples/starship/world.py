"""The game's own components and systems. Distances are pixels, with y down."""

import random
from dataclasses import dataclass, field

import esper
from pygame import Vector2

from ssaudio import ecs
from starship.sounds import Sounds

WIDTH, HEIGHT = 960, 600
FULL_SHIELDS = 3
SHIP_RADIUS, DRONE_RADIUS = 14, 15
SHOT_SPEED, TURN_SPEED = 620, 260


class Position(Vector2):
    """ssaudio reads this type as it is, because it has an x and a y."""


class Velocity(Vector2):
    pass


@dataclass
class Ship:
    heading: Vector2 = field(default_factory=lambda: Vector2(0, -1))
    turn: int = 0
    thrusting: bool = False
    firing: bool = False
    throttle: float = 0
    thrust: float = 420
    reload_time: float = 0.25
    reloading: float = 0
    shields: int = FULL_SHIELDS


@dataclass
class Drone:
    speed: float


class Shot:
    pass


@dataclass
class Spark:
    colour: str


@dataclass
class Lifetime:
    seconds: float


def spawn_wave(wave: int, ship_at: Vector2, sounds: Sounds) -> None:
    for _ in range(2 + 2 * wave):
        at = Position(ship_at + Vector2(random.uniform(300, 460), 0).rotate(random.uniform(0, 360)))
        esper.create_entity(
            at, Velocity(), Drone(random.uniform(40, 60 + 15 * wave)), sounds.drone()
        )


def spawn_spark(at: Vector2, velocity: Vector2, colour: str) -> None:
    life = Lifetime(random.uniform(0.2, 0.7))
    esper.create_entity(Position(at), Velocity(velocity), Spark(colour), life)


@dataclass
class Piloting(esper.Processor):
    sounds: Sounds

    def process(self, dt: float) -> None:
        for entity, (ship, at, velocity) in esper.get_components(Ship, Position, Velocity):
            ship.heading.rotate_ip(ship.turn * TURN_SPEED * dt)
            ship.throttle += (ship.thrusting - ship.throttle) * 6 * dt
            velocity += (ship.heading * ship.thrust * ship.throttle - velocity * 1.2) * dt
            at.update(at.x % WIDTH, at.y % HEIGHT)
            if ship.thrusting:
                exhaust = ship.heading.rotate(random.uniform(-14, 14)) * -170
                spawn_spark(at - ship.heading * 10, velocity + exhaust, "orange")
            ship.reloading -= dt
            if ship.firing and ship.reloading <= 0:
                ship.reloading = ship.reload_time
                muzzle = Position(at + ship.heading * SHIP_RADIUS)
                esper.create_entity(
                    muzzle, Velocity(ship.heading * SHOT_SPEED), Shot(), Lifetime(1)
                )
                self.sounds.play("shot", entity)


@dataclass
class Combat(esper.Processor):
    """Drones chase the ship. Warp slows them, as it slows the music."""

    sounds: Sounds

    def process(self, dt: float) -> None:
        [(player, (ship, ship_at, warp))] = esper.get_components(Ship, Position, ecs.WarpState)
        shots = esper.get_components(Shot, Position)
        for entity, (drone, at, velocity) in esper.get_components(Drone, Position, Velocity):
            speed = drone.speed * (1 - 0.7 * warp.intensity)
            velocity.move_towards_ip(at.move_towards(ship_at, speed) - at, 120 * dt)
            hits = [shot for shot, (_, shot_at) in shots if at.distance_to(shot_at) < DRONE_RADIUS]
            if hits:
                esper.delete_entity(hits[0])
                self.destroy(entity, at)
            elif at.distance_to(ship_at) < DRONE_RADIUS + SHIP_RADIUS:
                ship.shields -= 1
                self.sounds.play("crash", player)
                self.destroy(entity, at)

    def destroy(self, drone: int, at: Position) -> None:
        self.sounds.play("blast", drone)  # a one-shot outlives its entity
        esper.delete_entity(drone)  # and an emitter fades with it
        for _ in range(36):
            velocity = Vector2(random.uniform(30, 240), 0).rotate(random.uniform(0, 360))
            spawn_spark(at, velocity, random.choice(("hotpink", "gold")))


class Motion(esper.Processor):
    def process(self, dt: float) -> None:
        for _, (at, velocity) in esper.get_components(Position, Velocity):
            at += velocity * dt
        for entity, lifetime in esper.get_component(Lifetime):
            lifetime.seconds -= dt
            if lifetime.seconds <= 0:
                esper.delete_entity(entity)
