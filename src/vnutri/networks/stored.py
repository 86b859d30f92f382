"""A trained network on disk: a folder with weights.safetensors and a versioned model.json."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from vnutri.common.cache import content_key
from vnutri.common.errors import ModelError
from vnutri.common.files import read_text, write_atomically

MODEL_FORMAT = 1


def save_network(folder: Path, kind: str, network: nn.Module, facts: dict[str, Any]) -> None:
    """The description goes last, so a folder that has one is complete."""
    weights = {name: t.detach().cpu().contiguous() for name, t in network.state_dict().items()}
    (folder / "model.json").unlink(missing_ok=True)
    write_atomically(folder / "weights.safetensors", save(weights))
    description = {"format": MODEL_FORMAT, "kind": kind, **facts}
    write_atomically(folder / "model.json", json.dumps(description, indent=2))


@dataclass(frozen=True)
class Stored:
    folder: Path
    facts: dict[str, Any]

    @classmethod
    def open(cls, folder: Path, kind: str, how_to_make: str) -> Stored:
        path = folder / "model.json"
        if not path.is_file() or not (folder / "weights.safetensors").is_file():
            raise ModelError(
                f"{folder}: expected a trained {kind} here; make it with `{how_to_make}`"
            )
        try:
            facts = json.loads(read_text(path))
            found_format, found_kind = facts["format"], facts["kind"]
        except (ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{path}: not the description of a vnutri model") from error
        if found_format != MODEL_FORMAT:
            raise ModelError(f"{path}: format {found_format} needs a newer vnutri")
        if found_kind != kind:
            raise ModelError(
                f"{folder}: holds a {found_kind}, not a whole {kind}; see `{how_to_make}`"
            )
        return cls(folder, facts)

    @property
    def key(self) -> list[str]:
        """Changes when the weights or the preprocessing do."""
        return [content_key(self.folder / name) for name in ("weights.safetensors", "model.json")]

    def load[M: nn.Module](self, build: Callable[[dict[str, Any]], M]) -> M:
        try:
            network = build(self.facts)
            network.load_state_dict(load_file(self.folder / "weights.safetensors"))
        except (SafetensorError, RuntimeError, KeyError, TypeError, ValueError) as error:
            raise ModelError(
                f"{self.folder}: the weights are damaged or do not fit model.json"
            ) from error
        return network.eval()
