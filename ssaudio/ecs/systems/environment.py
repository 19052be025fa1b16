"""Depth, the air in and out of compartments, and the resynthesizer that hears without it."""

from ssaudio.ecs.components import Compartment, Environment, Inside, Part, Resynthesizer
from ssaudio.ecs.stage import Knob, System
from ssaudio.ecs.watch.world import Table


class EnvironmentSystem(System):
    def setup(self) -> None:
        stage = self.stage
        self._environments = Table(stage.world, Environment)
        self._compartments = Table(stage.world, Compartment)
        self._insides = Table(stage.world, Inside)
        self._depth = Knob(stage, "depth", stage.engine.mix.depth)
        self._pressure = Knob(stage, "pressure", 1)
        self._resynthesizer = Knob(stage, "resynthesizer", 0)

    def step(self) -> None:
        self.catch_up()
        sources = self.stage.sources
        for entity, _, _ in self._insides.changes():
            sources.refresh(entity)
            if part := self.stage.world.row(entity).get(Part):
                sources.refresh(self.stage.faults.entity(entity, part, "group"))

    def catch_up(self) -> None:
        """All that does not grow with the number of entities, unless a pressure has changed."""
        ears, sources = self.stage.ears, self.stage.sources
        if self._read_environment() | self._read_compartments():
            for entity in sources.by_entity:
                sources.refresh(entity)
        outside = sources.pressures[None] if self._environments.components else None
        pressure = (
            outside
            if ears.compartment is None
            else sources.pressures.get(ears.compartment, outside)
        )
        self._pressure.turn(pressure, ears.entity, Inside)
        device = ears.row.get(Resynthesizer)
        self._resynthesizer.turn(device.level if device else None, ears.entity, Resynthesizer)

    def _read_environment(self) -> bool:
        if not self._environments.changes():
            return False
        entity, environment = self._environments.newest()
        self._depth.turn(environment.depth if environment else None, entity, Environment)
        return self._set_pressure(None, entity, environment or Environment())

    def _read_compartments(self) -> bool:
        changed = False
        for entity, _, compartment in self._compartments.changes():
            if compartment is None:
                self.stage.sources.pressures.pop(entity, None)
            changed |= compartment is None or self._set_pressure(entity, entity, compartment)
        return changed

    def _set_pressure(self, place: int | None, entity: int | None, component: object) -> bool:
        pressures = self.stage.sources.pressures
        pressure = self.stage.faults.number(entity, component, "pressure")
        if pressure is None or pressure == pressures.get(place):
            return False
        pressures[place] = min(max(pressure, 0), 1)
        return True
