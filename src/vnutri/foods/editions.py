"""Which table a result was made with, and who is to be credited for it."""

from dataclasses import dataclass

from vnutri.foods.carbohydrate import Carbohydrate


@dataclass(frozen=True)
class Edition:
    name: str
    """As `--table` takes it or, for a user's own, the name of its file."""
    title: str
    """What stands before the code in a row's `food_source`."""
    carbohydrate: Carbohydrate
    credit: str
    key: str = ""
    """Of a user's own table: a digest of its rows and of its mapping."""


USDA = Edition(
    "usda",
    "USDA",
    "total",
    "U.S. Department of Agriculture, Agricultural Research Service: National Nutrient Database "
    "for Standard Reference, release 28, and FNDDS 2021-2023. Public domain.",
)
COFID = Edition(
    "cofid",
    "CoFID",
    "monosaccharide",
    "Public Health England: McCance and Widdowson's Composition of Foods Integrated Dataset. "
    "Contains public sector information licensed under the Open Government Licence v3.0.",
)
CIQUAL = Edition(
    "ciqual",
    "Ciqual 2025",
    "available",
    "Anses: Ciqual French food composition table, 2025 (version of 3 November 2025). "
    "Licence Ouverte (Etalab).",
)
SHIPPED = {edition.name: edition for edition in (USDA, COFID, CIQUAL)}
RETENTION_CREDIT = (
    "U.S. Department of Agriculture, Agricultural Research Service: Table of Nutrient Retention "
    "Factors, release 6 (2007). Public domain."
)
