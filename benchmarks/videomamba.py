"""VideoMamba-Middle on one 16x224x224 clip: the product against a plain loop over tokens.

Usage: python benchmarks/videomamba.py

Both run on the default device, which VNUTRI_DEVICE changes.
"""

import resource
import time

import torch

from vnutri.networks.device import best_device, mixed_precision
from vnutri.networks.mamba.model import SIZES, Shape, VideoMamba
from vnutri.networks.mamba.scan import plain_scan


def timed(model: VideoMamba, clip: torch.Tensor, repeats: int) -> tuple[float, torch.Tensor]:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        features = model.features(clip).cpu()  # The copy waits for a GPU to finish.
        times.append(time.perf_counter() - started)
    return min(times), features


@torch.inference_mode()
def main() -> None:
    torch.manual_seed(0)
    device = best_device()
    model = VideoMamba(Shape(*SIZES["middle"])).eval().to(device)
    clip = torch.randn(1, 3, 16, 224, 224, device=device)
    with mixed_precision(device):
        runs = {"fused, default precision": timed(model, clip, 3)}
    runs["fused, float32"] = timed(model, clip, 2)
    peak_gb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    for block in model.layers:
        block.mixer.scan = plain_scan
    plain_s, reference = timed(model, clip, 1)
    print(f"plain loop, float32, on {device}: {plain_s:.1f} s")
    for name, (seconds, features) in runs.items():
        cosine = torch.cosine_similarity(features, reference).item()
        print(f"{name}: {seconds:.3f} s, {plain_s / seconds:.1f}x, cosine to plain {cosine:.5f}")
    print(f"peak memory before the plain loop: {peak_gb:.2f} GB")


if __name__ == "__main__":
    main()
