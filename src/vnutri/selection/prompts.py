"""The shipped text embeddings that pictures are compared with."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vnutri.common.cache import digest
from vnutri.foods.dishes import dishes
from vnutri.foods.table import Food, default_table
from vnutri.foods.typical import places_of

_DATA_DIR = Path(__file__).parent / "data"
PROMPTS_PATH = _DATA_DIR / "prompts.npz"
_PLAIN_WEIGHT = 5
Vectors = NDArray[np.float32]


@cache
def visible_foods() -> tuple[Food, ...]:
    return tuple(food for food in default_table().foods.values() if food.visible)


@cache
def _said() -> dict[str, Any]:
    return tomllib.loads((_DATA_DIR / "prompts.toml").read_text("utf-8"))


def countable_foods() -> list[Food]:
    """Each has the sets `counted_ID`, with a prompt for each number, and `uncounted_ID`."""
    return [default_table().by_id[food_id] for food_id in _said()["countable"]]


def _counting_texts() -> dict[str, list[list[str]]]:
    said, texts = _said(), {}
    for food in countable_foods():
        one, several = said["countable"][food.id]
        texts[f"counted_{food.id}"] = [
            [form.format(number=number, name=several if i else one) for form in said["counted"]]
            for i, number in enumerate(said["numbers"])
        ]
        texts[f"uncounted_{food.id}"] = [[form.format(food.name)] for form in said["uncounted"]]
    return texts


def prompt_texts() -> dict[str, list[list[str]]]:
    """For each set of embeddings, the texts whose mean each one is."""
    said = _said()
    common = _PLAIN_WEIGHT * said["plain"] + said["food"]
    return {
        "foods": [
            [form.format(food.name) for form in common + said["forms"][food.kind]]
            for food in visible_foods()
        ],
        "dishes": [[form.format(dish.name) for form in said["dish"]] for dish in dishes()],
        **{scene: [[text] for text in texts] for scene, texts in said["scenes"].items()},
        **_counting_texts(),
    }


def prompt_keys() -> dict[str, list[str]]:
    """Stored with the embeddings of the foods and dishes, which are found by them."""
    return {
        "foods_keys": [food.id for food in visible_foods()],
        "dishes_keys": [dish.name for dish in dishes()],
    }


def texts_digest() -> str:
    """Stored with the embeddings, so that a test can tell when they are out of date."""
    return digest(prompt_texts())


@dataclass(frozen=True)
class Prompts:
    digest: str
    sets: dict[str, Vectors]

    def similarity(self, name: str, embeddings: Vectors) -> NDArray[np.float64]:
        """Cosines of (..., 768) image embeddings with each prompt of a set."""
        return np.asarray(embeddings @ self.sets[name].T, dtype=float)


@cache
def prompts() -> Prompts:
    with np.load(PROMPTS_PATH) as arrays:
        sets = {
            name: arrays[name].astype(np.float32)
            for name in arrays
            if name not in ("digest", *prompt_keys())
        }
        for name, keys in prompt_keys().items():
            of = name.removesuffix("_keys")
            sets[of] = sets[of][places_of(keys, arrays[name])]
        return Prompts(str(arrays["digest"]), sets)
