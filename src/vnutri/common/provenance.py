"""What an estimate was made from and with, and whether two are of the same footage."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.metadata import version
from pathlib import Path

from vnutri.common.cache import content_key
from vnutri.common.clock import DEFAULT_INTERVAL_S
from vnutri.common.errors import printable

# These only store or show what the rest has worked out.
_DOWNSTREAM = ("cli", "example", "output", "records", "research", "review")
# The last two hold weights of their own: a voice detector, and OCR.
_LIBRARIES = ("av", "torch", "faster-whisper", "rapidocr")
_LEAST_OVERLAP, _ROUNDING_S = 0.5, 0.01
_LEAST_SHARED = 7  # Files. Two cooks may well share a video or two.


@cache
def code_digest() -> str:
    """Changes with the code, tables, shipped weights and libraries that make an estimate."""
    root, code = Path(__file__).parents[1], hashlib.sha256()
    for path in sorted(root.rglob("*")):
        parts = path.relative_to(root).parts
        if parts[0] not in _DOWNSTREAM and "__pycache__" not in parts and path.is_file():
            code.update(path.read_bytes())
    code.update(" ".join(map(version, _LIBRARIES)).encode())
    return code.hexdigest()[:16]


@dataclass(frozen=True)
class FileId:
    """Version 0.1.0 stored no hashes, and sizes only for a batch or the page."""

    name: str
    size: int | None = None
    sha256: str | None = None

    @classmethod
    def of(cls, path: Path, *, use_cache: bool = True) -> FileId:
        key = content_key(path, use_cache=use_cache)
        return cls(printable(path.name), path.stat().st_size, key)

    def is_same(self, other: FileId) -> bool:
        """By the best that is known of both."""
        if self.sha256 and other.sha256:
            return self.sha256 == other.sha256
        return self.size == other.size if self.size and other.size else self.name == other.name


@dataclass(frozen=True)
class Provenance:
    version: str
    code: str
    date: str
    models: dict[str, str]
    """The revision of each pretrained model, and the hash of a trained one."""
    sources: tuple[str, ...]
    files: tuple[FileId, ...]
    """The videos and photos."""
    other_files: tuple[FileId, ...]
    """Subtitles, the recipe and the user's own foods."""
    dish: str | None = None
    """The name that it was given beforehand."""
    interval_s: float | None = None
    """The interval between stills, if one was given."""


def made_now(
    models: dict[str, str] | None = None,
    sources: Sequence[str] = (),
    files: Sequence[FileId] = (),
    other_files: Sequence[FileId] = (),
    dish: str | None = None,
    interval_s: float | None = None,
) -> Provenance:
    return Provenance(
        version("vnutri"),
        code_digest(),
        date.today().isoformat(),
        models or {},
        tuple(sources),
        tuple(files),
        tuple(other_files),
        dish,
        interval_s,
    )


@dataclass(frozen=True)
class FootageId:
    """A stretch of some files. A written recipe has none."""

    files: tuple[FileId, ...]
    start_s: float
    duration_s: float
    interval_s: float | None = None

    def is_same(self, other: FootageId) -> bool:
        gap_s = abs(self.start_s - other.start_s) + abs(self.duration_s - other.duration_s)
        is_same_files = len(self.files) == len(other.files) and all(
            map(FileId.is_same, self.files, other.files, strict=False)
        )
        return is_same_files and gap_s < _ROUNDING_S

    def is_same_cook(self, other: FootageId) -> bool:
        """Also if a stretch was trimmed, a short last file was added, or some stills of a run
        were deleted or are now timed otherwise."""
        # Cameras use a name again and again, so a name alone needs the very same length.
        if not (self.files and other.files and self.files[0].size and other.files[0].size):
            return self.is_same(other)
        is_same_start = all(map(FileId.is_same, self.files, other.files, strict=False))
        if not (self.duration_s and other.duration_s):  # Photos, which the other may take as a run.
            is_whole = len(self.files) == len(other.files) or self.duration_s == other.duration_s
            return is_same_start and is_whole
        scale = (self.interval_s or DEFAULT_INTERVAL_S) / (other.interval_s or DEFAULT_INTERVAL_S)
        overlaps = self._overlaps(other, 1) or self._overlaps(other, scale)
        return overlaps and (is_same_start or self._shares_most_files(other))

    def _overlaps(self, other: FootageId, scale: float) -> bool:
        start_s, duration_s = scale * other.start_s, scale * other.duration_s
        end_s = min(self.start_s + self.duration_s, start_s + duration_s)
        return end_s - max(self.start_s, start_s) >= _LEAST_OVERLAP * max(
            self.duration_s, duration_s
        )

    def _shares_most_files(self, other: FootageId) -> bool:
        own, others = ({file.sha256 for file in each.files} - {None} for each in (self, other))
        return len(own & others) >= max(_LEAST_SHARED, _LEAST_OVERLAP * max(len(own), len(others)))
