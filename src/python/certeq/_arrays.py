"""Hands NumPy's memory to the library as it is. Only this module imports NumPy."""

from collections.abc import Mapping
from ctypes import c_size_t
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import InputError
from ._numbers import spell


def as_array(name: str, value: object) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise InputError(f"{name}: it is not a rectangular array ({error})") from None
    if array.size > _native.MAX_ENTRIES:  # the library refuses it by its shape, so copy nothing
        return array
    if isinstance(value, list | tuple) and array.dtype.kind == "f":
        # In joining the items, NumPy may have widened a float, or rounded an integer.
        types = [getattr(item, "dtype", array.dtype) for item in value]
        if any(own.kind == "f" and own.itemsize < array.itemsize for own in types):
            array = np.array([as_array(name, item).astype(str) for item in value])
        elif array.itemsize == 8 and (abs(array) >= 2.0**53).any():
            array = np.asarray(value, dtype=object)
    if array.dtype.kind in "OT":
        array = np.array([spell(entry) for entry in array.flat], dtype=str).reshape(array.shape)
    return np.asarray(array, order="C")


class Arrays(_native.Source):
    """A source that keeps its arrays alive."""

    def __init__(self, values: Mapping[str, object], replaces_policy: bool) -> None:
        self.held = {name: as_array(name, value) for name, value in values.items()}
        described = [
            _native.Array(
                _native.c_string(str(name).encode()),
                array.dtype.str.encode(),
                array.ndim,
                (c_size_t * array.ndim)(*array.shape),
                array.ctypes.data,
            )
            for name, array in self.held.items()
        ]
        super().__init__(
            name=b"<arrays>",
            arrays=(_native.Array * len(described))(*described),
            array_count=len(described),
            replaces_policy=replaces_policy,
        )
