from dataclasses import dataclass, field, fields
from typing import ClassVar, NamedTuple
limit: int = 4
@dataclass(frozen=True)
class Crate:
    """A box."""
    label: str
    size: int = 2
    tags: list[str] = field(default_factory=list)
    made: ClassVar[int] = 0
    def grow(self, by: int = 1, *rest: str, hard: bool = False) -> "Crate":
        return Crate(self.label, self.size + by)
class Pair(NamedTuple):
    left: int
    right: int = 9
print(Crate("a").grow(), [f.name for f in fields(Crate)], Pair(1), limit)
print(Crate.grow.__annotations__, Crate.__doc__)
