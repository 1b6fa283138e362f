"""MATLAB's .mat files, as plain Python values."""

import io
import warnings
from typing import Any

import numpy as np

from ..errors import InputError

_SAVE_AGAIN = "Save it again with save('result.mat', '-v7')"


def is_mat(raw: bytes) -> bool:
    return raw.startswith((b"MATLAB 5.0", b"MATLAB 7.3", b"# Created by Octave", b"Octave-1-"))


def load_mat(raw: bytes) -> dict[str, Any]:
    """The variables as scipy gives them: every one an array of at least two dimensions."""
    if raw.startswith(b"MATLAB 7.3"):
        raise InputError(f"this .mat file is in the v7.3 (HDF5) format. {_SAVE_AGAIN}")
    if not raw.startswith(b"MATLAB"):
        raise InputError(f"this file is in Octave's own format. {_SAVE_AGAIN}")
    from scipy.io import loadmat

    try:
        with warnings.catch_warnings(action="ignore"):
            variables = loadmat(io.BytesIO(raw), uint16_codec="utf-16-le")
    except Exception as error:  # scipy has no error of its own for a damaged file
        raise InputError(f"this .mat file is damaged or cut off ({error})") from None
    return {name: value for name, value in variables.items() if not name.startswith("__")}


def scalar(value: Any) -> Any:
    """The text or number inside any depth of 1×1 cells, None for [], or else the array."""
    while isinstance(value, np.ndarray) and value.size == 1 and not value.dtype.names:
        value = value.flat[0]
    if isinstance(value, np.ndarray):
        return value if value.size else None
    return value.item() if isinstance(value, np.generic) else value


def describe(variables: dict[str, Any]) -> str:
    return "; ".join(f"{name}, {_kind(value)}" for name, value in variables.items()) or "nothing"


def _kind(value: Any) -> str:
    if type(value) is not np.ndarray:
        return "an object such as a table, a string array or a containers.Map"
    if value.dtype.names:
        return f"a struct with the fields {', '.join(value.dtype.names)}"
    if value.dtype.kind == "U":
        return "text"
    size = "×".join(map(str, value.shape))
    return f"a {size} {'cell array' if value.dtype == object else 'matrix'}"
