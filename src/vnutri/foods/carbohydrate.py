"""The three things that tables mean by carbohydrate, and the way from USDA's to the others."""

from typing import Literal

from vnutri.foods.nutrients import PLACE, Values

Carbohydrate = Literal["total", "available", "monosaccharide"]
CARBOHYDRATE_WORDS: dict[Carbohydrate, str] = {
    "total": "total, with fibre",
    "available": "available, without fibre",
    "monosaccharide": "available, as monosaccharides, without fibre",
}
# Each link of a chain takes up water as it is split. Sugars are taken to be disaccharides.
_SPLIT_STARCH, _SPLIT_SUGARS = 1.10, 1.05
_CARBS, _FIBRE, _SUGAR = PLACE["carbs_g"], PLACE["fibre_g"], PLACE["sugar_g"]


def from_total(per_100g: Values, wanted: Carbohydrate) -> Values:
    """Fibre that is unknown cannot be taken off, and sugars that are unknown count as starch."""
    values, total_g = list(per_100g), per_100g[_CARBS]
    if wanted == "total" or total_g is None:
        return per_100g
    sugar_g = values[_SUGAR] or 0.0
    # By difference, a table may have less carbohydrate than the sugars that it measured.
    starch_g = max(total_g - (values[_FIBRE] or 0.0) - sugar_g, 0.0)
    if wanted == "monosaccharide":
        starch_g, sugar_g = starch_g * _SPLIT_STARCH, sugar_g * _SPLIT_SUGARS
        values[_SUGAR] = values[_SUGAR] and sugar_g
    values[_CARBS] = starch_g + sugar_g
    return tuple(values)
