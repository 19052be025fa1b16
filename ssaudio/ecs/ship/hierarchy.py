"""Which Parts are joined to which, and which of them the player touches. Needs no engine."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from typing import Literal, NamedTuple


class Structure:
    """Holds Parts, Groups and Joints, and the Hierarchies that those make.

    A join or a cut costs as much as its smaller side. After any edits, call `settle`.
    """

    def __init__(self, mass_of: Callable[[int], float] = lambda _: 0) -> None:
        self.parts: dict[int, int | None] = {}  # the Group of each
        self.groups: dict[int, set[int]] = {}  # the Parts of each
        self.changed_groups: set[int] = set()  # in their Parts or sides; its reader empties it
        self.revision = 0
        self.has_had_ties = False  # whether mass has ever chosen a Group's side
        self._tied: set[int] = set()  # the Groups whose side it has chosen now
        self._mass_of = mass_of
        self._joints: dict[int, tuple[int, int]] = {}
        self._links: dict[int, dict[int, int]] = {}  # for each end, by joint, the other end
        self._hierarchies: dict[int, set[int]] = {}  # each is shared by its Parts
        self._loose_ends: set[int] = set()  # those that have lost a joint or a neighbour
        self._sides: dict[int, Set[int]] = {}

    def add_part(self, part: int, group: int | None) -> None:
        """Adds a Part, or moves it to another Group."""
        if part not in self.parts:
            self.parts[part], self._hierarchies[part] = None, {part}
            self.revision += 1
            for other in self._links.get(part, {}).values():
                self._merge(part, other)
        if group != (before := self.parts[part]):
            self.parts[part] = group
            if before is not None:
                self.groups[before].remove(part)
                if not self.groups[before]:
                    del self.groups[before]
                self._forget_side(before)
            if group is not None:
                self.groups.setdefault(group, set()).add(part)
                self._forget_side(group)

    def remove_part(self, part: int) -> None:
        self.add_part(part, None)
        del self.parts[part]
        self._hierarchies.pop(part).remove(part)
        self._loose_ends.update(self._links.get(part, {}).values())
        self.revision += 1

    def join(self, joint: int, a: int, b: int) -> None:
        """Adds or moves a joint. An end that is not a Part holds nothing."""
        if self._joints.get(joint) == (a, b):
            return
        self.cut(joint)
        self._joints[joint] = a, b
        self._links.setdefault(a, {})[joint] = b
        self._links.setdefault(b, {})[joint] = a
        self._merge(a, b)

    def cut(self, joint: int) -> None:
        for end in set(self._joints.pop(joint, ())):
            del self._links[end][joint]
            if not self._links[end]:
                del self._links[end]
            self._loose_ends.add(end)

    def settle(self) -> None:
        """Divides each Hierarchy that the edits have left in pieces."""
        ends = defaultdict(list)
        while self._loose_ends:
            if (end := self._loose_ends.pop()) in self.parts:
                ends[id(self._hierarchies[end])].append(end)
        for first, *others in ends.values():
            self._divide(first, others)

    def joints_of(self, part: int) -> Set[int]:
        return self._links.get(part, {}).keys()

    def hierarchy(self, entity: int) -> Set[int]:
        """Returns every Part that is joined to a Part, or to a Group's largest side."""
        if entity not in self.parts:
            if entity not in self.groups:
                return frozenset()
            entity = next(iter(self.side(entity)))
        return self._hierarchies[entity]

    def side(self, group: int) -> Set[int]:
        """Returns the side that keeps a Group's sound: the largest, then heaviest, then oldest."""
        if group not in self._sides:
            sides = defaultdict[int, set[int]](set)
            for part in self.groups[group]:
                sides[id(self._hierarchies[part])].add(part)
            most = max(map(len, sides.values()))
            largest = [side for side in sides.values() if len(side) == most]
            if len(largest) > 1:
                largest.sort(key=lambda side: (-sum(map(self._mass_of, side)), min(side)))
                self.has_had_ties = True
                self._tied.add(group)
            self._sides[group] = largest[0]
        return self._sides[group]

    def weigh_again(self, part: int) -> None:
        """Takes note that a Part's mass may have changed."""
        if (group := self.parts.get(part)) is not None and group in self._tied:
            self._forget_side(group)

    def _merge(self, a: int, b: int) -> None:
        small, large = self._hierarchies.get(a), self._hierarchies.get(b)
        if small and large and small is not large:
            if len(small) > len(large):
                small, large = large, small
            large |= small
            self._move(small, large)

    def _divide(self, first: int, others: list[int]) -> None:
        """Walks out from two loose ends in step, until they meet or one has found all its piece."""
        whole, found = self._hierarchies[first], {first}
        walk = self._walk(first, found)
        for end in others:
            if end in found or end not in whole:
                continue
            piece = {end}
            for part in (other_walk := self._walk(end, piece)):
                if part in found or end in found:
                    piece = set()
                    break
                if next(walk, None) is None:
                    piece, found, walk = found, piece, other_walk
                    break
            if piece:
                whole -= piece
                self._move(piece, piece)

    def _walk(self, start: int, found: set[int]) -> Iterator[int]:
        """Yields each Part that is joined to `start`, nearest first, as it adds it to `found`."""
        parts, links, queue = self.parts, self._links, [start]
        for part in queue:
            for other in links[part].values() if part in links else ():
                if other not in found and other in parts:
                    found.add(other)
                    queue.append(other)
                    yield other

    def _move(self, piece: set[int], hierarchy: set[int]) -> None:
        """Gives some Parts another Hierarchy. Only a Group that they are not all of can change."""
        self.revision += 1
        self._hierarchies.update(dict.fromkeys(piece, hierarchy))
        for group in set(map(self.parts.__getitem__, piece)):
            if group is not None and not self.groups[group] <= piece:
                self._forget_side(group)

    def _forget_side(self, group: int) -> None:
        self.revision += 1
        self._sides.pop(group, None)
        self._tied.discard(group)
        self.changed_groups.add(group)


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
        self._parts = {*grabbed, *near}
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

    def reaches(self, entity: int) -> bool:
        """Returns True if anything that is joined to a Part or a Group is touched."""
        return not self._structure.hierarchy(entity).isdisjoint(self._parts)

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
