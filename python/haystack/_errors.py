"""The library's errors. A file that cannot be read or written raises Python's own OSError."""

from typing import Literal


class Error(Exception):
    """The base of haystack's own errors."""


class ArgumentError(Error, ValueError):
    """An option, name or region that makes no sense."""


class InputError(Error, ValueError):
    """Sequences, or a sequence file, that break the input rules."""


class LimitError(Error, ValueError):
    """Input past a stated limit."""


class IndexFormatError(Error, ValueError):
    """Bytes that are not an index, or one that is cut short, damaged or from a newer version."""


class DeviceError(Error, RuntimeError):
    """No usable CUDA device, or a CUDA call that failed."""


class OutOfMemoryError(Error, MemoryError):
    """A budget, or the memory itself, that does not suffice."""

    space: Literal["host", "device"]
    bytes_needed: int
