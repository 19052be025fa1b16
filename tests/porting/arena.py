"""A small game with the habits of real ones, before and after its port from pygame.mixer.

Lines that end in `# -` are only in the first version, and those in `# +` only in the port.
`steps` yields once a frame, and notes in `results` the frame at which each part is over.
"""

import pickle
from dataclasses import dataclass

import esper
from pygame import mixer  # -

from ssaudio import Mix, ecs  # +

results = []
audio = ecs.install(position=tuple, units_per_meter=32, mix=Mix.flat())  # +
effects = audio.engine.buses["game"]  # +
click = mixer.Sound("click.wav")  # -
click = audio.sound("click.wav", bus="ui")  # +
hum = mixer.Sound("hum.wav")  # -
blast = mixer.Sound("blast.wav")  # -


@dataclass
class Button:
    sound: object

    def press(self):
        self.sound.play()


@dataclass
class Enemy:
    health: int = 1


class Combat(esper.Processor):
    def process(self):
        for entity, enemy in esper.get_component(Enemy):
            if enemy.health <= 0:
                esper.delete_entity(entity)
                hum.stop()  # -
                blast.play()  # -
                audio.play("blast.wav", entity=entity)  # +


def new_match():
    """Deletes every entity and processor, as a game does that never heard of `clear_database`."""
    for entity in list(esper._entities):
        esper.delete_entity(entity, immediate=True)
    esper._processors.clear()
    esper.add_processor(Combat())
    hum.stop()  # -
    audio.attach()  # +
    camera = esper.create_entity((320, 240))
    esper.add_component(camera, ecs.Listener(height=64))  # +
    return camera


def spawn():
    enemy = esper.create_entity((320, 240), Enemy())
    hum.play(loops=-1)  # -
    esper.add_component(enemy, ecs.Emitter("hum.wav"))  # +
    return enemy


def zoom_to(camera, zoom):
    hum.set_volume(zoom)  # -
    esper.component_for_entity(camera, ecs.Listener).height = 64 / zoom  # +


def steps():
    frame = 0

    def show(part, *worlds):
        nonlocal frame
        for _ in range(40):
            for world in worlds:
                esper.switch_world(world)
                esper.process()
            frame += 1
            yield
        results.append((part, frame))

    button = Button(click)
    mixer.music.load("theme.wav")  # -
    mixer.music.play(-1)  # -
    audio.engine.music.play("theme.wav")  # +
    button.press()
    yield from show("menu")
    mixer.music.set_volume(0.5)  # -
    audio.volumes.music = 0.5  # +
    yield from show("options")

    esper.switch_world("hud")
    audio.attach()  # +
    esper.create_entity(button)
    esper.switch_world("match")
    camera, enemy = new_match(), spawn()
    yield from show("match", "hud", "match")
    zoom_to(camera, 0.5)
    yield from show("zoomed out", "hud", "match")
    zoom_to(camera, 1)

    mixer.pause()  # -
    effects.pause()  # +
    button.press()
    yield from show("paused")
    saved = pickle.dumps(esper.components_for_entity(enemy))
    mixer.unpause()  # -
    effects.resume()  # +
    esper.component_for_entity(enemy, Enemy).health = 0
    yield from show("kill", "hud", "match")

    spawn()
    yield from show("second wave", "hud", "match")
    new_match()
    yield from show("new match", "hud", "match")
    esper.create_entity(*pickle.loads(saved))
    hum.play(loops=-1)  # -
    yield from show("loaded", "hud", "match")

    esper.switch_world("game over")
    esper.delete_world("match")
    hum.stop()  # -
    yield from show("game over")
