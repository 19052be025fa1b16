"""In a vacuum a full fuel pipe is as silent as an empty one, until you put a hand on it."""

import esper
from director import Director, run

from ssaudio import ecs, synth


def make_pipe(cabin: int, x: float, fuel: ecs.Supply, seed: int) -> int:
    tank = esper.create_entity(fuel)
    rush = ecs.Emitter(synth.fuel_rush(seed))
    return esper.create_entity(
        ecs.Position(x), ecs.Part(), ecs.Inside(cabin), rush, ecs.FedBy(tank)
    )


def fuel_pipes(director: Director) -> None:
    air, hands = ecs.Compartment(pressure=1), ecs.Hands()
    cabin = esper.create_entity(air)
    esper.create_entity(ecs.Position(), ecs.Listener(), ecs.Inside(cabin), hands)
    port_fuel, starboard_fuel = ecs.Supply(), ecs.Supply()
    port = make_pipe(cabin, -2, port_fuel, seed=1)
    starboard = make_pipe(cabin, 2, starboard_fuel, seed=2)

    director.watch(
        pressure=lambda: air.pressure,
        fuel=lambda: (port_fuel.connected + starboard_fuel.connected) / 2,
        holding=lambda: hands.left is not None,
    )

    def feel(pipe: int, event: str) -> None:
        director.say(event)
        hands.left = pipe
        director.wait(2)
        print(f"         {director.audio.explain(pipe)}")
        hands.left = None
        director.wait(0.7)

    director.say("Two pipes rush")
    director.wait(3)

    director.say("Vent the ship")
    air.pressure = 0
    director.wait(3.5)

    director.say("Flush port")
    port_fuel.connected = False
    director.wait(1.5)
    feel(port, "Hold port: empty")
    feel(starboard, "Hold starboard: full")

    director.say("Flush starboard")
    starboard_fuel.connected = False
    director.wait(1.5)
    feel(port, "Hold port: still empty")
    feel(starboard, "Hold starboard: empty")


if __name__ == "__main__":
    run(fuel_pipes, __doc__)
