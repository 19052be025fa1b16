"""Which Parts are joined to which, and which of them the player touches. Needs no engine."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence, Set
from typing import Literal, NamedTuple


class Structure:
    """Holds Parts, Groups and Joints. A Hierarchy is found when asked for, and then kept."""

    def __init__(self, mass_of: Callable[[int], float] = lambda _: 0) -> None:
        self.parts: dict[int, int | None] = {}  # the Group of each
        self.groups: dict[int, set[int]] = {}  # the Parts of each
        self.revision = 0
        self.has_had_ties = False  # whether mass has ever chosen a Group's side
        self._tied: set[int] = set()  # the Groups whose side it has chosen now
        self._mass_of = mass_of
        self._joints: dict[int, tuple[int, int]] = {}
        self._links: dict[int, dict[int, int]] = {}  # for each end, by joint, the other end
        self._hierarchies: dict[int, set[int]] = {}  # shared by its Parts; emptied once stale
        self._sides: dict[int, Set[int]] = {}

    def add_part(self, part: int, group: int | None) -> None:
        if part in self.parts and self.parts[part] == group:
            return
        self.remove_part(part)
        self.parts[part] = group
        if group is not None:
            self.groups.setdefault(group, set()).add(part)
        self._forget(self._links.get(part, {}).values())

    def remove_part(self, part: int) -> None:
        if part not in self.parts:
            return
        if (group := self.parts.pop(part)) is not None:
            self.groups[group].remove(part)
            if not self.groups[group]:
                del self.groups[group]
        self._forget([part])

    def join(self, joint: int, a: int, b: int) -> None:
        """Adds or moves a joint. An end that is not a Part holds nothing."""
        if self._joints.get(joint) == (a, b):
            return
        self.cut(joint)
        self._joints[joint] = a, b
        self._links.setdefault(a, {})[joint] = b
        self._links.setdefault(b, {})[joint] = a
        self._forget((a, b))

    def cut(self, joint: int) -> None:
        for end in set(self._joints.pop(joint, ())):
            del self._links[end][joint]
            if not self._links[end]:
                del self._links[end]
            self._forget([end])

    def joints_of(self, part: int) -> Set[int]:
        return self._links.get(part, {}).keys()

    def hierarchy(self, entity: int) -> Set[int]:
        """Returns every Part that is joined to a Part, or to a Group's largest side."""
        if entity not in self.parts:
            return self.hierarchy(min(self.side(entity))) if entity in self.groups else frozenset()
        if not self._hierarchies.get(entity):
            found = self._search(entity)
            self._hierarchies.update(dict.fromkeys(found, found))
        return self._hierarchies[entity]

    def side(self, group: int) -> Set[int]:
        """Returns the side that keeps a Group's sound: the largest, then heaviest, then oldest."""
        if group not in self._sides:
            members = self.groups[group]
            if members <= self.hierarchy(next(iter(members))):
                self._sides[group] = members
            else:
                sides: dict[int, set[int]] = {}
                for part in members:
                    sides.setdefault(id(self.hierarchy(part)), set()).add(part)
                self._sides[group] = side = max(sides.values(), key=self._size)
                if sum(len(other) == len(side) for other in sides.values()) > 1:
                    self.has_had_ties = True
                    self._tied.add(group)
        return self._sides[group]

    def weigh_again(self, part: int) -> None:
        """Takes note that a Part's mass may have changed."""
        if (group := self.parts.get(part)) is not None and group in self._tied:
            before = self._sides.pop(group)
            self.revision += self.side(group) != before

    def _size(self, side: Set[int]) -> tuple[int, float, int]:
        return len(side), sum(map(self._mass_of, side)), -min(side)

    def _search(self, start: int) -> set[int]:
        parts, links = self.parts, self._links
        found, queue = {start}, [start]
        for part in queue:
            if part in links:
                for other in links[part].values():
                    if other not in found and other in parts:
                        found.add(other)
                        queue.append(other)
        return found

    def _forget(self, parts: Iterable[int]) -> None:
        self.revision += 1
        self._sides.clear()
        self._tied.clear()
        for part in parts:
            self._hierarchies.pop(part, set()).clear()


class Touches(NamedTuple):
    """Counts the hands that hold something, and its Parts that the body rests against."""

    grab: int = 0
    prox: int = 0

    @property
    def route(self) -> Literal["grab", "prox"] | None:
        """The route that it is felt by. What is both grabbed and near is felt as grabbed."""
        return "grab" if self.grab else "prox" if self.prox else None


class Contacts:
    """Counts the touches of one tick. They are derived afresh each time, so that none can stick."""

    def __init__(
        self,
        structure: Structure,
        grabbed: Sequence[int] = (),
        near: Sequence[int] = (),
        reactors: Sequence[int] = (),
    ) -> None:
        self._structure = structure
        self._grabbed, self._near, self._reactors = grabbed, near, reactors
        grabs, proxes = Counter(self._with_groups(grabbed)), Counter(self._with_groups(near))
        self.touched = {e: Touches(grabs[e], proxes[e]) for e in grabs.keys() | proxes.keys()}

    def of(self, entity: int | None) -> Touches:
        """Returns the touches on a Part or a Group."""
        return _UNTOUCHED if entity is None else self.touched.get(entity, _UNTOUCHED)

    def of_hierarchy(self, entity: int) -> Touches:
        if not self.touched:
            return _UNTOUCHED
        parts = self._structure.hierarchy(entity)
        return Touches(sum(p in parts for p in self._grabbed), sum(p in parts for p in self._near))

    def of_reactors(self, entity: int | None) -> Touches:
        """Returns the touch on the Hierarchy of a Reactor or, for any other entity, of any."""
        if entity is not None and entity in self._reactors:
            return self.of_hierarchy(entity)
        return max(map(self.of_hierarchy, self._reactors), default=_UNTOUCHED)

    def _with_groups(self, parts: Iterable[int]) -> Iterable[int]:
        for part in parts:
            yield part
            group = self._structure.parts[part]
            if group is not None and group != part and part in self._structure.side(group):
                yield group


_UNTOUCHED = Touches()
