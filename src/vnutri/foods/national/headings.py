"""What the columns of a published table hold, from INFOODS tags or English or French names."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from vnutri.foods.carbohydrate import Carbohydrate
from vnutri.foods.nutrients import GRAMS_IN, KJ_PER_KCAL, NUTRIENTS, key_unit

_SALT_PER_SODIUM = 2.5
_ACIDS = "(fatty acids?|fats?|fa|fas)"
# Each pattern must match a whole heading, less its unit. Of two columns, the one that matches an
# earlier pattern is read, and the other fills its gaps. They are parted by semicolons.
_NAMES = {
    "kcal": "enerc|enerc ?(kcal|kj)|energ(y|ie)( value| reglement ue .*)?|kcals?|calories|kj;"
    "energie n x .*",
    "protein_g": "prot(cnt)?|procnt|proteins?|proteines( n x facteur de jones)?;"
    "proteine?s? n x .*|crude protein",
    "fat_g": "fat|lipide?s?( fat)?;fatce|crude fat|fat or fatce",
    "carbs_g": "choavl(df|m)?( or choavl(df)?)?|glucides|carbs?|(available )?carbohydrates?"
    "( available)?( (by|as|in) .*)?;chocdf|cho",
    "fibre_g": "fibtg( or fibc)?|(aoac |dietary )?fib(re|er)s?( dietary| alimentaires| aoac)?",
    "sugar_g": "sugars?|sucres",
    "saturated_fat_g": f"fasat|sfa|ag satures|(saturate[ds]|satd)( {_ACIDS})?|{_ACIDS} saturated",
    "sodium_mg": "na|sodium;salt|sel( chlorure de sodium)?",
    "monounsaturated_fat_g": f"fams|mufa|ag monoinsatures|mono( ?unsaturate[ds])?( {_ACIDS})?"
    f"|{_ACIDS} mono ?unsaturated",
    "polyunsaturated_fat_g": f"fapu|pufa|ag polyinsatures|poly( ?unsaturate[ds])?( {_ACIDS})?"
    f"|{_ACIDS} poly ?unsaturated",
    "trans_fat_g": f"fatrn|trans( {_ACIDS})?|{_ACIDS} trans",
    "cholesterol_mg": "chol[ec]?|cholesterol",
    "alcohol_g": "alc|alco(h)?ol( ethanol)?|ethanol",
    "calcium_mg": "ca|calcium",
    "iron_mg": "fe|iron|fer",
    "magnesium_mg": "mg|magnesium",
    "phosphorus_mg": "p|phosphor(us|e)",
    "potassium_mg": "k|potassium",
    "zinc_mg": "zn|zinc",
    "copper_mg": "cu|copper|cuivre",
    "manganese_mg": "mn|manganese",
    "selenium_ug": "se|selenium",
    "vitamin_a_ug": "vita rae|vit a( retinol activity equivalents?| rae)?|activite vitaminique a.*",
    "vitamin_c_mg": "vit ?c|ascorbic acid",
    "vitamin_d_ug": "vit ?d( d2 d3)?",
    "vitamin_e_mg": "tocpha|alpha tocopherol( vit e)?;vit ?e( alpha tocopherol.*| or tocpha)?",
    "vitamin_k_ug": "vit ?k1?( phylloquinone)?|phylloquinones?( k1)?",
    "thiamin_mg": "thia(mine?)?( (vit )?b1)?|vit b1( (ou )?thiamine?)?",
    "riboflavin_mg": "ribf|riboflavine?( (vit )?b2)?|vit b2( (ou )?riboflavine?)?",
    "niacin_mg": "nia|niacine?( (vit )?b3| preformed)?|vit b3( .*niacine?)?",
    "pantothenic_acid_mg": "pantac|pantothen(ic acid|ate)( b5)?|vit b5( .*)?",
    "vitamin_b6_mg": "vitb6[ac]?|(vit )?b ?6|pyridoxine",
    "folate_ug": "fol(sum)?|folates?( b9)?|vit b9( ou folates totaux)?",
    "vitamin_b12_ug": "vit ?b ?12|b12|cobalamin",
    "choline_mg": "choln|choline",
}
_UNIT = re.compile(r"(?<![a-z0-9])(kcal|kj|mg|mcg|ug|g|iu)(?![a-z0-9])")
_BASIS = re.compile(r"(per )?\b100 ?(g|ml)\b( (fd|food|ep|edible portion)\b)?")
_OTHER_BASIS = re.compile(r"100 ?g (fa|fatty|protein|n)\b|\bper (serving|portion|g)\b|%")
_CODE = re.compile(r"((food|alim|item|ndb) ?)?(code|id|no|number|key)")
_FOOD_NAMES = (
    r"(food )?(name|description)( in)? (english|eng?)|english( food)? name|alim nom eng",
    r"(food ?)?name( of( the)? food)?|foods?( item)?|alim nom fr|nom|aliment",
    r"((main )?food |long )?desc(ription)?",
)
_DEFINITIONS: tuple[tuple[str, Carbohydrate], ...] = (
    ("choavlm|monosacchar", "monosaccharide"),
    ("choavl|available|glucides", "available"),
    ("chocdf|by difference|total", "total"),
)


class Column(NamedTuple):
    rank: int
    place: int
    nutrient: str
    factor: float
    """To the nutrient's own unit."""
    has_unit: bool


