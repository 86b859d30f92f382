"""Pretrained models: fetched once from Hugging Face, then read from disk with no network."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from safetensors import SafetensorError, safe_open

from vnutri.common.errors import ModelError
from vnutri.common.progress import Progress, Quiet

_LONGEST_WAIT_S = 24 * 3600
# Commits, so that a publisher's new upload cannot change a result.
REVISIONS = {
    "google/siglip2-base-patch16-224": "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
    "google/owlvit-base-patch32": "cbc355fb364588351c5d51c7f74465e8e7ec6f72",
    "google/vit-base-patch16-224": "3f49326eb077187dfe1c2a2bb15fbd74e6ab91e3",
    "microsoft/resnet-50": "34c2154c194f829b11125337b98c8f5f9965ff19",
}


@dataclass(frozen=True)
class HubModel:
    name: str
    files: tuple[str, ...]
    size_mb: int
    purpose: str

    @property
    def revision(self) -> str:
        """A model that a user names is taken as it now stands."""
        return REVISIONS.get(self.name, "main")

    def fetch(self, progress: Progress | None = None) -> Path:
        """The folder that holds the files."""
        from huggingface_hub import try_to_load_from_cache

        cached = [try_to_load_from_cache(self.name, f, revision=self.revision) for f in self.files]
        folders = {Path(path).parent if isinstance(path, str) else None for path in cached}
        folder = (len(folders) == 1 and folders.pop()) or self._download(progress or Quiet())
        for file in self.files:
            _require_whole(folder / file)
        return folder

    def _download(self, progress: Progress) -> Path:
        progress.say(
            f"Downloading {self.name} ({self.size_mb:,} MB, {self.purpose}) from huggingface.co. "
            "This happens once."
        )
        try:
            folder = download(self.name, self.files, self.revision)
        except Exception as error:  # The hub client lets its HTTP library's own errors through.
            raise self._not_fetched(type(error).__name__) from error
        if not all((folder / file).is_file() for file in self.files):
            raise self._not_fetched("files are missing")
        return folder

    def _not_fetched(self, cause: str) -> ModelError:
        return ModelError(
            f"{self.name}: the model could not be downloaded ({cause}); "
            "the first run needs a connection to huggingface.co"
        )


def download(name: str, patterns: Sequence[str], revision: str | None = None) -> Path:
    from huggingface_hub import constants, snapshot_download

    # HF_HUB_ETAG_TIMEOUT may be set to years for a slow mirror, and over 24 days overflows a poll.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT_S)
    return Path(snapshot_download(name, revision=revision, allow_patterns=list(patterns)))


def _require_whole(path: Path) -> None:
    """Opening a safetensors file checks its length against its header, and reads no weights."""
    with reading_weights(path.resolve(), "delete it, and it is downloaded again"):
        if path.suffix == ".safetensors":
            safe_open(path, "numpy")
        elif path.suffix == ".json":
            json.loads(path.read_bytes())


@contextmanager
def reading_weights(path: Path, remedy: str) -> Iterator[None]:
    try:
        yield
    except (SafetensorError, OSError, RuntimeError, ValueError) as error:
        raise ModelError(f"{path}: damaged or cut short; {remedy}") from error


SIGLIP = HubModel("google/siglip2-base-patch16-224", ("model.safetensors",), 1500, "sees food")
