"""A shift in a vacuum: hazards through the resynthesizer, a reactor through the hull, a terminal
sliced into sheet metal."""

from pathlib import Path

import esper
from director import Director, run

from ssaudio import ecs, synth

WRECK_X = 45  # just beyond the best resynthesizer's reach of the hazards
TERMINAL_KG = 40


def salvage_shift(director: Director) -> None:
    director.audio.engine.load_bank(Path(__file__).with_suffix(".toml"), preload=True)
    place, hands = ecs.Position(WRECK_X), ecs.Hands()
    player = esper.create_entity(place, ecs.Listener(), hands)
    esper.create_entity(ecs.Environment(pressure=0))
    director.watch(
        resynthesizer=lambda: director.audio.engine.resynthesizer / 3,
        holding=lambda: hands.left is not None,
    )
    drift_past_hazards(director, player, place)
    plate = cut_free_of_the_reactor(director, hands)
    slice_a_terminal(director, hands, plate)


def drift_past_hazards(director: Director, player: int, place: ecs.Position) -> None:
    """The same pass four times. Each upgrade hears the hazards sooner, and more cleanly."""
    for x, y, sound in ((-2, -5, synth.sparks()), (2, 5, synth.flame())):
        esper.create_entity(ecs.Position(x, y), ecs.Emitter(sound, min_distance=5), ecs.Hazard())

    director.say("Hazards, unheard")
    director.glide(place, "x", to=-place.x, seconds=2.5)
    for level in (1, 2, 3):
        director.say(f"Resynthesizer {level}")
        esper.add_component(player, ecs.Resynthesizer(level))
        director.glide(place, "x", to=-place.x, seconds=5)


def cut_free_of_the_reactor(director: Director, hands: ecs.Hands) -> int:
    plate = esper.create_entity(ecs.Position(WRECK_X + 2), ecs.Part())
    beam = esper.create_entity(ecs.Position(WRECK_X + 6), ecs.Part())
    reactor = esper.create_entity(ecs.Position(WRECK_X + 10), ecs.Part(), ecs.Reactor())
    esper.create_entity(ecs.Joint(plate, beam))
    weld = esper.create_entity(ecs.Joint(beam, reactor))
    esper.create_entity(ecs.Ambience(synth.reactor()))
    director.wait(0.5)

    director.say("Hold the hull")
    hands.left = plate
    director.wait(3)

    director.say("Cut from the reactor")
    esper.delete_entity(weld)
    director.wait(2)
    return plate


def slice_a_terminal(director: Director, hands: ecs.Hands, plate: int) -> None:
    """Each half is higher. Below a quarter of its first mass, it is a terminal no more."""
    audio = director.audio

    def make_piece(material: ecs.AudioMaterial) -> int:
        return esper.create_entity(ecs.Position(WRECK_X + 1), ecs.Part(), material)

    def knock(piece: int, event: str) -> None:
        director.say(event)
        audio.collide(piece, plate)
        director.wait(1.9)

    kg: float = TERMINAL_KG
    held = make_piece(ecs.AudioMaterial(tag="terminal", family="sheet metal", mass=kg))
    hands.left = held
    knock(held, f"{kg:g} kg terminal")
    for sounds_as in ("terminal", "terminal", "sheet metal", "sheet metal"):
        kg /= 2
        halves = [make_piece(ecs.AudioMaterial(mass=kg)) for _ in range(2)]
        audio.split(held, halves, held=halves[0])
        esper.delete_entity(held)
        held = halves[0]
        knock(held, f"{kg:g} kg {sounds_as}")


if __name__ == "__main__":
    run(salvage_shift, __doc__)
