"""Finds the generated step that each final one came from.

The optimiser keeps no such record, but it keeps positions, and the order on every path. So both
codes are walked at once, along the flow of control. For each final step, the walk passes over
generated steps that can have been dropped, until one fits. That follows a block that was moved or
copied, and tells the copies of a `finally` apart.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from .generated import find_handlers
from .instructions import Position, Step, successors

# To save a swap, the optimiser may put a run of these in another order, as in `a, b = b, a`.
SHUFFLED = ("store", "discard")
# A jump to a jump goes straight to the second's target, and takes the second's position.
THREADED = ("jump", "test")

Test = Callable[[Step], bool]


@dataclass(frozen=True)
class Cursor:
    """Where the walk is in the generated code."""

    # The steps that can come next.
    starts: list[int]
    # The step that was found last.
    last: Step | None = None
    # Steps that were passed over, and may yet come, out of order.
    owed: tuple[int, ...] = ()


def key_of(step: Step) -> tuple[Position | None, str, str | None]:
    return step.position, step.family, step.name


def is_like(step: Step, wanted: Step) -> bool:
    return step.family == wanted.family and step.name == wanted.name


def is_in_place(step: Step, wanted: Step) -> bool:
    return step.position is not None and step.position == wanted.position


class Origins:
    def __init__(self, generated: list[Step], final: list[Step]) -> None:
        self.generated = generated
        self.final = final
        # By final index. A step that the optimiser added has none.
        self.origin: dict[int, int] = {}
        # The generated steps that control goes through, whether or not they were kept.
        self.passed: set[int] = set()
        self.seen: set[int] = set()
        reachable = find_handlers(generated)
        self.surplus = Counter(key_of(generated[index]) for index in reachable)
        self.surplus.subtract(map(key_of, final))
        self.walk(0, Cursor([0]))
        self.walk_idle_handlers()

    def may_be_dropped(self, step: Step) -> bool:
        """Not if the final code has as many steps like it, at its position."""
        if not step.position or step.family in ("jump", "nothing"):
            return True
        return self.surplus[key_of(step)] > 0

    def search(self, starts: list[int], fits: Test, may_pass: Test) -> list[int]:
        """The shortest path to a step that fits, from its end. Empty if there is none."""
        came_from: dict[int, int | None] = dict.fromkeys(starts)
        queue = deque(starts)
        while queue:
            index = queue.popleft()
            if fits(self.generated[index]):
                path = [index]
                while (earlier := came_from[path[-1]]) is not None:
                    path.append(earlier)
                self.passed.update(path)
                return path
            if may_pass(self.generated[index]):
                for successor in successors(self.generated, index):
                    if successor not in came_from:
                        came_from[successor] = index
                        queue.append(successor)
        return []

    def searches_for(self, wanted: Step, last: Step | None) -> Iterator[tuple[Test, Test]]:
        """What can fit, and what may be passed over on the way to it. The surest come first."""
        droppable = self.may_be_dropped
        is_constant = wanted.family == "constant"
        has_no_place = wanted.fused and not wanted.position

        def is_same(step: Step) -> bool:
            return is_like(step, wanted) and bool(has_no_place or is_in_place(step, wanted))

        def was_folded(step: Step) -> bool:
            return is_constant and step.can_fold and is_in_place(step, wanted) and droppable(step)

        def was_replaced(step: Step) -> bool:
            return is_in_place(step, wanted) and step.family not in THREADED and droppable(step)

        def may_pass(step: Step) -> bool:
            return droppable(step) or (wanted.family in SHUFFLED and step.family in SHUFFLED)

        yield (lambda step: is_same(step) or was_folded(step)), may_pass
        # A list of constants is now filled from a tuple, which has the list's position.
        if not (is_constant and last and last.can_fold and is_in_place(last, wanted)):
            yield (lambda step: not step.position and is_like(step, wanted)), may_pass
        if wanted.family in THREADED:
            yield (lambda step: is_like(step, wanted)), droppable
        if wanted.family == "nothing":
            yield (lambda step: is_in_place(step, wanted) and droppable(step)), droppable
            yield (lambda step: not step.position and step.flow in ("jump", "close")), droppable
        elif not wanted.name:
            yield was_replaced, droppable

    def end_of_fold(self, index: int) -> int:
        """`not 1` and a long tuple take several steps at one position. The last gives the value."""
        position = self.generated[index].position
        for later in range(index + 1, len(self.generated)):
            step = self.generated[later]
            if not (step.can_fold or step.family == "constant") or not self.may_be_dropped(step):
                break
            if step.can_fold and step.position == position:
                self.passed.update(range(index, later + 1))
                index = later
        return index

    def advance(self, wanted: Step, cursor: Cursor) -> tuple[int | None, Cursor]:
        """The step's origin, and the cursor after it."""
        for index in cursor.owed:
            if is_like(self.generated[index], wanted):
                return index, replace(cursor, owed=tuple(o for o in cursor.owed if o != index))
        for fits, may_pass in self.searches_for(wanted, cursor.last):
            if not (path := self.search(cursor.starts, fits, may_pass)):
                continue
            found = path[0]
            if wanted.family == "constant" and self.generated[found].can_fold:
                found = self.end_of_fold(found)
            owed: tuple[int, ...] = ()
            if wanted.family in SHUFFLED:
                skipped = (index for index in path[1:] if self.generated[index].family in SHUFFLED)
                owed = (*cursor.owed, *skipped)
            return found, Cursor(successors(self.generated, found), self.generated[found], owed)
        return None, cursor

    def may_be_turned(self, index: int, source: Step) -> bool:
        """No test jumps back. It is turned round, to skip over a plain jump that does."""
        step = self.final[index]
        skips_a_jump = step.target == index + 3 and self.final[index + 2].family == "jump"
        return step.op != source.op and skips_a_jump

    def ways_on(self, index: int, cursor: Cursor) -> Iterator[tuple[int, Cursor]]:
        """Each successor of a final step, with the place at which to look for its origin."""
        step = self.final[index]
        source = self.generated[self.origin[index]] if index in self.origin else None
        is_same_branch = (
            source and len(cursor.starts) == 2 and not self.may_be_turned(index, source)
        )
        for nth, successor in enumerate(successors(self.final, index)):
            starts = [cursor.starts[nth]] if is_same_branch else cursor.starts
            yield successor, replace(cursor, starts=starts)
        # A jump may stand for another, which was in another handler's range.
        is_sure = source and source.family == step.family and step.family not in THREADED
        if source and is_sure and step.handler is not None and source.handler is not None:
            yield step.handler, Cursor([source.handler])

    def walk(self, first: int, cursor: Cursor) -> None:
        pending = [(first, cursor)]
        while pending:
            index, cursor = pending.pop()
            if index in self.seen:
                self.pass_on_to(index, cursor)
                continue
            self.seen.add(index)
            found, cursor = self.advance(self.final[index], cursor)
            if found is not None:
                self.origin[index] = found
            pending += reversed(list(self.ways_on(index, cursor)))

    def pass_on_to(self, index: int, cursor: Cursor) -> None:
        """Where two paths join, the second may lead through dropped steps of its own."""
        if index in self.origin:
            source = self.generated[self.origin[index]]
            self.search(cursor.starts, lambda step: step is source, self.may_be_dropped)

    def walk_idle_handlers(self) -> None:
        """The handler of `try: pass` stays, though nothing leads to it."""
        for index in range(len(self.final)):
            if index not in self.seen:
                passed = [self.generated[place] for place in sorted(self.passed)]
                handlers = [step.target or 0 for step in passed if step.flow == "setup"]
                self.walk(index, Cursor([one for one in handlers if one not in self.passed]))
