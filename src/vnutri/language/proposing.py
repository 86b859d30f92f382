"""Which row of a national table may stand for a listed food, by its name and its nutrients."""

import math
import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from vnutri.foods.carbohydrate import Carbohydrate, converted
from vnutri.foods.editions import USDA
from vnutri.foods.national.table import TableRow
from vnutri.foods.nutrients import KCAL_PER_G, Values
from vnutri.foods.table import Food, Named
from vnutri.language.words import is_word_of_name, wording, words

_MOST_CANDIDATES = 3
_LATIN_NAME = re.compile(r"\([A-Z][a-z]+ [a-z]+[^)]*\)")
_LEAF = frozenset(words("leaves"))  # A table often leaves it unsaid.
# A cost is what speaks against a row.
_SURE, _LIKELY, _WORTH_SHOWING = 0.6, 1.3, 4.0
_STRANGE, _OTHER_NAME, _OTHER_HEAD, _OTHER_FORM, _OTHER_STATE = 0.6, 0.45, 0.9, 0.9, 1.5
_PER_DISTANCE = 2.5
_SLIGHT, _LEAST_KCAL, _UNKNOWN_DISTANCE = 0.03, 80, 0.2


class Candidate(NamedTuple):
    cost: float
    code: str

    @property
    def is_sure(self) -> bool:
        return self.cost <= _SURE

    @property
    def is_likely(self) -> bool:
        return self.cost <= _LIKELY


@lru_cache(maxsize=20_000)
def _said(text: str) -> frozenset[str]:
    """ "Chick peas" and "chickpeas" are one word."""
    joined = re.sub(wording("tables")["compounds"], r"\1", text, flags=re.IGNORECASE)
    return frozenset(filter(is_word_of_name, words(joined)))


@cache
def _list(name: str) -> frozenset[str]:
    return _said(wording("tables")[name])


def _also(name: str) -> list[str]:
    return list(wording("tables")["also"].get(name, ()))


def distance(one: Values, other: Values) -> float:
    """How far apart their protein, fat and carbohydrate are, as a share of their energy."""
    pairs = zip(one[1:4], other[1:4], KCAL_PER_G, strict=True)
    kcal = [(a * per_g, b * per_g) for a, b, per_g in pairs if a is not None and b is not None]
    if len(kcal) < len(KCAL_PER_G):
        return _UNKNOWN_DISTANCE
    return sum(abs(a - b) for a, b in kcal) / max(sum(max(pair) for pair in kcal), _LEAST_KCAL)


class Proposer:
    def __init__(self, rows: Mapping[str, TableRow], carbohydrate: Carbohydrate) -> None:
        self.rows, self.carbohydrate = rows, carbohydrate
        self.said = {code: _said(row.name) for code, row in rows.items()}
        self.index: dict[str, set[str]] = {}
        for code, said in self.said.items():
            is_cooked = not said.isdisjoint(_list("cooked"))
            for word in (*said, *["cooked"] * is_cooked, *["low"] * ("reduced" in said)):
                self.index.setdefault(word, set()).add(code)

    def for_each(self, foods: Iterable[Named]) -> dict[str, list[Candidate]]:
        """By the food's name, the best first."""
        return {food.name: self.candidates(food, others) for food, others in foods}

    def candidates(self, food: Food, other_names: Iterable[str]) -> list[Candidate]:
        names = [_said(name) for name in (food.name, *other_names, *_also(food.name))]
        own = meant = names[0]
        # USDA's row says more of the food, unless it is a blend or stands in for it.
        if " + " not in food.source and not own.isdisjoint(described := _said(food.description)):
            clauses = re.split(r"[,(]", food.description)
            names.append(_said(" ".join(clauses[:2])) - (_list("classes") - own))
            own, meant = own | described, own | _said(clauses[0])
        known, forms = own.union(*names), _list("forms")
        meant |= {"powder"} if food.kind == "spice" else set()
        values = converted(food.per_100g, USDA.carbohydrate, self.carbohydrate)
        costs: dict[str, float] = {}
        for place, name in enumerate(names):
            wanted = name - _list("unsaid")
            for code in set.intersection(*(self.index.get(w, set()) for w in wanted or [""])):
                said = self.said[code]
                is_other_state = (
                    said & _list("cooked") if own.isdisjoint(_list("cooked")) else "raw" in said
                )
                cost = (
                    self._words_cost(code, own | name, known)
                    + _OTHER_NAME * bool(place)
                    + _OTHER_FORM * bool(forms & (said - meant - name | names[0] - said - _LEAF))
                    + _OTHER_STATE * bool(is_other_state)
                    + _PER_DISTANCE * distance(values, self.rows[code].per_100g)
                )
                costs[code] = min(cost, costs.get(code, cost))
        found = sorted(Candidate(cost, code) for code, cost in costs.items())
        return [each for each in found[:_MOST_CANDIDATES] if each.cost <= _WORTH_SHOWING]

    def _words_cost(self, code: str, own: frozenset[str], known: frozenset[str]) -> float:
        """`own` are the words of the food as it is meant, and `known` those of all its names."""
        head = _said(re.split(r"[,(]| or ", self.rows[code].name)[0])
        others = _said(_LATIN_NAME.sub("", self.rows[code].name)) - own - _list("cooked")
        strange = others - known - _list("harmless") - _list("classes")
        return (
            _STRANGE * math.sqrt(len(strange))
            + _SLIGHT * len(others)
            + _OTHER_HEAD * bool(head & strange)
        )
