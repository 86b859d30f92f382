"""The text tower of SigLIP 2. Its embeddings of the prompts ship, so an estimate never loads it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoTokenizer, SiglipTextModel

from vnutri.networks.device import best_device, best_dtype
from vnutri.networks.hub import SIGLIP

_TOKENS = 64  # The model pools its last position, so every text is padded to its training length.
_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")


@cache
def _load() -> tuple[Any, Any]:
    folder = replace(SIGLIP, files=(*SIGLIP.files, *_FILES)).fetch()
    model = SiglipTextModel.from_pretrained(folder, dtype=best_dtype(best_device()))
    return AutoTokenizer.from_pretrained(folder), model


@torch.inference_mode()
def embed_texts(texts: Sequence[str]) -> NDArray[np.float32]:
    """Unit vectors, (texts, 768)."""
    tokenizer, model = _load()
    lower = [text.lower() for text in texts]
    ids = tokenizer(lower, padding="max_length", max_length=_TOKENS, return_tensors="pt").input_ids
    model = model.to(best_device())
    pooled = torch.cat([model(batch.to(best_device())).pooler_output for batch in ids.split(32)])
    return torch.nn.functional.normalize(pooled.float(), dim=-1).cpu().numpy()
