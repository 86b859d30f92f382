"""Pretrained models: fetched once from Hugging Face, then read from disk with no network."""

from dataclasses import dataclass
from pathlib import Path

from vnutri.errors import ModelError
from vnutri.progress import Progress, Quiet


@dataclass(frozen=True)
class HubModel:
    name: str
    files: tuple[str, ...]
    size_mb: int
    purpose: str

    def fetch(self, progress: Progress | None = None) -> Path:
        """The folder that holds the files."""
        from huggingface_hub import try_to_load_from_cache

        cached = [try_to_load_from_cache(self.name, file) for file in self.files]
        folders = {Path(path).parent if isinstance(path, str) else None for path in cached}
        if len(folders) == 1 and (folder := folders.pop()):
            return folder

        from huggingface_hub import snapshot_download

        (progress or Quiet()).say(
            f"Downloading {self.name} ({self.size_mb:,} MB, {self.purpose}) from huggingface.co. "
            "This happens once."
        )
        try:
            folder = Path(snapshot_download(self.name, allow_patterns=list(self.files)))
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


SIGLIP = HubModel("google/siglip2-base-patch16-224", ("model.safetensors",), 1500, "sees food")
