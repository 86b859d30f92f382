"""What networks have worked out from a file, kept by the file's content.

It holds embeddings, transcripts and text read from the picture, but no pictures or sound.
"""

import contextlib
import hashlib
import io
import json
import shutil
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from vnutri.errors import InputError
from vnutri.files import cache_dir, write_atomically

Arrays = Mapping[str, NDArray[Any]]
_STORE = "results"


def content_key(path: Path) -> str:
    """A hash of the whole file. It is worked out again only if the file has been touched."""
    stat = path.stat()
    identity = [stat.st_dev, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]

    def work_out() -> Arrays:
        with path.open("rb") as file:
            return {"key": np.array(hashlib.file_digest(file, xxhash.xxh3_128).hexdigest())}

    is_large = stat.st_size > 50_000_000
    return str(cached(["content", identity], work_out, enabled=is_large)["key"])


def cached(key: object, work_out: Callable[[], Arrays], *, enabled: bool = True) -> Arrays:
    """The arrays stored under `key`, which is any JSON value, worked out if there are none."""
    if not enabled:
        return work_out()
    path = cache_dir() / _STORE / f"{hashlib.sha256(json.dumps(key).encode()).hexdigest()}.npz"
    unusable = (OSError, ValueError, EOFError, zipfile.BadZipFile)
    with contextlib.suppress(*unusable), np.load(path) as stored:
        return dict(stored)
    arrays = work_out()
    out = io.BytesIO()
    np.savez(out, allow_pickle=False, **arrays)
    # A cache that cannot be written costs time, but must not cost the result.
    with contextlib.suppress(InputError, OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(path, out.getvalue())
    return arrays


def cache_size() -> tuple[int, int]:
    """The number of entries, and their bytes."""
    sizes = [path.stat().st_size for path in (cache_dir() / _STORE).glob("*.npz")]
    return len(sizes), sum(sizes)


def clear_cache() -> None:
    if (cache_dir() / _STORE).exists():
        shutil.rmtree(cache_dir() / _STORE)
