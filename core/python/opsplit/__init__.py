"""Show, split and decompile live Python functions, and record what TorchDynamo does to them.

Every fact about bytecode comes from the C library that this package holds.
"""

from ._capture import Capture, Frame, capture
from ._commands import Fault, decompile, diff, graph_break, split, verify
from ._library import OpsplitError, version
from ._views import show

__all__ = [
    "Capture",
    "Fault",
    "Frame",
    "OpsplitError",
    "capture",
    "decompile",
    "diff",
    "graph_break",
    "show",
    "split",
    "verify",
]
__version__ = version()
