"""From the measures of an item to grams of its food."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from vnutri.foods.amount import Amount
from vnutri.foods.table import Food
from vnutri.language.items import Item, Stated
from vnutri.language.measures import Measure, Unit, units
from vnutri.language.states import CANS_G, Form
from vnutri.language.words import words

_SIZE_FACTORS = {"mini": 0.3, "small": 0.7, "": 1.0, "large": 1.35, "huge": 1.6}
_CUP_ML, _CM_PER_INCH = 236.588, 2.54
# For foods whose row has no weight of its own for a unit.
_KIND_PORTIONS_G: dict[str, dict[str, float]] = {
    "herb": {"cup": 40, "bunch": 50, "handful": 12, "pack": 28, "stalk": 2, "each": 1},
    "spice": {"cup": 110, "pack": 20, "handful": 10, "jar": 45},
    "vegetable": {"cup": 130, "bunch": 300, "handful": 40},
    "fruit": {"cup": 155, "handful": 60},
    "dried": {"cup": 140},
    "powder": {"cup": 140},
    "grain": {"cup": 180, "handful": 40, "serving": 75},
    "bread": {"cup": 60},
    "meat": {"cup": 170},
    "fish": {"cup": 170},
    "oil": {"cup": 218},
    "sauce": {"cup": 250},
}
_SAME_PORTION = {"jar": "can", "tub": "pack", "bottle": "can", "strip": "slice", "stick": "stalk"}
# The diameter of which a flat food's weight is given.
_USUAL_INCHES = {"tortilla": 8, "corn-tortilla": 6, "pitta": 6.5, "pastry": 9, "pizza-dough": 12}
_DRAINED_SHARES = {"fish": 0.75, "": 0.62}
_AS_BOUGHT_SHARES = {"fish": 0.55, "meat": 0.7, "dried": 0.45}
_OF_A_ROOT = {"inch", "cm", "mm", "piece", "knob", "chunk"}
_BIRDS = ("chicken", "turkey", "duck")
_ON_THE_BONE_SHARE, _REFUSE_SPREAD = 0.75, 0.08
_GUESSED_SPREAD, _WORTH_SAYING_KCAL = 0.3, 80
_SAME_AMOUNT, _SAME_BY_VOLUME, _WIDEST_RANGE = 1.25, 3.0, 2.6
_SUMMED_UNITS = (("cup", "tbsp"), ("cup", "tsp"), ("tbsp", "tsp"), ("lb", "oz"))
_MOST_PACKS, _EACH_ODDS = 6, 1.5
_LARGE_COUNT, _MOST_COUNTED_G, _LARGE_ITEM_G = 40, 5000, 800


def _ratio(one: Amount, other: Amount) -> float:
    return max(one.grams, other.grams) / max(min(one.grams, other.grams), 1e-9)


@dataclass
class Scales:
    """Weighs one item, and keeps what was doubtful about it."""

    item: Item
    form: Form
    doubts: list[str] = field(default_factory=list)
    is_by_mass: bool = False

    @property
    def food(self) -> Food:
        return self.form.food

    def edible(self) -> Amount | None:
        """The part that is eaten of what all the measures describe together."""
        stated = self._stated()
        if not stated:
            return None
        readings: list[list[Stated]] = []
        for each in stated:
            if each.link == "again" or not readings:
                readings.append([])
            readings[-1].append(each)
        first, *others = readings
        is_counted = not first[-1].measure.is_standard and not first[0].measure.is_standard
        amount = self._counted(first, others) if is_counted else self._measured(first, others)
        if amount is None and stated[0].measure.counted:
            self.doubts.append(f"the table has no weight for this measure of {self.food.name}")
        return amount and amount.times(*self._edible_share(stated)) if self.is_by_mass else amount

    def _stated(self) -> list[Stated]:
        """With the unit and the size that stand apart from the number: "2 ripe large lemon wedges".
        Lengths are sizes of cut, except of a root."""
        item, head = self.item, self.form.said
        stated = [s for s in item.stated if not (s.measure.unit and s.measure.unit.length)]
        lengths = [s.measure for s in item.stated if s not in stated]
        if lengths and "inch" in self.food.portions_g and item.units <= _OF_A_ROOT:
            count = _inches(lengths[0]) * (stated[0].measure.count if stated else 1)
            return [Stated(replace(lengths[0], count=count, unit=units()["inch"]))]
        nouns = [
            units()[token.other_meaning[1]]
            for token in item.name
            if not token.measure and token.part != "plain" and token.other_meaning[0] == "unit"
            if token.words != head
        ]
        if not stated:
            lead = next((t for t in item.name if t.part == "unit" or t.food), None)
            is_one = lead and lead.part == "unit" and units()[lead.value].is_one_of(lead.text, " x")
            if not (is_one or (lengths and self.food.id in _USUAL_INCHES)):
                return []
            stated = [Stated(Measure(1, None, 0, 0, counted=False))]
        first = stated[0].measure
        if first.unit is None and len(stated) > 1 and stated[1].link == "plus":
            first = replace(first, unit=stated[1].measure.unit)  # "3 plus 1 tablespoons"
        elif first.unit is None and nouns:
            first = replace(first, unit=next((unit for unit in nouns if unit.container), nouns[-1]))
            if (
                first.unit
                and first.unit.cut
                and (
                    first.unit.name in words(self.food.name)
                    or (self.food.id in _USUAL_INCHES and "rounds" in [t.text for t in item.name])
                )
            ):
                first = replace(first, unit=None)
        sizes = [
            token.value
            for clause in (item.name, *(remark for remark in item.remarks if len(remark) == 1))
            for token in clause
            if token.part == "size" and token.value != "usual"
        ]
        if (
            sizes
            and not first.size
            and not first.is_standard
            and (not first.unit or first.unit in nouns)
        ):
            is_in_name = sizes[0] in self.form.said or "baby" in self.form.said
            first = replace(first, size="" if is_in_name else sizes[0])
        if lengths and nouns and first.unit and first.unit.name == "cube":
            first = replace(
                first,
                unit=units()["ml"],
                count=first.count * (_inches(lengths[0]) * _CM_PER_INCH) ** 3,
            )
        if lengths and not first.unit and (usual := _USUAL_INCHES.get(self.food.id)):
            first = replace(first, count=first.count * (_inches(lengths[0]) / usual) ** 2, size="")
        return [replace(stated[0], measure=first), *stated[1:]]

    def _weigh(self, measure: Measure) -> Amount | None:
        unit, food = measure.unit or units()["each"], self.food
        portions = {**_KIND_PORTIONS_G.get(food.kind, {}), **food.portions_g}
        factor, each_g = _SIZE_FACTORS[measure.size], portions.get("each")
        own = portions.get(unit.name) or portions.get(_SAME_PORTION.get(unit.name, ""))
        if unit.name == "sachet" and not own and portions.get("pack", math.inf) <= 50:
            own = portions["pack"]
        is_guess = measure.size == "mini"
        if unit.name == "each" and measure.size in portions:
            grams, factor, is_guess = portions[measure.size], 1.0, False
        elif unit.name == "each" and measure.size == "huge" and "large" in portions:
            grams, factor = portions["large"], factor / _SIZE_FACTORS["large"]
        elif unit.portion and own:
            grams = own
        elif unit.ml:
            grams = unit.ml * portions.get("cup", _CUP_ML) / _CUP_ML
            factor = max(factor, _SIZE_FACTORS["small"]) ** 0.6 if unit.is_standard else factor
        elif unit.g:
            grams = min(unit.g, each_g or math.inf) if unit.cut else unit.g
            factor = 1.0 if unit.is_standard else factor
            is_guess = (unit.container or unit.cut or unit.name == "serving") and grams != each_g
        elif each_g:  # A "breast half" is one breast.
            grams = each_g * (1 if food.kind == "meat" else unit.share)
        else:
            return None
        amount = Amount(grams * factor, unit.spread).times(measure.count, measure.spread)
        if is_guess and amount.grams * food.kcal_per_g > _WORTH_SAYING_KCAL:
            self.doubts.append(
                f"the table has no weight for one, so {grams * factor:.0f} g is a guess"
            )
            return amount.times(1, _GUESSED_SPREAD)
        return amount

    def _sum(self, reading: Sequence[Stated]) -> Amount | None:
        """ "1 cup plus 2 tbsp", "1 lb 2 oz", "2 x 400 g", "400 g x 2", "1 cup to 2 cups"."""
        terms: list[tuple[Stated, Amount]] = []
        count = 1.0
        for i, stated in enumerate(reading):
            measure, following = stated.measure, reading[i + 1] if i + 1 < len(reading) else None
            if not measure.is_standard and following and following.link in ("next", "times"):
                count *= measure.count
            elif terms and not measure.is_standard and stated.link == "times":
                terms[-1] = terms[-1][0], terms[-1][1].times(measure.count)
            elif terms and not measure.is_standard and stated.link == "next":
                continue  # "24 oz 3 large breasts" says the same twice.
            elif amount := self._weigh(measure):
                terms.append((stated, amount.times(count)))
                count = 1.0
            elif terms:
                self.doubts.append(f"the {measure.count:g} more could not be weighed")
            else:
                return None
        (first, total), *rest = terms
        for stated, amount in rest:
            if stated.link == "minus" and amount.grams < total.grams:
                total = replace(total, grams=total.grams - amount.grams)
            elif stated.link == "next" and stated.measure.unit == first.measure.unit:
                total = _middle(total, amount)
            elif stated.link != "next" or _ratio(total, amount) > _SAME_AMOUNT:
                total += amount
        self.is_by_mass = any(stated.measure.is_mass for stated, _ in terms)
        return total

    def _quietly(self, reading: Sequence[Stated]) -> Amount | None:
        """For a comparison, which leaves no doubt behind."""
        return Scales(self.item, self.form)._sum(reading)

    def _measured(self, first: list[Stated], others: list[list[Stated]]) -> Amount | None:
        """It opens with a mass or a volume. A later one says the same, perhaps more exactly."""
        total, lead = self._sum(first), first[-1].measure
        for other in others:
            measure, scope = other[-1].measure, other[-1].scope
            amount = self._quietly(other) if measure.is_standard else None
            if total is None or amount is None or scope == "each":
                continue
            is_exact = measure.unit is not None and measure.unit.name in ("ml", "l")
            # "2 x 400 g / 14 oz" repeats the size of one, and "(half of a 1 lb block)" of the pack.
            is_alike = _ratio(total, amount) < (_SAME_BY_VOLUME if measure.is_mass else 1.4)
            if scope == "drained" and measure.is_mass:
                of_all = amount.times(first[0].measure.count if len(first) > 1 else 1)
                return of_all if of_all.grams <= total.grams else amount
            is_range = measure.unit == lead.unit and len(first) == 1 and self._is_bare(measure)
            if is_range and _ratio(total, amount) < _WIDEST_RANGE:
                return _middle(total, amount)
            if self._is_a_smaller_part(lead, measure) and _ratio(total, amount) > _SAME_AMOUNT:
                total += amount
            elif not lead.is_mass and (measure.is_mass or is_exact) and is_alike:
                total, lead = self._sum(other), measure
            elif lead.is_mass and measure.is_mass and len(first) == len(other) == 1:
                if _ratio(total, amount) > _SAME_AMOUNT and total.grams > 30:
                    self.doubts.append(f"it also gives {amount.grams:.0f} g")
                break
        return total

    def _is_a_smaller_part(self, first: Measure, second: Measure) -> bool:
        """ "1 cup, 2 tbsp flour" and "1 lb, 2 oz beef" are sums."""
        pair = first.unit and second.unit and (first.unit.name, second.unit.name)
        is_next = second.start - first.end <= len(", ")
        return pair in _SUMMED_UNITS and is_next and not self._is_in_brackets(second)

    def _is_in_brackets(self, measure: Measure) -> bool:
        return any(t.is_in_brackets for t in self.item.tokens if t.measure is measure)

    def _is_bare(self, measure: Measure) -> bool:
        """Unlike the second of "200 g rice (500 g)" or "200 g rice, 500 g cooked"."""
        own = (r for r in self.item.remarks if any(t.measure is measure for t in r))
        has_state = any(token.part == "state" for remark in own for token in remark)
        return not (has_state or self._is_in_brackets(measure))

    def _counted(self, first: list[Stated], others: list[list[Stated]]) -> Amount | None:
        """It counts things, and may give their size: "2 onions (300 g)", "1 (14 oz) can"."""
        lead, by_count = first[0].measure, self._quietly(first)
        sizes = [other for other in others if any(s.measure.is_standard for s in other)]
        if not sizes:
            return self._by_count(first)
        size = max(sizes, key=lambda o: (o[-1].scope == "drained", o[-1].measure.is_mass))
        is_before_name = size[0].measure.start < self.item.name[-1].start
        if by_count and not (size[-1].measure.is_mass or is_before_name or lead.is_container):
            is_heap = self.food.kind in ("vegetable", "fruit", "herb", "liquid", "dried")
            if size[-1].scope != "each":  # Crumbs or cubes of an item tell less than its count.
                return self._sum(size) if is_heap else self._by_count(first)
        stated = self._sum(size)
        if stated is None or (len(size) > 1 and not size[0].measure.is_standard):
            return stated
        scopes = {s.scope for other in sizes for s in other} | {first[0].scope}
        each = stated.times(lead.count)
        if "total" in scopes or not stated.grams or not each.grams:
            return stated
        container = next(
            (t for t in self.item.name if t.part == "unit" and lead.is_container), None
        )
        if "each" in scopes or (container and size[0].measure.start < container.start):
            return each
        if by_count is None or (lead.count > _MOST_PACKS and lead.is_container):
            return each if is_before_name else stated
        # "2 tins (800 g)" against "2 tins (400 g)": the usual size says which is meant. Of loose
        # items, a weight before the name is mostly of each, and one after it of all.
        odds = _EACH_ODDS if is_before_name else 1 if lead.is_container else 1 / _EACH_ODDS
        odds = odds if lead.count > 1 else 1
        return each if _ratio(each, by_count) < odds * _ratio(stated, by_count) else stated

    def _by_count(self, reading: list[Stated]) -> Amount | None:
        amount, measure = self._sum(reading), reading[0].measure
        is_bare = measure.unit in (None, units()["each"]) and len(reading) == 1
        is_too_much = amount is None or amount.grams > _MOST_COUNTED_G
        if is_bare and measure.count >= _LARGE_COUNT and is_too_much:
            self.doubts.append("too many to be a count, so read as grams")
            return Amount(measure.count, 0.05)
        if amount and measure.count > 2 and amount.grams > _LARGE_ITEM_G * measure.count:
            self.doubts.append(
                f"each is taken to be a whole one of {amount.grams / measure.count:.0f} g"
            )
        return amount

    def _edible_share(self, stated: Sequence[Stated]) -> tuple[float, float]:
        """The share of a stated mass that is eaten, and the doubt about it."""
        states, portions = self.form.states, self.food.portions_g
        if any(s.scope == "drained" for s in stated):
            share = None
        elif "canned" in states:
            share = self._drained_share(stated[0].measure)
        elif self._is_as_bought(stated):
            shares = (portions.get(key) for key in ("whole", "bones", "bone"))
            share = next(filter(None, shares), _AS_BOUGHT_SHARES.get(self.food.kind))
        elif "bone-in" in states:
            shares = (portions.get(key) for key in ("bones", "bone", "whole"))
            share = next(filter(None, shares), _ON_THE_BONE_SHARE)
        else:
            is_flesh = any(token.words in (("meat",), ("fillet",)) for token in self.item.name)
            share = None if is_flesh or "boneless" in states else portions.get("bones")
        return (share, _REFUSE_SPREAD) if share else (1.0, 0.0)

    def _drained_share(self, first: Measure) -> float | None:
        """ "240 g canned beans" are drained already, but "400 g canned beans" are a can."""
        food = self.food
        is_packed = any(units()[name].container for name in self.item.units)
        if not (is_packed or "drained" in self.form.later or first.is_like(CANS_G)):
            return None
        is_drained = "drained" in self.form.states or food.name.startswith("cooked")
        usual = _DRAINED_SHARES.get(food.kind, _DRAINED_SHARES[""])
        return food.portions_g.get(
            "drained", usual if is_drained and food.family != "tomato" else None
        )

    def _is_as_bought(self, stated: Sequence[Stated]) -> bool:
        food, states = self.food, self.form.states
        if any(token.value == "boneless" for token in self.item.name):
            return False
        if "as-bought" in states or ("skin-on" in states and food.kind == "fruit"):
            return True
        if "whole" in states and (food.kind == "fish" or "whole" in food.name or food.id in _BIRDS):
            return True
        # "1 (4 lb) chicken" is a bird, and "4 lb chicken" may be its meat. The weight of
        # "1 pineapple (1.5 kg)" is the shop's, since its flesh weighs far less.
        is_counted = len(stated) > 1 and not stated[0].measure.unit
        if is_counted and food.kind in ("fruit", "vegetable") and "whole" in food.portions_g:
            by_count, by_mass = self._quietly(stated[:1]), self._quietly(stated[1:2])
            return bool(by_count and by_mass and by_mass.grams > _SAME_AMOUNT * by_count.grams)
        return is_counted and food.id in _BIRDS


def _inches(length: Measure) -> float:
    unit: Unit | None = length.unit
    return length.count / {"cm": _CM_PER_INCH, "mm": 10 * _CM_PER_INCH}.get(
        unit.name if unit else "", 1
    )


def _middle(one: Amount, other: Amount) -> Amount:
    spread = math.log(_ratio(one, other)) / 3 if one.grams and other.grams else 0.0
    return Amount((one.grams + other.grams) / 2, one.spread).times(1, spread)
