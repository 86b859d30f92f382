"""Adding rows up, with the doubt about presence, amount, composition and the size of the batch."""

import math
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.special import ndtr

from vnutri.common.files import as_bytes
from vnutri.estimation.itemised.amounts import Masses
from vnutri.estimation.itemised.roles import is_seasoning
from vnutri.estimation.itemised.rows import Row
from vnutri.estimation.itemised.settings import SETTINGS
from vnutri.estimation.itemised.unidentified import MISSED_NOTE
from vnutri.estimation.result import COOKED_WEIGHT, UNIDENTIFIED, Nutrition, Question, Range
from vnutri.foods.amount import MAX_INGREDIENT_G, Amount
from vnutri.foods.nutrients import FAT_CLASSES, NUTRIENTS, PLACE
from vnutri.foods.table import default_table
from vnutri.foods.typical import Floats
from vnutri.language.phrases import weigh_unknown
from vnutri.sources import USER

_DRAWS = 2000
_Z_80 = 1.2816
# Where a food has no value for a nutrient, the one that it is part of sets a ceiling.
# That of trans fat, which is seldom a twentieth of the fat, would say nothing.
_PART_OF = {"fibre_g": "carbs_g", "sugar_g": "carbs_g", **dict.fromkeys(FAT_CLASSES[:-1], "fat_g")}
_MISTAKEN_SPREAD, _UNREAD_SPREAD = 0.9, 1.0
_QUESTIONS = 3
_LEAST_WORTH_ASKING, _LEAST_WORTH_WEIGHING = 0.02, 0.2


def grams_range(masses: Masses, index: int) -> Range:
    """The range of one row's mass, given that it is in the dish."""
    amount = masses.amounts[index].times(1, masses.batch_spread * masses.follows_batch[index])
    reach = float(np.exp(_Z_80 * amount.spread))
    return Range(amount.grams, amount.grams / reach, amount.grams * reach)


def spread_of(grams: Range) -> float:
    """The spread that `grams_range` was given."""
    return math.log(grams.high / grams.value) / _Z_80 if 0 < grams.value < grams.high else 0.0


@lru_cache(maxsize=600)
def _draws_for(name: str) -> Floats:
    """Five sets of standard normal numbers."""
    return np.random.default_rng(zlib.crc32(as_bytes(name))).normal(size=(5, _DRAWS))


@lru_cache(maxsize=1)
def _any_food_per_g() -> Floats:
    foods = [food for food in default_table().foods.values() if not is_seasoning(food)]
    foods.sort(key=lambda food: food.id)
    return np.asarray(np.nan_to_num(np.array([food.per_100g for food in foods], dtype=float)) / 100)


def _could_hold(line: str) -> Floats:
    """(draws, nutrients): as much as the line says, of any food at all."""
    size, which, *_ = _draws_for(line)
    per_g = _any_food_per_g()
    amount = weigh_unknown(line, Amount(SETTINGS.unread_g, _UNREAD_SPREAD))
    grams = min(amount.grams, MAX_INGREDIENT_G) * np.exp(amount.spread * size)
    return np.asarray(grams[:, None] * per_g[(ndtr(which) * len(per_g)).astype(int) % len(per_g)])


def unread_kcal(line: str) -> float:
    """The median of what a line that was not understood could hold."""
    return float(np.median(_could_hold(line)[:, 0]))


def doubt_questions(rows: Sequence[Row], masses: Masses, variance: float) -> tuple[Question, ...]:
    """One for each doubtful food, those that matter most first. `variance` is the energy's."""
    open_kcal = {
        row: row.confidence * (1 - row.confidence) * (amount.grams * row.food.kcal_per_g) ** 2
        for row, amount in zip(rows, masses.amounts, strict=True)
        if row.status == "doubtful"
    }
    missed = {
        row: (masses.missed_g * row.food.kcal_per_g) ** 2
        for row in rows
        if MISSED_NOTE in row.notes and USER.name not in row.evidence
    }
    variance = max(variance, sum(open_kcal.values()), 1.0)
    return tuple(
        Question(row.id, f"Any {row.food.name}?", round(own / variance, 3), yes_or_no=True)
        for row, own in sorted(open_kcal.items(), key=lambda item: -item[1])
    ) + tuple(
        Question(row.id, "Is any food still missing?", round(min(own / variance, 1), 3), True)
        for row, own in missed.items()
    )


