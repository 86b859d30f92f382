"""Rebuild src/vnutri/networks/data/display_reader.safetensors.

Usage: python scripts/build_display_reader.py NUTRITION5K_DIR

Both networks learn from rendered displays alone. Nutrition5k's training photos serve as clutter.
It takes about 40 minutes on one core, and 6 GB of memory.
"""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from safetensors.numpy import save
from torch import Tensor, nn
from torch.nn import functional

from vnutri.common.files import write_atomically
from vnutri.example.displays.camera import photographed, placement
from vnutri.example.displays.clutter import draw_clutter
from vnutri.example.displays.painting import Rgb, pick
from vnutri.example.displays.panels import Panel, draw_panel
from vnutri.networks import display_nets as nets
from vnutri.networks.device import mixed_precision
from vnutri.research.paper.nutrition5k import read_plates
from vnutri.sources.scale.display import Digits

PANELS, CLUTTER = 40_000, 9000
FINDER_STEPS, READER_STEPS, BATCH = 18_000, 28_000, 32
PATCH_PX, ACROSS, DOWN = 96, 4, 2
PATCH = (PATCH_PX, PATCH_PX)
# How each unit is printed, and the share of the displays that show it.
PRINTED = {
    "": (0.33, [""]),
    "g": (0.39, ["g"]),
    "kg": (0.05, ["kg", "kg", "Kg"]),
    "oz": (0.06, ["oz", "oz", "OZ", "fl.oz"]),
    "lb": (0.04, ["lb", "lb:oz"]),
    "ml": (0.05, ["ml", "ml", "mL"]),
    "other": (0.08, ["°C", "°C", "°F", "°", "min", "W", "%", "kWh", "S", "PM", "V", "kcal"]),
}


@dataclass(frozen=True)
class Sample:
    panel: Panel
    text: str = ""
    unit: str = ""


@dataclass(frozen=True)
class Samples:
    displays: list[Sample]
    clutter: list[Panel]


def random_display(style: int) -> Sample:
    random = np.random.default_rng([1, style])
    count = random.choice(np.arange(1, 8), p=[0.1, 0.19, 0.34, 0.22, 0.1, 0.03, 0.02])
    digits = random.choice(list("0123456789"), count)
    digits[random.random(count) < 0.07] = "1"  # The easiest digit to miss, and to imagine.
    digits[random.random(count) < (0.25 if count == 1 else 0.04)] = "0"
    text, kind = "".join(digits), random.random()
    if kind < 0.1 and count in (3, 4):
        text = f"{text[:-2]}:{text[-2:]}"
    elif kind < 0.48 and count > 1:
        place = min(count - 1, pick(random, (1, 1, 1, 2, 2, 3)))
        text = f"{text[:-place]}.{text[-place:]}"
    if random.random() < 0.06 and count < 5:
        text = f"-{text}"
    shares = [share for share, _ in PRINTED.values()]
    unit = "" if ":" in text else str(random.choice(list(PRINTED), p=shares))
    return Sample(draw_panel(text, pick(random, PRINTED[unit][1]), style), text, unit)


def draw_samples(root: Path) -> Samples:
    paths = [plate.overhead for plate in read_plates(root, "train") if plate.overhead][:500]
    photos = [cv2.resize(cv2.imread(str(path)), (384, 288))[..., ::-1] for path in paths]
    random = np.random.default_rng(0)
    return Samples(
        [random_display(style) for style in range(PANELS)],
        [draw_clutter(pick(random, photos), random) for _ in range(CLUTTER)],
    )


def placed(
    panel: Panel, row: Digits, size: tuple[int, int], random: Generator, onto: Rgb | None = None
) -> tuple[Rgb, np.ndarray]:
    """The picture, and the homography from the panel to it."""
    where, pixels = placement(panel, row, random), panel.pixels
    if row.height < 16:  # Against aliasing.
        pixels = cv2.GaussianBlur(pixels, (3, 3), 9 / row.height)
    border = cv2.BORDER_REPLICATE if onto is None else cv2.BORDER_TRANSPARENT
    return cv2.warpPerspective(pixels, where, size, onto, borderMode=border), where


def with_reflection(pixels: Rgb, panel: Panel, samples: Samples, random: Generator) -> Rgb:
    if random.random() < 0.65:
        return pixels
    share, (height, width) = random.uniform(0, min(0.18, 0.5 * panel.contrast)), pixels.shape[:2]
    reflected = pick(random, samples.clutter).pixels[-height:, 60 : 60 + width]
    return cv2.addWeighted(pixels, 1 - share, reflected, share, 0)


