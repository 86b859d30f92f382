"""What an estimate was made from and with, and whether two are of the same footage."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.metadata import version
from pathlib import Path

from vnutri.common.cache import content_key
from vnutri.common.errors import printable

# These only store or show what the rest has worked out.
_DOWNSTREAM = ("cli", "example", "output", "records", "research", "review")
# The last two hold weights of their own: a voice detector, and OCR.
_LIBRARIES = ("av", "torch", "faster-whisper", "rapidocr")
_LEAST_OVERLAP, _ROUNDING_S = 0.5, 0.01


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
    def of(cls, path: Path, *, use_cache: bool = True) -> "FileId":
        key = content_key(path, use_cache=use_cache)
        return cls(printable(path.name), path.stat().st_size, key)

    def is_same(self, other: "FileId") -> bool:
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


def made_now(
    models: dict[str, str] | None = None,
    sources: Sequence[str] = (),
    files: Sequence[FileId] = (),
    other_files: Sequence[FileId] = (),
    dish: str | None = None,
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
    )


@dataclass(frozen=True)
class FootageId:
    """A stretch of some files. A written recipe has none."""

    files: tuple[FileId, ...]
    start_s: float
    duration_s: float

    def is_same(self, other: "FootageId") -> bool:
        gap_s = abs(self.start_s - other.start_s) + abs(self.duration_s - other.duration_s)
        is_same_files = len(self.files) == len(other.files) and all(
            map(FileId.is_same, self.files, other.files)
        )
        return is_same_files and gap_s < _ROUNDING_S

    def is_same_cook(self, other: "FootageId") -> bool:
        """Also if a stretch was trimmed, or a short last file was added."""
        # Cameras use a name again and again, so a name alone needs the very same length.
        if not (self.files and other.files and self.files[0].size and other.files[0].size):
            return self.is_same(other)
        end_s = min(self.start_s + self.duration_s, other.start_s + other.duration_s)
        overlap_s = end_s - max(self.start_s, other.start_s)
        longest_s = max(self.duration_s, other.duration_s)
        is_same_start = all(map(FileId.is_same, self.files, other.files))
        return is_same_start and overlap_s >= _LEAST_OVERLAP * longest_s
