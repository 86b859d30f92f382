"""A cook as a short sequence of embeddings, which selection and sight then work on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vnutri.cache import Arrays
from vnutri.networks.prompts import Vectors


@dataclass(frozen=True)
class Scan:
    times_s: NDArray[np.float64]
    looks: Vectors
    """(frames, 768): the part of the picture in which the cooking happens."""
    centres: Vectors
    """(frames, 768): the same, pooled around where the hands work. This leaves out what merely
    stands on the counter."""
    sharpness: NDArray[np.float64]
    is_photo: NDArray[np.bool_]
    is_wide: bool
    """Whether this is a wide view of a kitchen, as from a head camera, rather than close-ups."""
    start_s: float
    duration_s: float
    plate: Vectors | None = None
    """(768): for photos without video, what the plate head reads."""
    warnings: tuple[str, ...] = ()

    def to_arrays(self) -> Arrays:
        arrays = {name: np.asarray(value) for name, value in vars(self).items() if value is not None}
        return arrays | {name: arrays[name].astype(np.float16) for name in ("looks", "centres")}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Scan":
        fields: dict[str, Any] = {k: v if v.ndim else v.item() for k, v in arrays.items()}
        fields |= {name: arrays[name].astype(np.float32) for name in ("looks", "centres")}
        return cls(**fields | {"warnings": tuple(arrays["warnings"].tolist())})