def any_view(random: Generator) -> Digits:
    """A row as the finder meets it: in a picture, or straightened for its second look."""
    if random.random() < 0.25:
        size, stretch, slant, angle = random.normal(0, (0.12, 0.12, 0.1, 0.08))
        angle += math.pi * (random.random() < 0.15)
    else:
        size, stretch, slant = (
            random.uniform(-0.45, 0.47),
            *random.normal((0.15, 0.03), (0.36, 0.3)),
        )
        angle = random.normal(0, 0.25) if random.random() < 0.6 else random.uniform(-3.2, 3.2)
    stretch = math.exp(min(max(stretch, -0.6), 1))
    height = nets.FOUND_HEIGHT_PX * math.exp(size) / math.sqrt(stretch)
    return Digits(
        PATCH_PX / 2, PATCH_PX / 2, height, 0, angle, 1, stretch, min(max(slant, -0.75), 0.75)
    )


def finder_example(samples: Samples, random: Generator) -> tuple[Rgb, list[float]]:
    """A picture; whether a row is there, what the finder should say, and a place to excuse."""
    kind, row, panel = random.random(), any_view(random), pick(random, samples.displays).panel
    is_there, is_clutter = kind < 0.64, kind > 0.72
    width = panel.width_px / panel.pitch_px * nets.PITCH * row.stretch * row.height
    extent = np.abs([math.cos(row.angle), math.sin(row.angle)]) * width + row.height
    x, y = (PATCH_PX + random.uniform(-1, 1, 2) * (PATCH_PX - extent).clip(8)) / 2
    row = replace(row, x=x, y=y)
    if not is_there and not is_clutter:  # Digits of another size are for another level.
        row = replace(row, height=nets.FOUND_HEIGHT_PX * (2.4 + 6 * random.random() ** 2))
    pixels, second = None, (-1000.0, -1000.0)
    if is_clutter or random.random() < 0.6:
        behind = any_view(random)
        behind = replace(behind, height=behind.height * random.uniform(1, 1.6))
        pixels, _ = placed(pick(random, samples.clutter), behind, PATCH, random)
    if not is_clutter:
        pixels, where = placed(panel, row, PATCH, random, pixels)
        if panel.second_row:
            second = cv2.perspectiveTransform(np.array([[panel.second_row]]), where)[0, 0]
    sizes = np.array([row.height, max(width, row.height / 3)]) / nets.FOUND_HEIGHT_PX
    shape = [*np.log([*sizes, row.stretch]), row.slant]
    turn = [math.cos(2 * row.angle), math.sin(2 * row.angle)]
    pixels = with_reflection(pixels, panel, samples, random)
    pixels = photographed(pixels, min(row.height, 20) * 0.8, panel.contrast, random)
    if random.random() < 0.1:  # A picture that is cropped to the digits, as the product pads it.
        reach = extent / 2 + random.uniform(0, 8, (2, 2))
        low, high = np.clip([(x, y) - reach[0], (x, y) + reach[1]], 0, PATCH_PX).astype(int)
        margins = (low[1], PATCH_PX - high[1]), (low[0], PATCH_PX - high[0]), (0, 0)
        pixels = np.pad(pixels[low[1] : high[1], low[0] : high[0]], margins, mode="edge")
    return pixels, [is_there, row.x, row.y, *shape, *turn, *second]


def finder_loss(finder: nn.Module, samples: Samples, random: Generator) -> Tensor:
    pictures, targets = zip(*(finder_example(samples, random) for _ in range(BATCH)), strict=True)
    # As mosaics: in a small picture the finder would learn where it is from the edges.
    tiles = np.reshape(pictures, (-1, DOWN, ACROSS, *PATCH, 3)).swapaxes(2, 3)
    out = finder(nets.as_input(tiles.reshape(len(tiles), DOWN * PATCH_PX, -1, 3)))
    out = out.unflatten(3, (ACROSS, -1)).unflatten(2, (DOWN, -1))
    out = out.permute(0, 2, 4, 1, 3, 5).flatten(0, 2)
    truth = torch.tensor(targets, dtype=torch.float32)[..., None, None]
    truth = truth.repeat(1, 1, *out.shape[-2:])
    for x in (1, 9):
        truth[:, x] = truth[:, x] / nets.STRIDE_PX - torch.arange(out.shape[-1])
        truth[:, x + 1] = truth[:, x + 1] / nets.STRIDE_PX - torch.arange(out.shape[-2])[:, None]
    # The middle of a long row is hard to tell, so its heat is drawn out along it.
    apart = torch.complex(truth[:, 1], truth[:, 2]) / torch.complex(truth[:, 7], truth[:, 8]).sqrt()
    length = (truth[:, 4].exp() / 2.7).clamp(min=1)
    near = truth[:, 0] * torch.exp(-((apart.real / length) ** 2 + apart.imag**2) / 1.5)
    counts = (truth[:, 9:].square().sum(1) > 3) | (near > 0.2)
    heat = functional.binary_cross_entropy_with_logits(
        out[:, 0], (1.3 * near).clamp(max=1), counts.float(), reduction="sum"
    )
    errors = functional.smooth_l1_loss(out[:, 1:], truth[:, 1:9], beta=0.05, reduction="none")
    weights = torch.tensor([0.7, 0.7, 2, 1, 1.5, 1.5, 1, 1])[:, None, None]
    return (heat + 1.5 * ((weights * errors).sum(1) * near).sum()) / BATCH


