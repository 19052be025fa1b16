"""Depth, the air in and out of compartments, and the resynthesizer that hears without it."""

from ssaudio.ecs.components import Compartment, Door, Environment, Inside, Part, Resynthesizer
from ssaudio.ecs.stage import System
from ssaudio.ecs.watch.world import ComponentTable


class EnvironmentSystem(System):
    """Gives the engine the listener's air, and each source its own. Tells the rooms of edits."""

    def setup(self) -> None:
        world = self.stage.world
        self._environments = ComponentTable(world, Environment)
        self._compartments = ComponentTable(world, Compartment)
        self.doors = ComponentTable(world, Door)
        self._insides = ComponentTable(world, Inside)
        self._resynthesizers = ComponentTable(world, Resynthesizer)
        self._revision = 0

    def step(self) -> None:
        stage = self.stage
        if self._revision == stage.world.revision:
            return
        self._revision = stage.world.revision
        self.catch_up()
        for entity, _, _ in self._insides.changes():
            stage.sources.refresh(entity)
            if part := stage.world.row(entity).get(Part):
                stage.sources.refresh(stage.faults.entity(entity, part, "group"))

    def catch_up(self) -> None:
        """Does all of a step that does not grow with the world."""
        stage, listener, settings = self.stage, self.stage.listener, self.stage.shared.settings
        changes: dict[int | None, float | None] = {}
        if self._environments.changes():
            entity, environment = self._environments.newest()
            depth = environment.depth if environment else None
            settings["depth"].ask(stage, depth, entity, Environment)
            self._read(changes, None, entity, environment or Environment())
        for entity, _, compartment in self._compartments.changes():
            self._read(changes, entity, entity, compartment)
            stage.ways.rooms.set_compartment(entity, compartment)
        for entity, _, door in self.doors.changes():
            stage.ways.rooms.set_door(entity, door)
        if changes:
            stage.sources.set_pressures(changes)
            stage.ways.rooms.note_pressures(changes)

        pressures = stage.sources.pressures
        pressure = pressures[None] if self._environments.components else None
        if listener.compartment is not None:
            pressure = pressures.get(listener.compartment, pressure)
        settings["pressure"].ask(stage, pressure, listener.entity, Inside)
        self._resynthesizers.changes()  # it is watched so that a write ends the quiet
        device = listener.row.get(Resynthesizer)
        settings["resynthesizer"].ask(
            stage, device and device.level, listener.entity, Resynthesizer
        )

    def _read(
        self,
        changes: dict[int | None, float | None],
        place: int | None,
        entity: int | None,
        air: object,
    ) -> None:
        if air is None:
            changes[place] = None
        elif (pressure := self.stage.faults.number(entity, air, "pressure")) is not None:
            changes[place] = min(max(pressure, 0), 1)