def plain(heading: str) -> str:
    text = unicodedata.normalize("NFKD", heading.lower()).replace("μ", "u")
    text = re.sub(r"[\u0300-\u036f]", "", text)
    return re.sub(r"\bvitamine?\b", "vit", " ".join(re.findall(r"[a-z0-9%]+", text)))


def column_of(place: int, headings: Sequence[str]) -> Column | None:
    """`headings` are the cells above one another: a name, a tag and a unit, or some of them."""
    if any(_OTHER_BASIS.search(plain(heading)) for heading in headings):
        return None
    texts = [_BASIS.sub("", plain(heading)).strip() for heading in headings]
    # By itself, "mg" is a unit, and "MG" or "Mg" is magnesium.
    texts = [
        re.sub(r"^mg\b", "magnesium", text) if re.match(r"\W*M[gG]\b", heading) else text
        for text, heading in zip(texts, headings, strict=True)
    ]
    unit = next((unit for text in texts for unit in _UNIT.findall(text)), None)
    names = [" ".join(re.sub(r"\btotal\b", "", _UNIT.sub("", text)).split()) for text in texts]
    if unit in ("kcal", "kj") and not any(names):
        names = [unit]
    for name in filter(None, names):
        for nutrient in NUTRIENTS:
            for rank, pattern in enumerate(_NAMES[nutrient].split(";")):
                if re.fullmatch(pattern, name) and (factor := _factor(nutrient, name, unit)):
                    return Column(2 * rank + (unit == "kj"), place, nutrient, factor, bool(unit))
    return None


def _factor(nutrient: str, name: str, unit: str | None) -> float | None:
    if nutrient == "kcal":
        return {None: 1.0, "kcal": 1.0, "kj": 1 / KJ_PER_KCAL}.get(unit)
    is_salt = name.startswith(("salt", "sel ")) or name == "sel"
    grams = GRAMS_IN.get(
        {None: "g" if is_salt else key_unit(nutrient), "mcg": "ug"}.get(unit, unit or "")
    )
    return grams and grams / GRAMS_IN[key_unit(nutrient)] / (_SALT_PER_SODIUM if is_salt else 1)


def code_and_name(headings: Sequence[Sequence[str]]) -> tuple[int | None, int | None]:
    """The places of those two columns."""

    def first(pattern: str | re.Pattern[str]) -> int | None:
        found = (any(re.fullmatch(pattern, plain(h)) for h in own) for own in headings)
        return next((place for place, is_found in enumerate(found) if is_found), None)

    return first(_CODE), next((p for p in map(first, _FOOD_NAMES) if p is not None), None)


def carbohydrate_of(headings: Sequence[str]) -> Carbohydrate | None:
    text = plain(" ".join(headings))
    return next((kind for pattern, kind in _DEFINITIONS if re.search(pattern, text)), None)
