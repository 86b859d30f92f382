"""The nutrients that vnutri reports, in the order used by every table and vector."""

LABELS = {
    "kcal": "Energy",
    "protein_g": "Protein",
    "fat_g": "Fat",
    "carbs_g": "Carbohydrate",
    "fibre_g": "Fibre",
    "sugar_g": "Sugars",
    "saturated_fat_g": "Saturated fat",
    "sodium_mg": "Sodium",
    "monounsaturated_fat_g": "Monounsaturated fat",
    "polyunsaturated_fat_g": "Polyunsaturated fat",
    "trans_fat_g": "Trans fat",
    "cholesterol_mg": "Cholesterol",
    "alcohol_g": "Alcohol",
    "calcium_mg": "Calcium",
    "iron_mg": "Iron",
    "magnesium_mg": "Magnesium",
    "phosphorus_mg": "Phosphorus",
    "potassium_mg": "Potassium",
    "zinc_mg": "Zinc",
    "copper_mg": "Copper",
    "manganese_mg": "Manganese",
    "selenium_ug": "Selenium",
    "vitamin_a_ug": "Vitamin A",
    "vitamin_c_mg": "Vitamin C",
    "vitamin_d_ug": "Vitamin D",
    "vitamin_e_mg": "Vitamin E",
    "vitamin_k_ug": "Vitamin K",
    "thiamin_mg": "Thiamin",
    "riboflavin_mg": "Riboflavin",
    "niacin_mg": "Niacin",
    "pantothenic_acid_mg": "Pantothenic acid",
    "vitamin_b6_mg": "Vitamin B6",
    "folate_ug": "Folate",
    "vitamin_b12_ug": "Vitamin B12",
    "choline_mg": "Choline",
}
"""Stored foods hold their values in this order, so a new nutrient goes at the end."""
NUTRIENTS = tuple(LABELS)
MAIN_NUTRIENTS = NUTRIENTS[:4]
SHORT_NUTRIENTS = NUTRIENTS[:8]
"""Those that are shown unless all are asked for."""
PLACE = {name: i for i, name in enumerate(NUTRIENTS)}
FAT_CLASSES = ("saturated_fat_g", "monounsaturated_fat_g", "polyunsaturated_fat_g", "trans_fat_g")
KCAL_PER_G = (4.0, 9.0, 4.0)
"""Of protein, fat and carbohydrate."""
KJ_PER_KCAL = 4.184
GRAMS_IN = {"g": 1.0, "mg": 1e-3, "ug": 1e-6}

Values = tuple[float | None, ...]
"""In 100 g, in the order of NUTRIENTS. None is unknown."""


def atwater_kcal(protein_g: float, fat_g: float, carbs_g: float) -> float:
    protein, fat, carbs = KCAL_PER_G
    return protein * protein_g + fat * fat_g + carbs * carbs_g


def unit_of(nutrient: str) -> str:
    """As people write it: kcal, g, mg or µg."""
    return key_unit(nutrient).replace("ug", "µg")


def key_unit(nutrient: str) -> str:
    return nutrient.rpartition("_")[2]


def decimals_of(nutrient: str) -> int:
    """How many are saved. A day's need of some vitamins is about one of their unit."""
    return 2 if nutrient in SHORT_NUTRIENTS else 3


def most_per_100g(nutrient: str) -> float:
    """More is impossible: pure fat, salt, or a food that is nothing but the nutrient."""
    known = {"kcal": 910, "sodium_mg": 40_000}
    return known.get(nutrient) or 100 / GRAMS_IN[key_unit(nutrient)]
