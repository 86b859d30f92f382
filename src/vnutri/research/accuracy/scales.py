"""Photos of real displays, and rendered weighings pasted onto real footage."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from vnutri.example.displays import scale_picture
from vnutri.media.cook import Cook
from vnutri.media.paths import media_in
from vnutri.media.writing import write_video
from vnutri.research.accuracy.scoring import Bench, Result, odd, result
from vnutri.sources.scale.assigning import scale_readings_of
from vnutri.sources.scale.display import read_displays
from vnutri.sources.scale.watching import find_scale, grams
from vnutri.sources.scale.weighing import weighings

_TUNING_DEVICES = ("ikea_unlit", "mettler_me802e")
_OTHER_SCALES = "devices not used for tuning"
_TARGETS = {"exact reading": "85%", "wrong rather than abstained": "under 3%"}
_SCALE_KINDS = ("scale", "balance")
_SEQUENCES, _PER_S = 16, 4


def _from_the_side(picture: Image.Image, lean: float, height: float) -> Image.Image:
    size = int(picture.width + abs(lean) * picture.height), int(height * picture.height)
    affine = 1, lean / height, min(0, -lean * picture.height), 0, 1 / height, 0
    return picture.transform(size, Image.Transform.AFFINE, affine, Image.Resampling.BICUBIC)


_ALTERATIONS: tuple[Callable[[Image.Image], Image.Image], ...] = (
    lambda picture: _from_the_side(picture, 0, 0.55),
    lambda picture: _from_the_side(picture, 0.4, 0.85),
    lambda picture: _from_the_side(picture, -0.4, 0.85),
    ImageOps.invert,
    # Red and blue of nearly one grey level.
    lambda picture: ImageOps.colorize(picture.convert("L"), "#e61e1e", "#146ed2"),
)


def measure_displays(bench: Bench) -> Iterator[Result]:
    """Fuel pumps and meters stand in for scales of kinds that the reader has not met."""
    groups: dict[str, list[dict[str, bool]]] = defaultdict(list)
    altered = []
    for number, row in enumerate(bench.each("Displays", bench.table("displays/readings.csv"))):
        picture = next(Cook([bench.data / "displays" / row["file"]]).photos()).picture()
        scores, found = _scores(picture, row), find_scale(picture)
        if not row["kind"].endswith(_SCALE_KINDS):
            groups[row["kind"]].append(scores | {"taken for a scale": found is not None})
            continue
        is_right = bool(found and row["reading"] and grams(found) == float(row["reading"]))
        name = "the tuning devices" if row["device"] in _TUNING_DEVICES else _OTHER_SCALES
        weighed = {"right grams": is_right, "wrong grams": found is not None and not is_right}
        groups[name].append(scores | weighed)
        if row["may_abstain"] == "no":
            altered.append(_scores(_ALTERATIONS[number % len(_ALTERATIONS)](picture), row))
    for name, rows in (groups | {"scales slanted or recoloured": altered}).items():
        for measure in rows[0] if rows else ():
            yield result(
                f"{measure}, {name}",
                [scores[measure] for scores in rows],
                is_share=True,
                target=_TARGETS.get(measure, "") * (name == _OTHER_SCALES),
                held_out=odd(len(rows)) if "taken for a scale" in rows[0] else None,
            )


def _scores(picture: Image.Image, label: dict[str, str]) -> dict[str, bool]:
    readings = read_displays(np.asarray(picture))
    text = readings[0].text if readings else None
    return {
        "exact reading": text == label["reading"]
        or (text is None and label["may_abstain"] == "yes"),
        "wrong rather than abstained": text not in (None, label["reading"]),
    }


def weighing_sequence(random: np.random.Generator) -> tuple[list[int], list[int]]:
    """What a scale shows at each frame, and the amounts: a bowl, perhaps tared, then two foods."""
    amounts = random.integers(15, 500, 2).tolist()
    level = int(random.integers(150, 900)) * int(random.random() < 0.7)
    shown = [0] * 2 * _PER_S + [level] * 2 * _PER_S
    for amount in amounts:
        if level and random.random() < 0.6:
            level, shown = 0, shown + [0] * 2 * _PER_S
        shown += (level + amount * np.sort(random.random(2 * _PER_S))).astype(int).tolist()
        level += amount
        shown += [level] * int(2.5 * _PER_S)
    return shown, amounts


def write_weighing(
    path: Path, background: Path, shown: list[int], random: np.random.Generator
) -> None:
    """The display drifts and turns a little, as it does before a head camera."""
    frames = [
        picture
        for _, picture in Cook([background]).at_rate(_PER_S, lambda frame: frame.picture(480))
    ]
    style, angle, size = (
        int(random.integers(10**6)),
        random.normal(0, 25),
        random.uniform(0.35, 0.6),
    )
    place = random.uniform((100, 230), (260, 330))

    def pictures() -> Iterator[Image.Image]:
        for number, (shown_g, behind) in enumerate(zip(shown, cycle(frames))):
            display = scale_picture(str(shown_g), "g", style).convert("RGBA")
            display = display.rotate(
                angle + 4 * np.sin(number / 7), Image.Resampling.BICUBIC, expand=True
            )
            display = display.resize((int(display.width * size), int(display.height * size)))
            picture = behind.copy()
            picture.paste(
                display,
                tuple((place + 12 * np.sin(number / np.array([5, 9]))).astype(int)),
                display,
            )
            yield picture

    write_video(path, pictures(), _PER_S, g="8")


def measure_weighing(bench: Bench) -> Iterator[Result]:
    random, exact, extra = np.random.default_rng(1), [], []
    clips = media_in(bench.data / "kitchen-clips")
    with tempfile.TemporaryDirectory() as folder:
        for clip in bench.each(
            "Weighings", clips[:: max(1, len(clips) // _SEQUENCES)][:_SEQUENCES]
        ):
            path, (shown, amounts) = Path(folder) / clip.name, weighing_sequence(random)
            write_weighing(path, clip, shown, random)
            found = [
                weighing.grams
                for weighing in weighings(scale_readings_of(bench.footage(path)))
                if not weighing.may_be_a_bowl
            ]
            exact += [amount in found for amount in amounts]
            extra.append(any(amount not in amounts for amount in found))
    yield result("synthetic: amounts exact", exact, is_share=True, target="90%")
    yield result("synthetic: sequences with a false amount", extra, is_share=True)
