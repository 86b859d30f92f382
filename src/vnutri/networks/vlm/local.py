"""A vision-language model run on this computer by transformers."""

import contextlib
import re
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vnutri.common.cache import content_key, digest
from vnutri.common.errors import InputError, MissingExtraError, ModelError
from vnutri.common.progress import Progress
from vnutri.networks.hub import download

if TYPE_CHECKING:
    from PIL import Image

# No pickle and no code of the publisher's is fetched, or run.
_FILES = ["*.safetensors", "*.json", "*.jinja", "*.txt", "*.model"]
_MOST_TOKENS = 80


def label_of(name: str) -> str:
    """A folder goes by its own name and its weights."""
    if (folder := Path(name)).is_dir():
        keys = list(map(content_key, sorted(folder.glob("*.safetensors"))))
        return f"{folder.resolve().name} {digest(keys)[:12]}"
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", name):
        raise InputError(
            f"--vlm {name!r} is not a Hugging Face name (PUBLISHER/MODEL), a folder, or a server's "
            "address (http://HOST:PORT)"
        )
    return name


class LocalVlm:
    def __init__(self, name: str, progress: Progress) -> None:
        self.name = name
        folder = Path(name) if Path(name).is_dir() else _fetch(name, progress)
        try:
            self.processor, self.model = _load(folder)
        except ImportError as error:
            raise MissingExtraError(
                f'{name} needs more packages; from the source folder: pip install ".[vlm]" '
                f"({_first_line(error)})"
            ) from error
        except Exception as error:  # transformers has no base class for what a folder may lack.
            raise ModelError(
                f"{name}: not a vision-language model that can be loaded ({_first_line(error)})"
            ) from error

    def ask(self, picture: Image.Image, question: str) -> str:
        content = [{"type": "image"}, {"type": "text", "text": question}]
        try:
            prompt = self.processor.apply_chat_template(
                [{"role": "user", "content": content}], add_generation_prompt=True
            )
            inputs = self.processor(text=prompt, images=[picture], return_tensors="pt")
            inputs = inputs.to(self.model.device, self.model.dtype)
            tokens = self.model.generate(**inputs, max_new_tokens=_MOST_TOKENS, do_sample=False)
        except (ValueError, TypeError, RuntimeError) as error:
            raise ModelError(f"{self.name}: it could not answer ({_first_line(error)})") from error
        answer = tokens[0, inputs["input_ids"].shape[1] :]
        return str(self.processor.decode(answer, skip_special_tokens=True))


def _fetch(name: str, progress: Progress) -> Path:
    from huggingface_hub import snapshot_download

    with contextlib.suppress(OSError):
        folder = Path(snapshot_download(name, allow_patterns=_FILES, local_files_only=True))
        if any(folder.glob("*.safetensors")):
            return folder
    progress.say(f"Downloading {name} from huggingface.co. This happens once.")
    try:
        return download(name, _FILES)
    except Exception as error:  # The hub client lets its HTTP library's own errors through.
        raise ModelError(
            f"{name}: the model could not be downloaded ({type(error).__name__}); check its name, "
            "and the connection to huggingface.co"
        ) from error


@lru_cache(maxsize=1)
def _load(folder: Path) -> tuple[Any, Any]:
    import transformers

    from vnutri.networks.device import best_device, best_dtype

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    model = transformers.AutoModelForImageTextToText.from_pretrained(
        folder, dtype=best_dtype(best_device()), use_safetensors=True, trust_remote_code=False
    )
    if model.config.model_type == "smolvlm":
        # Its own processor adds only video, and needs torchvision for that. Unsplit, a picture
        # takes one pass of the encoder in place of 13.
        processor = transformers.Idefics3Processor.from_pretrained(folder, do_image_splitting=False)
    else:
        processor = transformers.AutoProcessor.from_pretrained(folder, trust_remote_code=False)
    return processor, model.to(best_device())


def _first_line(error: Exception) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__)[:200]
