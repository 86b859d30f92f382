"""The image model alone, against transformers in float32 on the same device.

Usage: python benchmarks/image_model.py VIDEO

The pictures are 256 frames of the video, already decoded and scaled. Both sides run on the default
device, which VNUTRI_DEVICE changes. The cosine is to transformers in float32 on the processor.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from transformers import SiglipVisionModel

from vnutri.media.cook import Cook
from vnutri.networks.device import best_device
from vnutri.networks.hub import SIGLIP, download
from vnutri.networks.siglip import SIDE_PX, batch_size, embed_images

PICTURES, PLAIN_BATCH = 256, 8


def timed(embed: Callable, pictures: list[np.ndarray], size: int) -> tuple[float, torch.Tensor]:
    """Pictures a second after one batch to warm up, and the embeddings."""
    embed(pictures[:size])
    started = time.perf_counter()
    parts = [embed(pictures[i : i + size]) for i in range(0, len(pictures), size)]
    return len(pictures) / (time.perf_counter() - started), torch.from_numpy(np.concatenate(parts))


@torch.inference_mode()
def main(video: Path) -> None:
    cook = Cook([video])
    pictures = [frame.square(SIDE_PX) for frame in cook.every(cook.duration_s / PICTURES)]
    folder = download(SIGLIP.name, [*SIGLIP.files, "config.json"], SIGLIP.revision)
    model = SiglipVisionModel.from_pretrained(folder, dtype=torch.float32)

    def plain(batch: list[np.ndarray]) -> np.ndarray:
        pixels = torch.from_numpy(np.stack(batch)).to(model.device).permute(0, 3, 1, 2) / 127.5 - 1
        return model(pixels).pooler_output.cpu().numpy()

    plain_rate, reference = timed(plain, pictures, PLAIN_BATCH)
    if best_device().type != "cpu":
        model.to(best_device())
        plain_rate = timed(plain, pictures, PLAIN_BATCH)[0]
    rate, found = timed(embed_images, pictures, batch_size())
    cosine = torch.cosine_similarity(found, reference).min()
    print(f"on {best_device()}: {rate:.1f} pictures a second against {plain_rate:.1f}")
    print(f"{rate / plain_rate:.1f}x, lowest cosine {cosine:.5f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
