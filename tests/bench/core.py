"""The core's speed and memory, each beside its peer. `./build.sh bench` runs this."""

import random
import sys
from pathlib import Path

from decompiling import decompiling, decompiling_growth
from growth import growth
from rewriting import rewriting
from splitting import splitting


def main() -> None:
    paths = sorted(Path(random.__file__).parent.glob("*.py"))
    modules = [compile(path.read_bytes(), path.name, "exec", dont_inherit=True) for path in paths]
    print(f"Python {sys.version.split()[0]}")
    rewriting(modules)
    splitting(modules)
    decompiling(modules)
    decompiling_growth()
    growth()


if __name__ == "__main__":
    main()
