"""The disk and time that each step of the paper would take on this machine, from a timed batch.

Usage: python benchmarks/budget.py HD_EPIC_ANNOTATIONS

The networks have the paper's sizes and random weights. Decoding is not included.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import torch

from vnutri.common.progress import Quiet
from vnutri.networks.backbones import new_backbone
from vnutri.networks.device import best_device, mixed_precision
from vnutri.networks.mamba.model import SIZES, Shape, VideoMamba
from vnutri.research.markdown import markdown_table
from vnutri.research.paper.benchmark import adding, build_benchmark
from vnutri.research.paper.config import load_config

PICTURES, FOOTAGE_S = 17_883, 41 * 3600  # The paper's sections 5.1 and 4.1.
STRIP_MB = 0.3  # A clip's 16 frames as one JPEG.
LARGE = {"hidden_size": 1024, "num_hidden_layers": 24, "num_attention_heads": 16}
BACKBONES = {  # With the paper's best epoch, from its Table 2.
    "ResNet-101": ("resnet", {"depths": [3, 4, 23, 3]}, 48),
    "ViT-B/16": ("vit", {}, 4),
    "ViT-L/16": ("vit", LARGE | {"intermediate_size": 4096}, 31),
}


def seconds_each(network: torch.nn.Module, batch: torch.Tensor) -> tuple[float, float]:
    """To run on one item, and to train on one."""
    network, batch = network.to(best_device()), batch.to(best_device())

    def timed(finish: Callable[[torch.Tensor], object]) -> float:
        for _ in range(2):
            started = time.perf_counter()
            with mixed_precision(best_device()):
                total = network(batch).float().sum()
            finish(total)
            total.item()
        return (time.perf_counter() - started) / len(batch)

    with torch.no_grad():
        running_s = timed(float)
    return running_s, timed(torch.Tensor.backward)


def megabytes(network: torch.nn.Module) -> float:
    return 4 * sum(weights.numel() for weights in network.parameters()) / 1e6


def main(annotations: Path) -> None:
    config, rows = load_config(), []
    for name, (family, shape, best_epoch) in BACKBONES.items():
        network = new_backbone(family, shape, 224, 0.0, Quiet())
        running_s, training_s = seconds_each(network, torch.zeros(8, 224, 224, 3))
        epochs = best_epoch + config.backbone.training.patience
        # While it trains, a checkpoint holds the weights twice and Adam's two moments.
        rows += [
            (
                f"Train {name}, {epochs} epochs",
                epochs * PICTURES * training_s,
                5 * megabytes(network),
            ),
            (f"Embed with {name}", FOOTAGE_S * running_s, FOOTAGE_S * network.width * 2 / 1e6),
        ]
    settings = config.selector
    adds = [adding(add) for each in build_benchmark(annotations).instances for add in each.adds]
    most = settings.most_clips_per_event
    clips = (1 + settings.negatives) * sum(
        int(min(max(a.end_s - a.start_s - 1, 1), most)) for a in adds
    )
    network = VideoMamba(Shape(*SIZES["middle"], 16, 224, classes=2))
    running_s, training_s = seconds_each(network, torch.zeros(1, 3, 16, 224, 224))
    rows += [
        (
            f"Train one addition selector on up to {clips:,} clips",
            settings.training.epochs * clips * training_s,
            5 * megabytes(network) + clips * STRIP_MB,
        ),
        (
            "Score the footage with both selectors",
            2 * FOOTAGE_S * running_s,
            2 * FOOTAGE_S * 16 / 1e6,
        ),
    ]
    cells = ([step, f"{seconds / 3600:,.1f}", f"{mb / 1000:.2f}"] for step, seconds, mb in rows)
    print(markdown_table(["Step", "Hours", "Disk, GB"], cells))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
