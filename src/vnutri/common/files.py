"""Reading users' text files, writing files safely, and the cache folder."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from vnutri.common.errors import InputError, VNutriError

StrPath = str | os.PathLike[str]
MAX_TEXT_BYTES = 20_000_000


def cache_dir() -> Path:
    return Path(os.environ.get("VNUTRI_CACHE") or user_cache_path("vnutri"))


def require_file(path: Path, error: type[VNutriError] = InputError) -> None:
    """Refuse anything but a regular, readable, non-empty local file."""
    if not os.path.exists(path):
        raise error(f"{path}: no such file")
    if not path.is_file():
        raise error(f"{path}: not a regular file")
    if not os.access(path, os.R_OK):
        raise error(f"{path}: no permission to read it")
    if path.stat().st_size == 0:
        raise error(f"{path}: the file is empty")


def file_stamp(path: Path) -> tuple[int, int, int]:
    """Changes when the file is written to or replaced."""
    require_file(path)
    stat = path.stat()
    return stat.st_ino, stat.st_size, stat.st_mtime_ns


def read_text(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> str:
    require_file(path)
    if path.stat().st_size > max_bytes:
        raise InputError(f"{path}: larger than the limit of {max_bytes / 1e6:g} MB")
    with naming(path):
        return decode_text(path.read_bytes())


def decode_text(content: bytes) -> str:
    from charset_normalizer import from_bytes

    text = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None:
        raise InputError("not a text file; save it as UTF-8 text")
    return str(text)


@contextmanager
def naming(file: StrPath) -> Iterator[None]:
    """Goes round the reading of a file's content, so that an error names the file."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{file}: {error}") from error


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Goes round any change to a file or folder, to explain a read-only or full disk."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror})") from error


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, so that a crash leaves the old file or the new one."""
    draft = path.parent / f".{uuid.uuid4().hex}.tmp"
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(as_bytes(content))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def as_bytes(content: str | bytes) -> bytes:
    return content.encode(errors="backslashreplace") if isinstance(content, str) else content


def remove_drafts(folder: Path) -> None:
    """Those that `write_atomically` left in a folder when its process was killed."""
    for draft in folder.glob(f".{'[0-9a-f]' * 32}.tmp"):
        draft.unlink(missing_ok=True)
