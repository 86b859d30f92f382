"""A batch's tables. They replace only files that are as an earlier batch left them."""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from filelock import FileLock

from vnutri.common.errors import InputError
from vnutri.common.files import as_bytes, write_atomically, writing
from vnutri.common.progress import warn

ALWAYS = ("summary.csv", "helpings.csv", "intake.csv", "dictionary.csv", "failures.csv")
WITH_WEIGHED = ("agreement.csv", "bland-altman.png")
# Version 0.1.0 kept no hashes, so its tables are known by how they start and end their first line.
_FIRST_LINES = {
    "summary.csv": (b"participant,dish,title,scope,estimator,", b",corrected_rows,warnings\n"),
    "dictionary.csv": (b"format,column,meaning\n", b""),
    "failures.csv": (b"dish,error\n", b""),
    "agreement.csv": (b"nutrient,n,mae,bias,lower,upper\n", b""),
}


@contextlib.contextmanager
def locked(out: Path) -> Iterator[Tables]:
    """A batch and a review page may both be at work in the folder."""
    with writing(out):
        lock = FileLock(out / ".tables.lock").acquire()
    with lock:
        yield Tables(out)


class Tables:
    def __init__(self, out: Path) -> None:
        self._out, self._path = out, out / ".done" / ".tables"
        try:
            self._hashes: set[str] = set(json.loads(self._path.read_bytes()))
        except OSError, ValueError, TypeError:
            names = [name for name in _FIRST_LINES if self._starts_as_ours(name)]
            names += ["bland-altman.png"] * ("agreement.csv" in names)
            self._hashes = set(filter(None, map(self._hash_of, names)))

    def require_free(self, names: Iterable[str]) -> None:
        for name in filter(self._is_the_users, names):
            raise InputError(
                f"{self._out / name}: was not written by a batch, or has been changed since; "
                "move it, or choose another --out"
            )

    def replace_all(self, contents: Mapping[str, str | bytes]) -> None:
        """Tables of an earlier run that are not among `contents` are out of date, and go."""
        self.require_free(contents)
        for name in (name for name in WITH_WEIGHED if name not in contents):
            if self._is_the_users(name):
                warn(f"{self._out / name}: is left as it is, and is not of this summary.")
            else:
                with writing(self._out / name):
                    (self._out / name).unlink(missing_ok=True)
        self.update(contents)

    def update(self, contents: Mapping[str, str | bytes]) -> list[str]:
        """Returns the names of those that are the user's, and so were left as they are."""
        users = list(filter(self._is_the_users, contents))
        hashes = {name: _hash(as_bytes(contents[name])) for name in contents if name not in users}
        new = {name: made for name, made in hashes.items() if made != self._hash_of(name)}
        if new or not self._path.exists():
            # Both are noted until all is written, so that a killed run leaves nothing unknown.
            self._note(self._hashes | set(new.values()))
            for name in new:
                write_atomically(self._out / name, contents[name])
            if not users:  # Otherwise an edit may yet be taken back.
                self._note(self._hashes & set(map(self._hash_of, ALWAYS + WITH_WEIGHED)))
        return users

    def _note(self, hashes: set[str]) -> None:
        write_atomically(self._path, json.dumps(sorted(hashes)))
        self._hashes = hashes

    def _is_the_users(self, name: str) -> bool:
        return os.path.lexists(self._out / name) and self._hash_of(name) not in self._hashes

    def _hash_of(self, name: str) -> str | None:
        with contextlib.suppress(OSError):
            return _hash((self._out / name).read_bytes())
        return None

    def _starts_as_ours(self, name: str) -> bool:
        start, end = _FIRST_LINES[name]
        with contextlib.suppress(OSError), (self._out / name).open("rb") as file:
            line = file.readline(10_000).removeprefix(b"\xef\xbb\xbf")
            return line.startswith(start) and line.endswith(end)
        return False


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
