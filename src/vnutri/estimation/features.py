"""What the paper's head is given: a cook's embeddings, and the selectors' scores of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from vnutri.common.cache import Arrays
from vnutri.foods.typical import Floats
from vnutri.media.cook import Cook
from vnutri.media.prefetch import prefetch
from vnutri.networks.backbones import Backbone, backbone_from_facts
from vnutri.networks.device import best_device, mixed_precision
from vnutri.networks.stored import Stored
from vnutri.selection.footage import Footage
from vnutri.selection.keyframes import WindowScores
from vnutri.selection.settings import SCANNING
from vnutri.selection.strategies import NO_WINDOW
from vnutri.selection.trained import open_selector, score_clips

Embeddings = NDArray[np.float16]
FRAMES_PER_S = 1.0
TASKS = ("addition", "final")
_BATCH = 8


@dataclass(frozen=True)
class Features:
    """A cook at one frame a second."""

    times_s: Floats
    embeddings: Embeddings

    def nearest(self, time_s: float) -> int:
        return int(np.abs(self.times_s - time_s).argmin())

    def scored(self, windows: Sequence[Floats]) -> WindowScores:
        """Each frame with the score of the window that it represents (equations 5 and 7), and
        NO_WINDOW if it represents none. `windows` has times and scores for each of TASKS."""
        by_frame = np.full((len(windows), len(self.times_s)), NO_WINDOW)
        # A window's middle may lie just between two frames. It then always takes the earlier one.
        edges_s = (self.times_s[1:] + self.times_s[:-1]) / 2 + 0.1 / FRAMES_PER_S
        for scores, (times_s, own) in zip(by_frame, windows, strict=True):
            np.maximum.at(scores, np.searchsorted(edges_s, times_s), own)
        return WindowScores(self.times_s, *by_frame)


def open_backbone(folder: Path) -> Stored:
    return Stored.open(folder, "backbone", "vnutri train backbone")


def embed_footage(footage: Footage, backbone: Stored) -> Features:
    """Cached by the files' content, the weights and the preprocessing."""

    @torch.inference_mode()
    def work_out(cook: Cook) -> Arrays:
        network, device = _loaded_backbone(backbone.folder, *backbone.key), best_device()
        side_px = network.preprocessing.side_px
        if cook.is_stills:  # Each once: copies of one still would fill the budget of frames.
            stills = cook.every(min(1 / FRAMES_PER_S, cook.duration_s / SCANNING.usual_images))
            frames = prefetch(((still.time_s, still.square(side_px)) for still in stills), _BATCH)
        elif cook.parts:
            frames = prefetch(
                cook.at_rate(FRAMES_PER_S, lambda frame: frame.square(side_px)), _BATCH
            )
        else:
            frames = ((photo.time_s, photo.square(side_px)) for photo in cook.photos())
        times_s, embeddings = [], []
        while batch := list(islice(frames, _BATCH)):
            times_s += [time_s for time_s, _ in batch]
            pixels = torch.from_numpy(np.stack([pixels for _, pixels in batch])).to(device)
            with mixed_precision(device):
                embeddings.append(network.embed(pixels).half().cpu().numpy())
            footage.progress.update("Encoding", times_s[-1] - cook.start_s, cook.duration_s)
        return {"times_s": np.array(times_s), "embeddings": np.concatenate(embeddings)}

    arrays = footage.stage("embeddings", work_out, backbone.key, FRAMES_PER_S)
    return Features(arrays["times_s"], arrays["embeddings"])


@cache
def _loaded_backbone(folder: Path, *_key: str) -> Backbone:
    return open_backbone(folder).load(backbone_from_facts).to(best_device())


def select(footage: Footage, selectors: dict[str, Path] | None) -> list[Floats]:
    """For each of TASKS, the windows' times and scores: from a trained selector, or zero-shot."""
    if selectors is None:
        scores = footage.window_scores
        return [np.stack([scores.times_s, s]) for s in (scores.addition, footage.final_weights)]
    return [_scored(footage, selectors[task]) for task in TASKS]


def _scored(footage: Footage, folder: Path) -> Floats:
    selector = open_selector(folder)
    return footage.stage(
        "windows",
        lambda cook: {"scores": score_clips(cook, selector, footage.progress)},
        selector.key,
    )["scores"]
