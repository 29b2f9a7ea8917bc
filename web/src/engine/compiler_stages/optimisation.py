"""The generated instructions in their order, each beside what the optimiser made of it."""

from collections import defaultdict
from collections.abc import Iterator
from types import CodeType
from typing import Any

from .generated import name_constants, name_operands, plain_steps, sequences_of, steps_behind
from .instructions import Opcodes, Step, final_steps
from .origins import Origins

# What happened to a step, and a note if that is not plain to see.
Change = tuple[str, str]


class Lineup:
    def __init__(self, generated: list[Step], final: list[Step]) -> None:
        self.generated = generated
        self.final = final
        origins = Origins(generated, final)
        self.origin = origins.origin
        self.passed = origins.passed
        # Of several copies, the last is the one that stayed in its place.
        self.outcome = {source: index for index, source in sorted(self.origin.items())}
        self.folded = self.find_folded()
        self.folded_places = {
            generated[index].position for index in self.folded if index in self.outcome
        }
        self.absorbed = self.find_absorbed()

    def kept(self, index: int) -> Step | None:
        return self.final[self.outcome[index]] if index in self.outcome else None

    def was_dropped(self, index: int) -> bool:
        """A step that leaves only its line behind is gone too."""
        kept = self.kept(index)
        return index in self.passed and (not kept or kept.family == "nothing")

    def survivors(self) -> dict[int, Step]:
        """The steps that load a constant, and still do."""
        pairs = ((index, self.final[place]) for index, place in self.outcome.items())
        return {
            index: kept
            for index, kept in pairs
            if self.generated[index].family == kept.family == "constant"
        }

    def find_folded(self) -> set[int]:
        """Runs of constants and operations on them, up to the operation that ends the run."""
        folded: set[int] = set()
        run: list[int] = []
        for index, step in enumerate(self.generated):
            kept = self.kept(index)
            gives_constant = step.can_fold and kept is not None and kept.family == "constant"
            was_emptied = step.can_fold and kept is not None and kept.arg != step.arg
            if gives_constant or (
                run and step.can_fold and (was_emptied or self.was_dropped(index))
            ):
                folded.update([*run, index])
                run = [index]
            elif step.family == "constant" and self.was_dropped(index):
                run.append(index)
            else:
                run = []
        return folded

    def find_absorbed(self) -> dict[int, Step]:
        """Dropped steps whose work a neighbour has taken over, with that neighbour."""
        absorbed = {}
        for index, step in enumerate(self.generated):
            kept = self.kept(index)
            if not kept or index in self.folded:
                continue
            if kept.facts.get("testsNone") and kept.op != step.op:
                # The comparison with None, back to the step that loads it.
                for earlier in range(index - 1, 0, -1):
                    if not self.was_dropped(earlier):
                        break
                    absorbed[earlier] = kept
                    if self.generated[earlier].family == "constant":
                        break
            elif kept.op == step.op and kept.arg != step.arg and self.was_dropped(index + 1):
                # A flag in the argument, as in `bool(<)` or `print + NULL`.
                if step.facts["operand"] in (None, "name") and step.family != "constant":
                    absorbed[index + 1] = kept
            elif step.op != kept.op == self.generated[index - 1].op and kept.family != "nothing":
                # `not (a is b)` is one test, at the position of the `not`.
                absorbed[index - 1] = kept
        return absorbed

    def change_to(self, index: int) -> Change:
        step, kept = self.generated[index], self.kept(index)
        if index in self.folded:
            return "folded", ""
        if index in self.absorbed:
            return "fused", f"into {self.absorbed[index].op}"
        if not kept and index not in self.passed:
            return "removed", "never runs"
        if self.was_dropped(index) and step.flow in ("setup", "close"):
            return "removed", "now in the exception table"
        if not kept:
            return "removed", "not needed"
        if kept.fused:
            return "fused", ""
        if kept.family == "nothing" and step.family != "nothing":
            return "removed", "its line is kept"
        return self.change_to_kept(index, step, kept)

    def change_to_kept(self, index: int, step: Step, kept: Step) -> Change:
        if kept in (self.absorbed.get(index - 1), self.absorbed.get(index + 1)):
            return "fused", ""
        if kept.op != step.op:
            return "changed", ""
        if kept.target is not None and step.target is not None:
            # The first step that is left at the old target.
            landing = step.target
            while self.was_dropped(landing) and self.generated[landing].flow != "jump":
                landing += 1
            reached = self.origin.get(kept.target, landing)
            if self.generated[landing].flow == "jump" and reached > landing + 1:
                return "changed", "goes straight to the end of a chain of jumps"
        elif step.facts["operand"] is None and kept.arg != step.arg:
            return "changed", ""
        return "same", ""

    def extras(self) -> dict[int, list[int]]:
        """The final steps that have no row yet, by the generated step above them."""
        extras = defaultdict(list)
        above = -1
        for index in range(len(self.final)):
            source = self.origin.get(index)
            if source is not None and self.outcome[source] == index:
                above = source
            else:
                extras[above].append(index)
        return extras

    def extra_row(self, index: int) -> dict[str, Any]:
        step = self.final[index]
        row = {"final": step.offset, "finalOp": step.fused or step.op}
        if index in self.origin:
            return {**row, "change": "copied", "note": f"of {self.origin[index]}"}
        is_of_fold = step.position in self.folded_places and not step.name
        return {**row, "change": "folded" if is_of_fold else "added", "note": ""}

    def row(self, index: int) -> dict[str, Any]:
        step, kept = self.generated[index], self.kept(index)
        change, note = self.change_to(index)
        operand = step.operand or ("" if step.arg is None else str(step.arg))
        before = {"index": index, "op": step.op, "position": step.position}
        before["operand"] = operand if step.target is None else f"to {step.target}"
        row: dict[str, Any] = {"before": before, "change": change, "note": note}
        if kept:
            row.update(final=kept.offset, finalOp=kept.fused or kept.op)
        return row

    def rows(self) -> Iterator[dict[str, Any]]:
        extras = self.extras()
        yield from map(self.extra_row, extras[-1])
        for index in range(len(self.generated)):
            yield self.row(index)
            yield from map(self.extra_row, extras[index])


def lineup_of(source: str, code: CodeType, is_module: bool, opcodes: Opcodes) -> Lineup:
    module, *nested = sequences_of(source, opcodes)
    final = final_steps(code, opcodes)
    if is_module:
        generated = plain_steps(module, opcodes)
    else:
        # A sequence's first step with a line has the line on which its code starts.
        nearby = [raw for raw in nested if any(one[2] == code.co_firstlineno for one in raw[:4])]
        generated = steps_behind(final, [plain_steps(raw, opcodes) for raw in nearby])
    name_operands(generated, code)
    lineup = Lineup(generated, final)
    name_constants(generated, lineup.survivors(), source)
    return lineup


def optimisation_rows(
    source: str, code: CodeType, is_module: bool, opcodes: Opcodes
) -> Iterator[dict[str, Any]]:
    return lineup_of(source, code, is_module, opcodes).rows()
