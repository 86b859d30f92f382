"""A generated toy in the layouts of HD-EPIC and Nutrition5k, to run the study end to end.

Ingredients are coloured discs whose area is their mass. Rice and chicken stay on the plate; oil
and sugar show only while they are added. Results on it say nothing about real cooking.
"""

import io
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from vnutri.common.errors import InputError
from vnutri.common.files import write_atomically
from vnutri.foods.nutrients import atwater_kcal
from vnutri.media.writing import write_video

_SIDE_PX, _PER_S, _ADD_S, _FINAL_S = 64, 4, 3, 4
# Colour, most grams, and protein, fat and carbohydrate per gram.
_FOODS = {
    "rice": ((90, 200, 90), 150, (0.07, 0.01, 0.8)),
    "chicken": ((220, 60, 60), 250, (0.22, 0.03, 0.0)),
    "oil": ((240, 220, 40), 120, (0.0, 1.0, 0.0)),
    "sugar": ((70, 110, 240), 200, (0.0, 0.0, 1.0)),
}
_ON_THE_PLATE = ("rice", "chicken")
_PLACES = ((20, 20), (44, 20), (20, 44), (44, 44))
Grams = dict[str, float]


def make_miniature(folder: Path, dishes: int, seed: int = 0) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder}: already holds files; name a new folder")
    random = np.random.default_rng(seed)
    _hd_epic(folder / "hd-epic", dishes, random)
    _nutrition5k(folder / "nutrition5k", 8 * dishes, random)


def _amounts(random: np.random.Generator, least: float) -> Grams:
    return {name: round(most * random.uniform(least, 1)) for name, (_, most, _) in _FOODS.items()}


def _nutrients(grams: Grams) -> dict[str, float]:
    protein, fat, carbs = sum(np.array(_FOODS[name][2]) * g for name, g in grams.items()).tolist()  # type: ignore[union-attr]
    return {
        "calories": atwater_kcal(protein, fat, carbs),
        "protein": protein,
        "fat": fat,
        "carbs": carbs,
    }


def _picture(scene: str, grams: Grams, random: np.random.Generator) -> Image.Image:
    picture = Image.new("RGB", (_SIDE_PX, _SIDE_PX), tuple(random.integers(105, 120, 3).tolist()))
    draw = ImageDraw.Draw(picture)
    if scene == "plate":
        draw.ellipse((1, 1, 62, 62), fill=(225, 225, 225))
    if scene == "add":
        draw.rectangle((0, 56, 63, 63), fill=(20, 20, 20))
        draw.rectangle((0, 0, 63, 5), fill=(225, 170, 140))
    for (name, mass_g), place in zip(grams.items(), random.permutation(_PLACES), strict=False):
        colour, most, _ = _FOODS[name]
        draw.circle(
            (place + random.uniform(-1, 1, 2)).tolist(), 11 * (mass_g / most) ** 0.5, colour
        )
    return picture


def _idle(seconds: int, random: np.random.Generator) -> list[Image.Image]:
    """The counter, with food standing about that is not used."""
    pictures = []
    for _ in range(seconds):
        about = {name: g for name, g in _amounts(random, 0.1).items() if random.random() < 0.3}
        pictures += [_picture("counter", about, random)] * _PER_S
    return pictures


def _hd_epic(root: Path, dishes: int, random: np.random.Generator) -> None:
    videos: dict[str, list[Image.Image]] = defaultdict(list)
    activities: dict[str, list[str]] = defaultdict(list)
    recipes: dict[str, Any] = {}

    def film(video: str, pictures: list[Image.Image]) -> dict[str, Any]:
        start_s = len(videos[video]) / _PER_S
        videos[video] += pictures
        return {"video": video, "start": start_s, "end": len(videos[video]) / _PER_S}

    for number in range(dishes):
        kitchen, recipe = f"P{number // 4 % 3 + 1:02}", f"R{number + 1:02}"
        # Of every four dishes, the first two share a video and the last runs over two.
        first = f"{kitchen}-{number - (number % 4 == 1):04}"
        last = f"{first}b" if number % 4 == 3 else first
        film(first, _idle(2, random))
        starts_s = {video: len(videos[video]) / _PER_S for video in (first, last)}
        grams, ingredients = _amounts(random, 0.1), {}
        for i, name in enumerate(grams):
            video, own = first if i < 2 else last, {name: grams[name]}
            film(video, _idle(int(random.integers(4, 9)), random))
            add = film(video, [_picture("add", own, random) for _ in range(_ADD_S * _PER_S)])
            facts = {
                "name": name,
                "amount": grams[name],
                "amount_unit": "g",
                "weigh": [],
                "add": [add],
            }
            ingredients[f"{kitchen}_{recipe}_I{i + 1:02}"] = facts | _nutrients(own)
        film(last, _idle(5, random))
        served = {name: grams[name] for name in _ON_THE_PLATE}
        step = film(last, [_picture("plate", served, random)] * (_FINAL_S * _PER_S))
        for video, start_s in starts_s.items():
            activities[kitchen].append(
                f"{video},{recipe},Cook,{start_s},{len(videos[video]) / _PER_S}"
            )
        capture = {
            "videos": list(starts_s),
            "ingredients": ingredients,
            "step_times": {"serve": [step]},
        }
        recipes[f"{kitchen}_{recipe}"] = {
            "participant": kitchen,
            "name": f"Toy {recipe}",
            "captures": [capture],
        }

    write_atomically(root / "high-level" / "complete_recipes.json", json.dumps(recipes, indent=1))
    for kitchen, rows in activities.items():
        header = "video_id,recipe_id,high_level_activity_label,start_time,end_time"
        path = root / "high-level" / "activities" / f"{kitchen}_recipe_timestamps.csv"
        write_atomically(path, "\n".join([header, *rows]))
    for video, pictures in videos.items():
        write_video(root / "Videos" / video[:3] / f"{video}.mp4", pictures, _PER_S, g="8")


def _nutrition5k(root: Path, plates: int, random: np.random.Generator) -> None:
    rows = []
    for number in range(plates):
        dish = f"dish_{1_500_000_000 + 1000 * number}"
        grams = {name: g * (random.random() < 0.6) for name, g in _amounts(random, 0.1).items()}
        shown, values = {name: g for name, g in grams.items() if g}, _nutrients(grams)
        out = io.BytesIO()
        _picture(("plate", "counter", "add")[number % 3], shown, random).save(out, "PNG")
        write_atomically(root / "imagery" / "realsense_overhead" / dish / "rgb.png", out.getvalue())
        if number % 20 == 0:
            side = root / "imagery" / "side_angles" / dish / "camera_A.h264"
            write_video(side, [_picture("plate", shown, random) for _ in range(5)], _PER_S)
        row = (
            dish,
            values["calories"],
            sum(grams.values()),
            values["fat"],
            values["carbs"],
            values["protein"],
        )
        rows.append(",".join(map(str, row)))
    write_atomically(root / "metadata" / "dish_metadata_cafe1.csv", "\n".join(rows))
    ids = [row.partition(",")[0] for row in rows]
    for split, own in (("train", ids[plates // 8 :]), ("test", ids[: plates // 8])):
        write_atomically(root / "dish_ids" / "splits" / f"rgb_{split}_ids.txt", "\n".join(own))
