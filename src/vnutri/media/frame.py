"""A moment of a cook, and its pixels as a player would show them."""

import io
import math
import struct
from collections.abc import Callable
from dataclasses import dataclass

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray
from PIL import Image, ImageOps

from vnutri.media.hdr import HLG, PQ, to_standard_range
from vnutri.media.photo import KEPT_SIDE_PX

_UNSPECIFIED = 2
Matrix = tuple[int, int, int, int]
"""(a, b, c, d): a player shows the stored point (x, y) at (ax + cy, bx + dy)."""
_UPRIGHT = (1, 0, 0, 1)


def display_matrix(pixels: av.VideoFrame) -> Matrix:
    """PyAV's own `rotation` takes a mirror for half a turn."""
    stored = pixels.side_data.get("DISPLAYMATRIX")
    return _UPRIGHT if stored is None else struct.unpack_from("=2i4x2i", bytes(stored))


@dataclass(frozen=True)
class Frame:
    time_s: float
    pixels: av.VideoFrame | Image.Image
    pixel_aspect: float = 1.0
    scaler: VideoReformatter | None = None
    """Shared by the frames of one reading, since setting one up costs more than using it."""
    matrix: Matrix = _UPRIGHT
    larger: Callable[[int], Image.Image | None] | None = None
    """Decodes a still again to fit a longer side, if `pixels` is a reduced copy of it."""

    def picture(self, max_side_px: int | None = None) -> Image.Image:
        """Upright RGB with square pixels, reduced to fit `max_side_px`."""
        if self.larger and (max_side_px or KEPT_SIDE_PX) > max(
            self.pixels.width, self.pixels.height
        ):
            return self.larger(max_side_px or KEPT_SIDE_PX) or Frame(0, self.pixels).picture()
        width, height = self.pixels.width * self.pixel_aspect, self.pixels.height
        scale = min(1.0, (max_side_px or 1e9) / max(width, height))
        size = max(1, round(width * scale)), max(1, round(height * scale))
        if isinstance(self.pixels, Image.Image):
            return self.pixels.resize(size, Image.Resampling.BICUBIC)
        # The scaler reduces before it converts colour. It refuses some tags (reserved ones) and
        # converts others its own way, so it is shown none.
        source = self.pixels
        transfer, primaries = source.color_trc, source.color_primaries
        source.color_trc = source.color_primaries = _UNSPECIFIED
        rgb = (self.scaler or VideoReformatter()).reformat(
            source, *size, format="rgb24", interpolation="BICUBIC", threads=1
        )
        picture = Image.fromarray(rgb.to_ndarray())
        source.color_trc, source.color_primaries = transfer, primaries
        if transfer in (HLG, PQ):
            picture = picture.filter(to_standard_range(transfer))
        a, b, c, d = self.matrix
        if a * d < b * c:  # Mirrored, as a phone's front camera may mark it.
            picture, a, b = ImageOps.mirror(picture), -a, -b
        degrees = round(math.degrees(math.atan2(-b, a)))
        return picture.rotate(degrees, expand=True) if degrees else picture

    def square(self, side_px: int) -> NDArray[np.uint8]:
        """The middle square of the picture, scaled to `side_px`."""
        fitted = ImageOps.fit(
            self.picture(4 * side_px), (side_px, side_px), Image.Resampling.BILINEAR
        )
        return np.asarray(fitted)


def to_jpeg(picture: Image.Image, quality: int = 82, comment: bytes = b"") -> bytes:
    """The pixels alone: no EXIF, comment or profile of the source goes with them."""
    out = io.BytesIO()
    Image.frombytes("RGB", picture.size, picture.tobytes()).save(
        out, "JPEG", quality=quality, comment=comment
    )
    return out.getvalue()