def reader_example(samples: Samples, random: Generator) -> tuple[Rgb, Sample]:
    """A row as the product cuts it out. One that must not be read has no text."""
    kind, sample = random.random(), pick(random, samples.displays)
    if kind < 0.09:
        sample = Sample(pick(random, samples.clutter))
    size, stretch, slant, angle, x, y = random.normal(0, (0.11, 0.13, 0.09, 0.03, 6, 1.3))
    height = nets.ROW_DIGIT_H * math.exp(np.clip(size, -0.3, 0.25))
    natural_px = sample.panel.width_px / sample.panel.pitch_px * nets.PITCH * height
    stretch = min(math.exp(stretch), (nets.ROW_W - 24) / max(natural_px, 1))
    slack_px = (nets.ROW_W - 8 - stretch * natural_px) / 2
    centre = nets.ROW_W / 2 + np.clip(x, -slack_px, slack_px), nets.ROW_H / 2 + y
    row = Digits(*centre, height, 0, angle, 1, stretch, slant)
    if 0.09 < kind < 0.15:
        row = replace(row, angle=angle + math.pi)
    elif 0.15 < kind < 0.17:  # A piece of a digit, or a digit on its side, may look like a digit.
        wrong = replace(row, height=height * random.uniform(1.8, 2.4), y=pick(random, (0, 48)))
        row = pick(random, (wrong, replace(row, angle=angle + pick(random, (-1.57, 1.57)))))
    pixels, _ = placed(sample.panel, row, (nets.ROW_W, nets.ROW_H), random)
    if 0.17 < kind < 0.185:  # The rim of a bowl hides the tops, which makes a 7 a 1.
        pixels[: int(row.y - height * random.uniform(0, 0.25))] = random.integers(256, size=3)
    pixels = with_reflection(pixels, sample.panel, samples, random)
    pixels = photographed(pixels, height, sample.panel.contrast, random)
    return pixels, sample if kind > 0.185 else Sample(sample.panel)


def reader_loss(reader: nn.Module, samples: Samples, random: Generator) -> Tensor:
    pictures, shown = zip(*(reader_example(samples, random) for _ in range(BATCH)), strict=True)
    symbols, units, is_a_row = reader(nets.as_input(pictures))
    flat = torch.tensor([nets.SYMBOLS.index(symbol) for one in shown for symbol in one.text])
    lengths = torch.tensor([len(one.text) for one in shown])
    steps = torch.full_like(lengths, len(symbols))
    text = functional.ctc_loss(symbols, flat, steps, lengths, reduction="none")
    unit = -units[range(BATCH), [nets.UNITS.index(one.unit) for one in shown]]
    is_read = (lengths > 0).float()
    whole = functional.binary_cross_entropy_with_logits(is_a_row, is_read)
    return (is_read * (text + unit)).mean() + whole


def train(
    network: nn.Module,
    loss_of: Callable[[nn.Module, Samples, Generator], Tensor],
    samples: Samples,
    steps: int,
) -> nn.Module:
    """Muon for the hidden layers: it needs far fewer steps than AdamW does."""
    random = np.random.default_rng(2)
    hidden = [p for p in network.parameters() if p.ndim > 1 and len(p) >= 16]
    matrices = [p.detach().flatten(1) for p in hidden]  # Views, since Muon takes only matrices.
    rest = [p for p in network.parameters() if all(p is not other for other in hidden)]
    optimisers = [
        torch.optim.Muon(matrices, 4e-3, 0.05, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, 4e-3, weight_decay=0, fused=True),
    ]
    running = 0.0
    for step in range(1, steps + 1):
        with mixed_precision(torch.device("cpu")):
            loss = loss_of(network, samples, random)
        network.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 10)
        for matrix, parameter in zip(matrices, hidden, strict=True):
            matrix.grad = parameter.grad.flatten(1)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = 4e-3 * min(step / 60, 1, 2 * (1 - step / steps))
            optimiser.step()
        running += loss.item() / 200
        if step % 200 == 0:
            print(f"{type(network).__name__} step {step}: loss {running:.3f}", flush=True)
            running = 0.0
    return network


def main(root: Path) -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    samples, both = draw_samples(root), nets.DisplayNets()
    nn.init.constant_(both.finder.out.bias[:1], -4)  # Most cells hold no row.
    train(both.finder, finder_loss, samples, FINDER_STEPS)
    train(both.reader, reader_loss, samples, READER_STEPS)
    weights = {key: t.half() if t.ndim > 1 else t for key, t in both.state_dict().items()}
    arrays = {key: t.contiguous().numpy() for key, t in weights.items()}
    write_atomically(nets.DISPLAY_WEIGHTS_PATH, save(arrays))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
