"""The image tower of SigLIP 2, with pooling that can be drawn towards one part of the picture.

It is written out here for that pooling, and so that a run reads only the image weights and does
not pay for importing transformers. A test holds it to the reference implementation.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from vnutri.networks.device import best_device, best_dtype
from vnutri.networks.hub import SIGLIP

SIDE_PX, PATCH_PX, WIDTH, HEADS, DEPTH = 224, 16, 768, 12, 12
GRID = SIDE_PX // PATCH_PX
Focus = tuple[float, float, float]
"""The centre (x, y) and standard deviation of a Gaussian window, as shares of the picture."""


class _Mlp(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fc1, self.fc2 = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)

    def forward(self, tokens: Tensor) -> Tensor:
        out: Tensor = self.fc2(functional.gelu(self.fc1(tokens), approximate="tanh"))
        return out


def _split_heads(tokens: Tensor) -> Tensor:
    return tokens.view(*tokens.shape[:2], HEADS, -1).transpose(1, 2)


class _Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layer_norm1, self.layer_norm2 = nn.LayerNorm(WIDTH, 1e-6), nn.LayerNorm(WIDTH, 1e-6)
        self.self_attn = nn.ModuleDict(
            {f"{name}_proj": nn.Linear(WIDTH, WIDTH) for name in ("q", "k", "v", "out")}
        )
        self.mlp = _Mlp()

    def forward(self, tokens: Tensor) -> Tensor:
        normed = self.layer_norm1(tokens)
        q, k, v = (_split_heads(self.self_attn[f"{name}_proj"](normed)) for name in "qkv")
        mixed = functional.scaled_dot_product_attention(q, k, v).transpose(1, 2).flatten(2)
        tokens = tokens + self.self_attn["out_proj"](mixed)
        out: Tensor = tokens + self.mlp(self.layer_norm2(tokens))
        return out


class _Pool(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.probe = nn.Parameter(torch.empty(1, 1, WIDTH))
        self.attention = nn.MultiheadAttention(WIDTH, HEADS, batch_first=True)
        self.layernorm = nn.LayerNorm(WIDTH, 1e-6)
        self.mlp = _Mlp()

    def forward(self, tokens: Tensor, bias: Tensor) -> Tensor:
        """One embedding for each row of `bias` (windows, patches), added to the attention."""
        # Calling the attention module itself would copy its weights for every token.
        inputs = self.probe.expand(len(tokens), len(bias), -1).contiguous(), tokens, tokens
        weights, biases = (
            self.attention.in_proj_weight.chunk(3),
            self.attention.in_proj_bias.chunk(3),
        )
        q, k, v = map(_split_heads, map(functional.linear, inputs, weights, biases))
        mixed = functional.scaled_dot_product_attention(q, k, v, bias).transpose(1, 2).flatten(2)
        pooled = self.attention.out_proj(mixed)
        out: Tensor = pooled + self.mlp(self.layernorm(pooled))
        return out


class ImageTower(nn.Module):
    """Parameter names follow the published checkpoint."""

    def __init__(self) -> None:
        super().__init__()
        self.patches = nn.Conv2d(3, WIDTH, PATCH_PX, PATCH_PX)
        self.positions = nn.Parameter(torch.empty(GRID * GRID, WIDTH))
        self.layers = nn.Sequential(*(_Block() for _ in range(DEPTH)))
        self.post_layernorm = nn.LayerNorm(WIDTH, 1e-6)
        self.head = _Pool()

    def tokens(self, pixels: Tensor) -> Tensor:
        """(images, 3, 224, 224) in [-1, 1] to (images, patches, 768)."""
        tokens = self.patches(pixels).flatten(2).transpose(1, 2).contiguous() + self.positions
        out: Tensor = self.post_layernorm(self.layers(tokens))
        return out

    def forward(self, pixels: Tensor, focuses: Sequence[Focus | None] = (None,)) -> Tensor:
        """To (images, focuses, 768). A focus of None is the whole picture."""
        tokens = self.tokens(pixels)
        out: Tensor = self.head(tokens, torch.stack([_bias(f) for f in focuses]).to(tokens))
        return out


def _bias(focus: Focus | None) -> Tensor:
    if focus is None:
        return torch.zeros(GRID * GRID)
    x, y, spread = focus
    axis = torch.linspace(0, 1, GRID)
    return -((axis[:, None] - y) ** 2 + (axis - x) ** 2).flatten() / (2 * spread**2)


_RENAMED = {
    "vision_model.": "",
    "embeddings.patch_embedding": "patches",
    "embeddings.position_embedding.weight": "positions",
    "encoder.": "",
}


def load_image_tower(device: torch.device, dtype: torch.dtype) -> ImageTower:
    path = SIGLIP.fetch() / "model.safetensors"
    with safe_open(path, "pt") as checkpoint:
        keys = [key for key in checkpoint.keys() if key.startswith("vision_model.")]  # noqa: SIM118
        weights = {}
        for key in keys:
            name = key
            for old, new in _RENAMED.items():
                name = name.replace(old, new)
            weights[name] = checkpoint.get_tensor(key).to(device, dtype, copy=True)
    with torch.device("meta"):
        tower = ImageTower()
    tower.load_state_dict(weights, assign=True)
    return tower.eval()


@cache
def _shared_tower() -> ImageTower:
    return load_image_tower(best_device(), best_dtype(best_device()))


@torch.inference_mode()
def embed_images(
    images: Sequence[NDArray[np.uint8]], focuses: Sequence[Focus | None] = (None,)
) -> NDArray[np.float32]:
    """RGB arrays of 224x224 to unit vectors, (images, focuses, 768). Loads the model once."""
    return _unit_vectors(_shared_tower()(_as_pixels(images), focuses))


@torch.inference_mode()
def embed_plate(image: NDArray[np.uint8]) -> NDArray[np.float32]:
    """The mean of the patch tokens, over four mirror images. Unlike attention pooling, a mean
    grows with the area that a food covers, which is what tells amounts apart."""
    mirrored = [image, image[::-1], image[:, ::-1], image[::-1, ::-1]]
    tokens = _shared_tower().tokens(_as_pixels(mirrored))
    return np.asarray(_unit_vectors(tokens.float().mean(dim=1)).mean(axis=0))


def batch_size() -> int:
    return 4 if best_device().type == "cpu" else 64


def _as_pixels(images: Sequence[NDArray[np.uint8]]) -> Tensor:
    like = _shared_tower().positions
    pixels = torch.from_numpy(np.stack(images)).to(like.device).permute(0, 3, 1, 2)
    return (pixels / 127.5 - 1).to(like.dtype)


def _unit_vectors(embeddings: Tensor) -> NDArray[np.float32]:
    return functional.normalize(embeddings.float(), dim=-1).cpu().numpy()
