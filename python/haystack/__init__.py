"""An FM-index for DNA on CUDA and OpenMP."""

from . import _core
from ._core import (
    Device,
    Devices,
    Index,
    MatchRule,
    Queries,
    QueryReader,
    Results,
    Searcher,
    bwt,
    find_devices,
    suffix_array,
)
from ._errors import (
    ArgumentError,
    DeviceError,
    Error,
    IndexFormatError,
    InputError,
    LimitError,
    OutOfMemoryError,
)

__version__ = _core.version()
__all__ = [
    "ArgumentError",
    "Device",
    "DeviceError",
    "Devices",
    "Error",
    "Index",
    "IndexFormatError",
    "InputError",
    "LimitError",
    "MatchRule",
    "OutOfMemoryError",
    "Queries",
    "QueryReader",
    "Results",
    "Searcher",
    "bwt",
    "find_devices",
    "suffix_array",
]
