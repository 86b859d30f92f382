"""The nutrients that vnutri reports, in the order used by every table and vector."""

MAIN_NUTRIENTS = ("kcal", "protein_g", "fat_g", "carbs_g")
SHORT_NUTRIENTS = (*MAIN_NUTRIENTS, "fibre_g", "sugar_g", "saturated_fat_g", "sodium_mg")
"""Those that are shown unless all are asked for."""
NUTRIENTS = SHORT_NUTRIENTS
LABELS = dict(
    zip(
        NUTRIENTS,
        ("Energy", "Protein", "Fat", "Carbohydrate", "Fibre", "Sugars", "Saturated fat", "Sodium"),
        strict=True,
    )
)
KCAL_PER_G = (4.0, 9.0, 4.0)
"""Of protein, fat and carbohydrate."""
KJ_PER_KCAL = 4.184


def unit_of(nutrient: str) -> str:
    return nutrient.rpartition("_")[2]
