"""Finding faces, with the open-vocabulary detector OWL-ViT, and blurring them."""

import threading
from functools import cache
from typing import Any

import numpy as np
import torch
from PIL import Image

from vnutri.networks.device import best_device, best_dtype
from vnutri.networks.hub import HubModel

OWL_VIT = HubModel(
    "google/owlvit-base-patch32",
    ("model.safetensors", "config.json", "vocab.json", "merges.txt", "tokenizer_config.json"),
    615,
    "finds faces to blur",
)
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in pixels."""
_QUERIES = [f"a photo of a human {part}" for part in ("face", "head", "hand", "arm")]
# Its scores run low, and in a kitchen a hand scores as a face does. "Head" finds faces that are
# small or turned away; a large one must score more. "Face" finds those that are partly hidden.
_LEAST_HEAD_SCORE, _HEAD_SCORE_PER_SIZE = 0.015, 0.09
_LEAST_FACE_SCORE, _FACE_OVER_HAND = 0.04, 4.0
# It was trained on the larger side. The smaller takes a third of the time, for a small picture.
_SIDES_PX = (448, 768)
_MARGIN_SHARE = 0.12
_CELLS = 3  # A face is averaged down to this many across, which no sharpening can undo.
_LOCK = threading.Lock()


@cache
def _detector() -> tuple[Any, torch.Tensor]:
    folder, device = OWL_VIT.fetch(), best_device()
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    model = transformers.OwlViTForObjectDetection.from_pretrained(folder, dtype=best_dtype(device))
    tokens = transformers.CLIPTokenizer.from_pretrained(folder)(
        _QUERIES, padding=True, return_tensors="pt"
    )
    text = model.owlvit.text_projection(model.owlvit.text_model(**tokens).pooler_output)
    del model.owlvit.text_model
    return model.to(device), text[None].to(device)


@torch.inference_mode()
def find_faces(picture: Image.Image) -> list[Box]:
    """One face may have several boxes."""
    with _LOCK:
        model, queries = _detector()
        from transformers.utils.constants import OPENAI_CLIP_MEAN, OPENAI_CLIP_STD

        side_px = _SIDES_PX[max(picture.size) > _SIDES_PX[0]]
        pixels = np.asarray(picture.resize((side_px, side_px), Image.Resampling.BICUBIC)) / 255
        batch = torch.from_numpy((pixels - OPENAI_CLIP_MEAN) / OPENAI_CLIP_STD)[None].to(queries)
        grid, _ = model.image_embedder(batch.permute(0, 3, 1, 2), interpolate_pos_encoding=True)
        logits, _ = model.class_predictor(grid.flatten(1, 2), queries)
        boxes = model.box_predictor(grid.flatten(1, 2), grid, interpolate_pos_encoding=True)
    face, head, *limbs = logits[0].float().sigmoid().cpu().numpy().T
    found, limb = boxes[0].float().cpu().numpy(), np.maximum(*limbs)
    size = np.sqrt(found[:, 2] * found[:, 3])
    is_head = (head > _LEAST_HEAD_SCORE + _HEAD_SCORE_PER_SIZE * size) & (
        np.maximum(face, head) > limb
    )
    found = found[is_head | (face > np.maximum(_LEAST_FACE_SCORE, _FACE_OVER_HAND * limb))]
    return [
        (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
        for x, y, width, height in (found * (picture.size * 2)).tolist()
    ]


def blur_faces(picture: Image.Image) -> Image.Image:
    blurred = picture.copy()
    for left, top, right, bottom in find_faces(picture):
        margin = max(2.0, _MARGIN_SHARE * max(right - left, bottom - top))
        x, y = max(0, round(left - margin)), max(0, round(top - margin))
        face = blurred.crop(
            (
                x,
                y,
                min(picture.width, round(right + margin)),
                min(picture.height, round(bottom + margin)),
            )
        )
        cells = face.resize((_CELLS, _CELLS), Image.Resampling.BOX)
        blurred.paste(cells.resize(face.size, Image.Resampling.BICUBIC), (x, y))
    return blurred