class Draws:
    """Possible dishes, drawn with a fixed seed so that the same findings give the same ranges."""

    def __init__(
        self, rows: Sequence[Row], masses: Masses, unseen_share: float, unread: Sequence[str]
    ) -> None:
        """`unseen_share` is the energy expected in foods that no row lists, against the rows'.
        `unread` are lines of a list that are in no row."""
        self.rows = rows
        self.per_g = np.array([row.per_100g for row in rows], dtype=float) / 100
        is_counted = np.array([row.status == "counted" for row in rows])
        self.grams = np.array([amount.grams for amount in masses.amounts]) * is_counted
        is_typical = is_counted & masses.follows_batch
        self.is_open = is_typical & [row.id != UNIDENTIFIED for row in rows]
        self.is_open |= is_counted & [row.is_judged_by_eye for row in rows]

        # Each row has draws of its own, so that no range depends on the order of the rows.
        own, other_form, mistaken, is_other_form, is_there = np.stack(
            [_draws_for(row.id) for row in rows], axis=-1
        )
        batch, dish, unseen, *_ = _draws_for("")
        own = own * np.hypot([a.spread for a in masses.amounts], SETTINGS.composition_spread)
        if masses.is_weighed:
            open_g = self.grams * is_typical
            own -= np.log(np.exp(own) @ open_g / open_g.sum())[:, None] * is_typical
        # The user has said which form it is.
        may_differ = [not row.changes for row in rows]
        own += (
            (ndtr(is_other_form) < SETTINGS.mismatch_probability)
            * other_form
            * SETTINGS.mismatch_spread
            * may_differ
        )
        self.drawn_g: Floats = self.grams * np.exp(
            own + masses.batch_spread * np.outer(batch, is_typical)
        )
        instead = SETTINGS.mistaken_share * np.exp(_MISTAKEN_SPREAD * mistaken)
        self.drawn_g *= np.where(
            ndtr(is_there) < [row.confidence for row in rows],
            1,
            instead * [bool(r.evidence) for r in rows],
        )
        # A weighed dish has already lost what it is going to.
        is_less = (dish < 0) & (not masses.is_weighed)
        dish = dish * np.where(is_less, SETTINGS.less_spread, SETTINGS.more_spread)
        self.factor = np.exp(dish) * (1 + unseen_share * np.exp(unseen / 2))
        self.unread = sum(map(_could_hold, unread), np.zeros((_DRAWS, len(NUTRIENTS))))

    @property
    def kcal_variance(self) -> float:
        return float((self.drawn_g @ self.per_g[:, 0]).var())

    def totals(self) -> Nutrition:
        is_in = self.grams > 0
        missing, known = np.isnan(self.per_g) & is_in[:, None], np.nan_to_num(self.per_g)
        is_unknown = missing.any(axis=0) & missing[is_in].all(axis=0)
        has_ceiling = np.array([name in _PART_OF for name in NUTRIENTS])
        ceiling = known[:, [PLACE[_PART_OF.get(name, name)] for name in NUTRIENTS]] * has_ceiling
        at_least = (missing & ((ceiling > 0) | ~has_ceiling)).any(axis=0)
        drawn_g = (self.drawn_g * self.factor[:, None]).T
        values = self.grams @ known
        lows = np.quantile(known.T @ drawn_g, 0.1, axis=1)
        most = np.where(missing, ceiling, known).T @ drawn_g
        highs = np.quantile(most + self.unread.T, 0.9, axis=1)
        bounds = np.stack([values, np.minimum(lows, values), np.maximum(highs, values)], axis=1)
        return {
            name: None if is_unknown[i] else Range(value, low, high, bool(at_least[i]))
            for i, (name, (value, low, high)) in enumerate(
                zip(NUTRIENTS, bounds.tolist(), strict=True)
            )
        }

    def questions(self) -> tuple[Question, ...]:
        """The rows whose true amount would narrow the range of the energy most."""
        kcal = self.drawn_g * self.per_g[:, 0]
        total = kcal.sum(axis=1)
        variance = total.var()
        kcal, left = kcal - kcal.mean(axis=0), total - total.mean()
        questions: list[Question] = []
        while variance > 1 and len(questions) < _QUESTIONS:
            # What one row explains of the total includes what it says about the batch.
            explained = (left @ kcal) ** 2 / ((kcal**2).sum(axis=0) + 1e-6) / _DRAWS / variance
            best = int((explained * self.is_open).argmax())
            if not self.is_open[best] or explained[best] < _LEAST_WORTH_ASKING:
                break
            row, answer = self.rows[best], kcal[:, best] / np.linalg.norm(kcal[:, best])
            text = f"How much {row.food.name}" + ("?" if row.evidence else ", if any?")
            questions.append(Question(row.id, text, round(float(explained[best]), 3)))
            left, kcal = left - answer * (answer @ left), kcal - np.outer(answer, answer @ kcal)
        return tuple(questions)

    def weight_question(self) -> tuple[Question, ...]:
        """Asked where the doubt about the energy is mostly about how much there is."""
        kcal = self.drawn_g @ self.per_g[:, 0]
        if not (self.is_open.any() and kcal.std() > 1):
            return ()
        weighed_g = self.drawn_g.sum(axis=1) * np.exp(SETTINGS.yield_spread * _draws_for("")[3])
        narrows = round(float(np.corrcoef(kcal, weighed_g)[0, 1] ** 2), 3)
        question = Question(COOKED_WEIGHT, "What does the whole cooked dish weigh?", narrows)
        return (question,) if narrows >= _LEAST_WORTH_WEIGHING else ()
