"""Who ate how much of a dish, and when: as a manifest says, or as a reviewer gave it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from vnutri.common.errors import InputError
from vnutri.common.files import write_atomically, writing
from vnutri.common.numerals import parse_grams, parse_number
from vnutri.estimation.findings import MAX_GRAMS
from vnutri.language.numbers import FRACTION, tidy, value_of
from vnutri.records.corrections import Step
from vnutri.records.formats import explained
from vnutri.records.results import Record

Unit = Literal["percent", "servings", "g"]
_UNITS: dict[str, tuple[Unit, float]] = {
    r"%|per ?cent|pct": ("percent", 1),
    r"servings?|serves?|portions?": ("servings", 1),
    r"g|gr|gms?|grams?|grammes?": ("g", 1),
    r"kg|kilos?|kilograms?": ("g", 1000),
    r"oz|ounces?": ("g", 28.3495),
    r"lbs?|pounds?": ("g", 453.592),
}
_WITH_UNIT = re.compile(rf"(.+?)(?<![a-z]) ?({'|'.join(_UNITS)})\.?")
_OF_THE_DISH = re.compile(r"^the |(?: of(?: the)?(?: whole)?)? (?:it|dish|pot|pan|plate|recipe)$")
_PERCENT_IN_WORDS = {"all": 100, "whole": 100, "everything": 100, "none": 0, "nothing": 0, "0": 0}


@dataclass(frozen=True)
class Portion:
    amount: float
    unit: Unit

    def __str__(self) -> str:
        words = {"percent": "%", "g": " g", "servings": " serving" + "s" * (self.amount != 1)}
        return f"{round(self.amount, 2):g}{words[self.unit]}"


@dataclass(frozen=True)
class Helping:
    participant: str = ""
    date: str = ""
    """As 2024-03-31. Empty if it is not known."""
    meal: str = ""
    eaten: Portion | None = None
    date_from: Literal["manifest", "footage", ""] = ""


def parse_portion(text: str, heading: str = "") -> Portion:
    """ "25%", "350 g", "1.5 servings", "half". A bare number needs a unit in its `heading`."""
    plain = _OF_THE_DISH.sub("", " ".join(text.lower().split()))
    if plain in _PERCENT_IN_WORDS:
        return Portion(_PERCENT_IN_WORDS[plain], "percent")
    if not _WITH_UNIT.fullmatch(plain):
        heading = re.sub(r"^(?:portion|serving)(?![a-z])", "", heading.lower())  # "Portion eaten"
        if named := re.search(rf"(?<![a-z])({'|'.join(_UNITS)})(?![a-z])", heading):
            plain += f" {named[1]}"
        elif re.fullmatch(f"{FRACTION} g", share := tidy(f"{plain} g")):
            return Portion(100 * value_of(share.removesuffix(" g")), "percent")
    # "half a serving" and "two hundred grams" are put into figures. Figures stay as typed, so
    # that "1,250 g" is not guessed at.
    if not re.match(r"[\d., ]+(?![\d., ])(?:%|[a-z. ]+)$", plain) or " and " in plain:
        plain = re.sub("^an? ", "1 ", tidy(plain))
    found = _WITH_UNIT.fullmatch(plain)
    if not found or not re.fullmatch(rf"[\d., ]+|(?:\d+(?: and)? )?{FRACTION} ?", found[1]):
        raise InputError(f"{text!r} is not a portion; write it as 25%, 350 g or 1.5 servings")
    unit, factor = next(u for words, u in _UNITS.items() if re.fullmatch(words, found[2]))
    if "/" in found[1]:
        amount = factor * value_of(found[1].strip())
    elif unit == "g" and factor in (1, 1000):
        amount = parse_grams(found[1] + "kg" * (factor > 1))
    else:
        amount = factor * parse_number(found[1], may_group_with_points=False)
    if amount and not 0.01 <= amount <= MAX_GRAMS:
        raise InputError(f"{text!r} is not a possible portion")
    return Portion(amount, unit)


_HELPINGS = TypeAdapter(list[Helping])


def given_path(record: Record) -> Path:
    """The portions that were given on the page, person by person. They move with the record."""
    return record.files_dir / "helpings.json"


def given_portions(record: Record, helpings: Sequence[Helping]) -> list[Portion | None]:
    """One for each of `helpings`. A participant's only helping keeps its portion when its date or
    meal is put right."""
    if not (path := given_path(record)).is_file():
        return [None] * len(helpings)
    with explained(path):
        stored = _HELPINGS.validate_json(path.read_bytes())
    then, now = (Counter(h.participant for h in each) for each in (stored, helpings))

    def key(helping: Helping) -> tuple[str, ...]:
        who = helping.participant
        return (who,) if then[who] == now[who] == 1 else (who, helping.date, helping.meal)

    waiting: dict[tuple[str, ...], list[Portion | None]] = {}
    for helping in stored:
        waiting.setdefault(key(helping), []).append(helping.eaten)
    return [left.pop(0) if (left := waiting.get(key(h))) else None for h in helpings]


def give_portion(
    record: Record, helpings: Sequence[Helping], place: int, portion: Portion | None
) -> None:
    """None leaves it to the manifest again. Where one person ate of the dish, this is the dish's
    own portion eaten, unless it is nothing, which that cannot be."""
    if len(helpings) == 1:
        own = portion if portion and portion.amount else None
        if own or record.estimate().corrections.eaten:
            settings = {"eaten": own.amount, "eaten_unit": own.unit} if own else {"eaten": None}
            record.correct(Step(f"portion eaten: {own or 'cleared'}", settings=settings))
        portion = None if own else portion
    with record.locked():
        portions = given_portions(record, helpings)
        portions[place] = portion
        if any(portions):
            pairs = zip(helpings, portions, strict=True)
            stored = [Helping(h.participant, h.date, h.meal, eaten) for h, eaten in pairs]
            write_atomically(given_path(record), _HELPINGS.dump_json(stored))
        else:
            with writing(given_path(record)):
                given_path(record).unlink(missing_ok=True)
