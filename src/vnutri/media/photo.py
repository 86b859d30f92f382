"""Still photos."""

import contextlib
import math
import re
import struct
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.ExifTags import IFD, Base
from pillow_heif import register_heif_opener

from vnutri.common.errors import MediaError

MAX_PHOTO_PIXELS = 150_000_000
KEPT_SIDE_PX = 2560
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF")
_BAD_EXIF = (SyntaxError, ValueError, TypeError, struct.error)
_CLOCKS = (
    (Base.DateTimeOriginal, Base.SubsecTimeOriginal),
    (Base.DateTimeDigitized, Base.SubsecTimeDigitized),
    (Base.DateTime, Base.SubsecTime),
)
register_heif_opener()


@dataclass(frozen=True)
class Header:
    pixels: int
    taken_s: float
    """By the camera's own clock. NaN if it does not say."""


def read_photo(path: Path, side_px: int | None = None) -> Image.Image | None:
    """The upright RGB picture, or None if the file is not a photo. To fit `side_px`, a JPEG is
    decoded at the least scale that will do."""
    with contextlib.suppress(UnidentifiedImageError), _opened(path) as photo:
        if side_px:
            width, height = (max(1, side * side_px // max(photo.size)) for side in photo.size)
            photo.draft(None, (width, height))
        photo.thumbnail((side_px or KEPT_SIDE_PX,) * 2)
        photo.load()
        with contextlib.suppress(*_BAD_EXIF):
            ImageOps.exif_transpose(photo, in_place=True)
        return _on_white(photo)
    return None


def read_header(path: Path) -> Header | None:
    """Without decoding. None if the file is not a photo, or not one that can be read."""
    with contextlib.suppress(UnidentifiedImageError, MediaError), _opened(path) as photo:
        return Header(photo.width * photo.height, _taken_s(photo))
    return None


def times_taken(headers: Iterable[Header | None]) -> NDArray[np.float64]:
    return np.array([header.taken_s if header else math.nan for header in headers])


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    too_large = MediaError(
        f"{path}: larger than the limit of {MAX_PHOTO_PIXELS // 10**6} megapixels"
    )
    try:
        # Pillow warns of large pictures and malformed EXIF. Both are dealt with here.
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as photo:
            if photo.width * photo.height > MAX_PHOTO_PIXELS:
                raise too_large
            yield photo
    except UnidentifiedImageError:
        raise
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise MediaError(f"{path}: the photo is damaged or incomplete") from error


def _taken_s(photo: Image.Image) -> float:
    tags: dict[int, object] = {}
    with contextlib.suppress(*_BAD_EXIF):
        exif = Image.Image.getexif(photo)  # A PNG's own method decodes the picture.
        tags = {**exif, **exif.get_ifd(IFD.Exif)}
    if Base.Software in tags:
        tags.pop(Base.DateTime, None)  # It may be when an editor saved the file.
    for whole, fraction in _CLOCKS:
        with contextlib.suppress(KeyError, ValueError, TypeError, OverflowError):
            year, month, day, hour, minute, second = map(int, _digits(tags[whole])[:6])
            taken = datetime(year, month, day, hour, minute, second, tzinfo=UTC)
            return taken.timestamp() + float("0." + "".join(_digits(tags.get(fraction))[:1]))
    return math.nan


def _digits(value: object) -> list[str]:
    text = value.decode(errors="ignore") if isinstance(value, bytes) else str(value)
    return re.findall("[0-9]+", text)


def _on_white(photo: Image.Image) -> Image.Image:
    if photo.mode.startswith("I;16"):
        photo = photo.point(lambda value: value / 256)
    if photo.has_transparency_data:
        white = Image.new("RGBA", photo.size, "white")
        photo = Image.alpha_composite(white, photo.convert("RGBA"))
    return photo.convert("RGB")
