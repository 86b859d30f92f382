"""Finding quantities and their units in tidy text: "1 1/2 cups", "2-3", "a knob"."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from vnutri.language.numbers import NUMBER, value_of
from vnutri.language.words import language, wording

AMERICAN = "us"


@dataclass(frozen=True)
class Unit:
    """data/units.toml says what each field means."""

    name: str
    spread: float
    g: float | None = None
    ml: float | None = None
    portion: bool = False
    container: bool = False
    length: bool = False
    cut: bool = False
    share: float = 1.0
    regional_ml: Mapping[str, float] = field(default_factory=dict, compare=False)

    @property
    def is_standard(self) -> bool:
        """A mass or volume that does not depend on the food or the hand."""
        return not (self.portion or self.length) and self.spread <= 0.15

    @property
    def is_loose(self) -> bool:
        """A volume that is judged by eye, such as a pinch. A caption gives it without a number."""
        return bool(self.ml) and self.spread >= 0.5

    def is_one_of(self, written: str, after: str) -> bool:
        """Without a number: "pinch salt" and "slice of ham", but not "steak sauce"."""
        leads_on = re.match(" of " if self.cut else r" (?!\d)\w", after)
        return bool(leads_on) and not re.search("[^s]s$", written)


@dataclass(frozen=True)
class Measure:
    count: float
    """The middle of a range."""
    unit: Unit | None
    start: int
    end: int
    size: str = ""
    """`mini`, `small`, `large`, `huge` or nothing."""
    spread: float = 0.0
    """The doubt that the wording adds, as a standard deviation of the logarithm."""
    counted: bool = True
    """False where no number was given: "can of beans", "a pinch"."""

    @property
    def is_standard(self) -> bool:
        return bool(self.unit and self.unit.is_standard)

    @property
    def is_mass(self) -> bool:
        return bool(self.unit and self.unit.is_standard and self.unit.g)

    def is_like(self, weights_g: Iterable[float]) -> bool:
        """Whether it is a mass within a few percent of one of these."""
        grams = self.count * (self.unit.g or 0) if self.unit and self.is_mass else 0
        return any(math.isclose(grams, weight_g, rel_tol=0.03) for weight_g in weights_g)

    @property
    def is_container(self) -> bool:
        return bool(self.unit and self.unit.container)


_LOOSE_NUMBERS = {"couple": 2.0, "pair": 2.0, "few": 3.0, "several": 4.0}


@cache
def units() -> dict[str, Unit]:
    """Every unit, under each of its names."""
    table = {}
    for name, fields in wording("units").items():
        unit = Unit(name, **{key: value for key, value in fields.items() if key != "names"})
        table.update(dict.fromkeys([name, *fields.get("names", [])], unit))
    return table


def _by_phrase(table: str) -> dict[str, str]:
    lists = language()[table].items()
    return {phrase.strip(): key for key, phrases in lists for phrase in phrases.split(",")}


def _any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


@cache
def _sizes() -> dict[str, str]:
    return {word: "" if size == "usual" else size for word, size in _by_phrase("size").items()}


@cache
def _regions() -> dict[str, str]:
    return _by_phrase("region")


@cache
def _pattern() -> re.Pattern[str]:
    regions, sizes = _any_of(_regions()), _any_of(_sizes())
    return re.compile(
        rf"(?:(?<![\w.%#$£€])|(?<=\dx)|(?<=\bx)|(?<=[a-z]\.))"
        rf"(?:(?P<low>{NUMBER})(?:(?: ?[-~] ?|-? (?:to|or) |-to-)(?P<high>{NUMBER}))?"
        rf"(?![\d%°]| %|\.\d)"
        rf"|(?:an? )?(?P<loose>{_any_of(_LOOSE_NUMBERS)})\b(?: of\b)?|(?P<article>an?)(?= )|^)"
        rf"(?:[ -]?(?P<size>{sizes})(?:[- ]sized?)?\b(?: (?:{sizes})\b)?)?"
        rf"(?:(?: ?x\b| of an?\b)?(?:[ -](?P<region>{regions}))?"
        rf"[ -]{{0,3}}(?P<unit>{_any_of(units())})(?:e?s|\(s\)|'s)?(?![^\W\d])(?!-bone|'|\.a\b)\.?"
        rf"(?: \((?P<region_after>{regions})\))?)?"
    )


def find_measures(text: str, region: str = AMERICAN) -> list[Measure]:
    """The measures in tidy text, in order. Cups, spoons and pints are those of `region`, unless
    the text names another."""
    measures = []
    for found in _pattern().finditer(text):
        unit, size = units().get(found["unit"] or ""), _sizes().get(found["size"] or "", "")
        if unit and unit.regional_ml:
            where = _regions().get(found["region"] or found["region_after"], region)
            unit = replace(unit, ml=unit.regional_ml.get(where, unit.ml))
        if found["low"]:
            low, high = value_of(found["low"]), value_of(found["high"] or found["low"])
            spread = abs(math.log(high / low)) / 3 if low and high else 0.0
            measures.append(Measure((low + high) / 2, unit, *found.span(), size, spread))
        elif found["loose"]:
            measures.append(Measure(_LOOSE_NUMBERS[found["loose"]], unit, *found.span(), size, 0.3))
        elif (found["article"] and (unit or found["size"] != "little")) or (
            unit and unit.is_one_of(found[0], text[found.end() :])
        ):
            measures.append(Measure(1.0, unit, *found.span(), size, counted=False))
    return measures
