"""A walk for headphones: out of an engine room, along a corridor, across a hangar and through an
airlock's cycle."""

from typing import Any

import esper
from director import Director, run

from ssaudio import ecs, synth

PACE = 2.5  # metres a second
ROOMS = {  # the left, top, width and depth of each in metres, and its reverb's decay in seconds
    "engine room": ((0, -5, 10, 10), 0.9),
    "corridor": ((10, -1.5, 14, 3), 0.4),
    "hangar": ((24, -7, 18, 14), 3.5),
    "airlock": ((42, -2, 5, 4), 0.3),
}


class Ship:
    """The rooms in a row, with the player in the first, facing along them."""

    def __init__(self, director: Director) -> None:
        self.director = director
        self.rooms = {
            name: esper.create_entity(ecs.Compartment(decay=decay))
            for name, (_, decay) in ROOMS.items()
        }
        self.place, self.inside = ecs.Position(3), ecs.Inside(self.rooms["engine room"])
        esper.create_entity(self.place, self.inside, ecs.Listener(forward=(1, 0), up=(0, 0, 1)))
        esper.create_entity(ecs.Environment(depth=0, pressure=0))
        self.ways: list[tuple[str, list[ecs.Position]]] = []  # for the map

    def door(self, x: float, a: str, b: str | None, open: float) -> ecs.Door:
        door = ecs.Door(self.rooms[a], self.rooms[b] if b else None, open)
        esper.create_entity(ecs.Position(x), door)
        return door

    def put(self, room: str, at: ecs.Position, *components: object) -> int:
        return esper.create_entity(at, ecs.Inside(self.rooms[room]), *components)

    def walk(self, to: float, into: str | None = None) -> None:
        self.director.glide(self.place, "x", to, seconds=abs(to - self.place.x) / PACE)
        if into:
            self.inside.compartment = self.rooms[into]

    def trace(self, name: str, source: int) -> None:
        """Prints how a source is heard now, and keeps its way for the map."""
        explanation = self.director.audio.explain(source)
        print(f"         {name}: {explanation}")
        way = [esper.component_for_entity(e, ecs.Position) for e in (source, *explanation.doors)]
        self.ways.append(
            (f"{name}, {self.director.time:.0f} s", [*way, ecs.Position(self.place.x)])
        )

    def draw(self, axes: Any) -> None:
        for name, ((x, y, width, depth), decay) in ROOMS.items():
            axes.bar(x, depth, width, y, align="edge", color="#1c2230", edgecolor="slategray")
            axes.text(x + width / 2, y - 0.3, f"{name}, {decay:g} s", ha="center", size=9)
        for _, (at, _) in esper.get_components(ecs.Position, ecs.Door):
            axes.plot([at.x, at.x], [-0.9, 0.9], color="white", linewidth=4)
        for lane, (name, way) in enumerate(self.ways):
            xs = [at.x for at in way]
            ys = [at.y + 0.3 * (lane - len(self.ways) / 2) for at in way]  # so that none is hidden
            [line] = axes.plot(xs, ys, marker="*", markevery=[0], markersize=12, label=name)
            axes.plot(xs[-1], ys[-1], marker=">", color=line.get_color())
        axes.legend(title="★ a sound   ▶ the listener", loc="center left", bbox_to_anchor=(1, 0.5))
        axes.set(aspect="equal", xlim=(-1, 48), ylim=(8, -9), xlabel="metres")


def ship_walk(director: Director) -> None:
    audio, ship = director.audio, Ship(director)
    audio.volumes.headphones = True
    audio.engine.buses["game"].set(cutoff=20_000)  # it is the highs that tell above and behind
    engine_door = ship.door(10, "engine room", "corridor", open=1)
    hangar_door = ship.door(24, "corridor", "hangar", open=0)
    lock_door = ship.door(42, "hangar", "airlock", open=1)
    ship.door(47, "airlock", None, open=0)
    air = esper.component_for_entity(ship.rooms["airlock"], ecs.Compartment)

    esper.create_entity(ecs.Ambience(synth.reactor(), 0.4), ecs.Inside(ship.rooms["engine room"]))
    pump = ship.put("engine room", ecs.Position(6, -4), ecs.Emitter(synth.fuel_rush()))
    welder = ship.put("hangar", ecs.Position(30, 5), ecs.Emitter(synth.flame(), gain=0.35))
    director.chart = ship.draw
    director.watch(
        **{
            "engine door": lambda: engine_door.open,
            "hangar door": lambda: hangar_door.open,
            "airlock door": lambda: lock_door.open,
            "airlock air": lambda: air.pressure,
        }
    )

    director.say("A pump to the left")
    director.wait(1.5)
    ship.walk(10, into="corridor")
    director.say("The corridor")
    ship.walk(14)
    ship.trace("pump", pump)
    director.wait(1)
    director.say("Shut the door")
    director.glide(engine_door, "open", to=0, seconds=1)
    director.wait(1.5)

    director.say("Sparks above")
    cable = ship.put("corridor", ecs.Position(17, 0, 2.5), ecs.Emitter(synth.sparks(), gain=0.6))
    ship.walk(21)
    esper.delete_entity(cable)
    ship.trace("welder", welder)
    director.say("Open the hangar")
    director.wait(1)
    director.glide(hangar_door, "open", to=1, seconds=1)
    ship.walk(24, into="hangar")
    ship.walk(34)
    ship.trace("pump", pump)

    director.say("A clang behind")
    crate = ship.put("hangar", ecs.Position(28, -2))
    audio.play(synth.terminal_impact(), crate, gain=4)
    ship.trace("clang", crate)
    director.wait(2)
    ship.walk(42, into="airlock")
    ship.walk(45)
    ship.trace("welder", welder)

    director.say("Seal the airlock")
    director.glide(lock_door, "open", to=0, seconds=1)
    director.wait(1.5)
    director.say("Vent it")
    air.pressure = 0
    director.wait(3.5)
    director.say("Fill it, and open")
    air.pressure = 1
    director.wait(2)
    director.glide(lock_door, "open", to=1, seconds=1)
    director.wait(1.5)


if __name__ == "__main__":
    run(ship_walk, __doc__)
