"""The image tower of SigLIP 2, with pooling that can be drawn towards parts of the picture.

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

    def forward(self, tokens: Tensor, bias: Tensor | None = None) -> Tensor:
        """One embedding for each row of `bias` (images, windows, patches), which is added to the
        attention. Without it, one of the whole picture."""
        # Calling the attention module itself would copy its weights for every token.
        probes = self.probe.expand(len(tokens), 1 if bias is None else bias.shape[1], -1)
        q, k, v = (
            _split_heads(self._project(inputs, i))
            for i, inputs in enumerate((probes.contiguous(), tokens, tokens))
        )
        mixed = functional.scaled_dot_product_attention(
            q, k, v, None if bias is None else bias[:, None]
        )
        return self._finish(mixed.transpose(1, 2).flatten(2))

    def each_patch(self, tokens: Tensor) -> Tensor:
        """The embedding that each patch would give if it had all of the attention."""
        return self._finish(self._project(tokens, 2))

    def _project(self, inputs: Tensor, which: int) -> Tensor:
        weights, biases = self.attention.in_proj_weight, self.attention.in_proj_bias
        return functional.linear(inputs, weights.chunk(3)[which], biases.chunk(3)[which])

    def _finish(self, mixed: Tensor) -> Tensor:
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

    def forward(self, pixels: Tensor) -> Tensor:
        out: Tensor = self.head(self.tokens(pixels))[:, 0]
        return out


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


class Encoded:
    """RGB arrays of 224x224, run through the tower once, to be pooled in any number of ways. All
    embeddings are unit vectors."""

    @torch.inference_mode()
    def __init__(self, images: Sequence[NDArray[np.uint8]]) -> None:
        self._tokens = _shared_tower().tokens(_as_pixels(images))

    @torch.inference_mode()
    def pooled(self, weights: NDArray[np.float64]) -> NDArray[np.float32]:
        """(images, windows, GRID, GRID) of positive weights to (images, windows, 768)."""
        bias = torch.from_numpy(np.log(weights)).flatten(2).to(self._tokens)
        return _unit_vectors(_shared_tower().head(self._tokens, bias))

    @torch.inference_mode()
    def patch_similarity(self, texts: NDArray[np.float32]) -> NDArray[np.float32]:
        """(images, GRID, GRID, texts): the cosine of each patch alone with each text."""
        patches = functional.normalize(
            _shared_tower().head.each_patch(self._tokens).float(), dim=-1
        )
        cosines = patches @ torch.from_numpy(texts).to(patches).T
        return np.asarray(cosines.unflatten(1, (GRID, GRID)).cpu())


@torch.inference_mode()
def embed_images(images: Sequence[NDArray[np.uint8]]) -> NDArray[np.float32]:
    """RGB arrays of 224x224 to unit vectors, (images, 768). Loads the model once."""
    return _unit_vectors(_shared_tower()(_as_pixels(images)))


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
