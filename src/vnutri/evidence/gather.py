"""Asking every source of evidence about a cook."""

from collections.abc import Collection
from dataclasses import dataclass

from vnutri.errors import InputError
from vnutri.evidence.captions import caption_text
from vnutri.evidence.observation import Observation
from vnutri.evidence.scale import weighed_ingredients
from vnutri.evidence.sight import name_dish, see_ingredients
from vnutri.evidence.stages import scale_readings_of, screens_of, speech_of
from vnutri.evidence.talk import NAMED_DISH_CHANCE, understand
from vnutri.foods.table import FoodTable
from vnutri.foods.typical import Floats, typical
from vnutri.footage import Footage

AMOUNT_SOURCES = ("speech", "caption", "scale")


@dataclass(frozen=True)
class Gathered:
    observations: tuple[Observation, ...]
    dish_chances: dict[str, float]
    ruled_out: tuple[str, ...]
    servings: float | None
    warnings: tuple[str, ...]


def gather(
    footage: Footage, final_weights: Floats, table: FoodTable, sources: Collection[str]
) -> Gathered:
    """Sight always, and those of AMOUNT_SOURCES that are in `sources`."""
    if unknown := sorted(set(sources) - set(AMOUNT_SOURCES)):
        raise InputError(f"{unknown[0]!r} is not a source; choose from {', '.join(AMOUNT_SOURCES)}")
    speech = understand(speech_of(footage) if "speech" in sources else [], "speech", table)
    screens = screens_of(footage) if "caption" in sources else []
    captions = understand(caption_text(screens, table), "caption", table)
    named = [*speech.observations, *captions.observations]

    dish_chances = name_dish(footage.scan, final_weights)
    if dish := speech.dish or captions.dish:
        dish_chances = {
            name: round(p * (1 - NAMED_DISH_CHANCE), 4) for name, p in dish_chances.items()
        }
        dish_chances[dish] = round(dish_chances.get(dish, 0) + NAMED_DISH_CHANCE, 4)
    seen = see_ingredients(footage.scan, dish_chances, table, named)

    chances = typical().dish_chances({o.food: o.confidence for o in (*seen, *named)}, dish_chances)
    readings = scale_readings_of(footage) if "scale" in sources else []
    weighed, warnings = weighed_ingredients(readings, footage.scan, chances, named, table)
    if weighed and footage.scan.plate is not None:
        seen = [
            o for o in seen if o.food.family == weighed[0].food.family
        ]  # It is all that is there.
    return Gathered(
        (*seen, *named, *weighed),
        dish_chances,
        (*speech.ruled_out, *captions.ruled_out),
        captions.servings or speech.servings,
        tuple(warnings),
    )
