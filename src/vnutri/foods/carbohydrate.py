"""The three things that tables mean by carbohydrate, and the way from one to another."""

from typing import Literal

from vnutri.foods.nutrients import PLACE, Values

Carbohydrate = Literal["total", "available", "monosaccharide"]
CARBOHYDRATE_WORDS: dict[Carbohydrate, str] = {
    "total": "total, with fibre",
    "available": "available, without fibre",
    "monosaccharide": "available, as monosaccharides, without fibre",
}
# Each link of a chain takes up water as it is split. Sugars are taken to be disaccharides.
SPLIT_STARCH, SPLIT_SUGARS = 1.10, 1.05
_CARBS, _FIBRE, _SUGAR = PLACE["carbs_g"], PLACE["fibre_g"], PLACE["sugar_g"]


def converted(per_100g: Values, given: Carbohydrate, wanted: Carbohydrate) -> Values:
    """Fibre that is unknown counts as none, and sugars that are unknown as starch."""
    values, carbs_g = list(per_100g), per_100g[_CARBS]
    if wanted == given or carbs_g is None:
        return per_100g
    fibre_g = values[_FIBRE] or 0.0
    available_g = max(carbs_g - fibre_g * (given == "total"), 0.0)
    # By difference, a table may have less carbohydrate than the sugars that it measured.
    sugar_g = min(values[_SUGAR] or 0.0, available_g)
    split = (wanted == "monosaccharide") - (given == "monosaccharide")
    starch_g = (available_g - sugar_g) * SPLIT_STARCH**split
    sugar_g *= SPLIT_SUGARS**split
    values[_CARBS] = starch_g + sugar_g + fibre_g * (wanted == "total")
    values[_SUGAR] = values[_SUGAR] and sugar_g
    return tuple(values)
