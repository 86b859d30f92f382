"""A cook as a short sequence of embeddings, which selection and sight then work on."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vnutri.common.cache import Arrays
from vnutri.selection.prompts import Vectors

_LONGEST_STEP_S = 60.0  # After a longer gap between stills, the camera was off.


@dataclass(frozen=True)
class Moments:
    """The frames that were looked at closely: in a wide view, cut out round the work."""

    frames: NDArray[np.intp]
    """Their places in the scan."""
    embeddings: NDArray[np.float16]
    """(moments, 768): all of the close look."""
    parts: NDArray[np.float16]
    """(moments, parts, 768): the small windows of it that hold the most food in use."""
    part_weights: NDArray[np.float64]
    """(moments, parts): how much each holds, against the first."""

    def among(self, is_kept: NDArray[np.bool_]) -> Moments:
        """Those of a scan that keeps only some of its frames."""
        own = {name: value[is_kept[self.frames]] for name, value in vars(self).items()}
        return Moments(**own | {"frames": (is_kept.cumsum() - 1)[own["frames"]]})


@dataclass(frozen=True)
class Scan:
    times_s: NDArray[np.float64]
    embeddings: Vectors
    """(frames, 768): the whole picture."""
    hand_embeddings: Vectors
    """(frames, 768): pooled where the hands work, and from the close look if there was one. This
    leaves out what merely stands on the counter."""
    sharpness: NDArray[np.float64]
    is_photo: NDArray[np.bool_]
    is_wide: bool
    """Whether this is a wide view of a kitchen, as from a head camera, rather than close-ups."""
    start_s: float
    duration_s: float
    moments: Moments
    plate: Vectors | None = None
    """(768): for photos without video, what the plate head reads."""
    warnings: tuple[str, ...] = ()
    is_stills: bool = False
    """Whether the frames are a run of stills, which may be minutes apart."""

    @property
    def still_step_s(self) -> float:
        """The time that a still of a run stands for, on average. Zero for other footage."""
        steps_s = np.diff(self.times_s[~self.is_photo], prepend=self.start_s)
        return (
            float(steps_s.clip(max=_LONGEST_STEP_S).mean())
            if self.is_stills and len(steps_s)
            else 0.0
        )

    def closest_views(self) -> Vectors:
        """For each frame the embedding of its close look, or else of the whole of it."""
        embeddings = self.embeddings.copy()
        embeddings[self.moments.frames] = self.moments.embeddings
        return embeddings

    def both_views(self) -> Vectors:
        both = self.embeddings + self.closest_views()
        return np.asarray(both / np.linalg.norm(both, axis=1, keepdims=True))

    def between(self, start_s: float, end_s: float) -> Scan:
        kept = (self.times_s >= start_s) & (self.times_s <= end_s)
        by_frame = ("times_s", "embeddings", "hand_embeddings", "sharpness", "is_photo")
        parts = {name: getattr(self, name)[kept] for name in by_frame}
        moments = self.moments.among(kept)
        return replace(self, start_s=start_s, duration_s=end_s - start_s, moments=moments, **parts)

    def embeddings_at(self, times_s: NDArray[np.float64]) -> Vectors:
        return self.embeddings.take(np.searchsorted(self.times_s, times_s), axis=0, mode="clip")

    def to_arrays(self) -> Arrays:
        values = vars(self) | {"moments": None}
        values |= {f"moments.{name}": value for name, value in vars(self.moments).items()}
        arrays = {name: np.asarray(value) for name, value in values.items() if value is not None}
        return arrays | {
            name: arrays[name].astype(np.float16) for name in ("embeddings", "hand_embeddings")
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Scan:
        fields: dict[str, Any] = {k: v if v.ndim else v.item() for k, v in arrays.items()}
        fields |= {
            name: arrays[name].astype(np.float32) for name in ("embeddings", "hand_embeddings")
        }
        fields["warnings"] = tuple(arrays["warnings"].tolist())
        moments = Moments(
            **{name: fields.pop(f"moments.{name}") for name in Moments.__match_args__}
        )
        return cls(moments=moments, **fields)
