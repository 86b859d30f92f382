"""Giving each weighed amount to the right food."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from vnutri.common.clock import format_time
from vnutri.foods.amount import Amount
from vnutri.foods.table import Food
from vnutri.foods.typical import Floats, food_rows, typical
from vnutri.language.lexicon import Lexicon
from vnutri.selection.footage import Footage
from vnutri.selection.prompts import visible_foods
from vnutri.selection.scan import Scan
from vnutri.sources import source_named
from vnutri.sources.contract import Case
from vnutri.sources.evidence import Evidence, Observation
from vnutri.sources.scale import SCALE
from vnutri.sources.scale.settings import SETTINGS
from vnutri.sources.scale.weighing import Weighing, weighings, weighings_in_stills
from vnutri.sources.sight.frames import food_probabilities

if TYPE_CHECKING:
    from vnutri.media.cook import Cook


def observe(case: Case, earlier: Evidence) -> Evidence:
    if (footage := case.footage) is None:
        return Evidence()
    readings, seen = scale_readings_of(footage), earlier.observations
    if not readings:
        return Evidence()
    probabilities = typical().dish_probabilities(
        {o.food: o.confidence for o in seen}, earlier.dish_prior
    )
    named = [o for o in seen if source_named(o.source).is_the_cooks_word]
    weighed, warnings = weighed_ingredients(
        readings, footage.scan, probabilities, named, case.lexicon
    )
    others = set()
    if weighed and footage.scan.plate is not None:
        # A photo shows one reading, of all that is there, so it leaves no room for another food.
        beside = [o for o in seen if o.food.family != weighed[0].food.family]
        others, rest = (
            {o.food.family for o in beside},
            [o.food for o in beside if o.confidence >= 0.5],
        )
        if rest:
            warnings.append(
                f"All of the {weighed[0].text} is taken to be {weighed[0].food.name}. Also seen, "
                f"and not counted: {', '.join(food.name for food in rest)}."
            )
    return Evidence(tuple(weighed), ruled_out=tuple(sorted(others)), warnings=tuple(warnings))


def scale_readings_of(footage: Footage) -> list[tuple[float, float]]:
    def work_out(cook: Cook) -> object:
        from vnutri.sources.scale.watching import watch_scale

        return watch_scale(cook, footage.progress)

    return footage.timed_stage("scale", work_out)


def weighed_ingredients(
    readings: Sequence[tuple[float, float]],
    scan: Scan,
    dish_probabilities: Floats,
    named: Sequence[Observation],
    lexicon: Lexicon,
) -> tuple[list[Observation], list[str]]:
    """Observations, and a warning for each amount whose food is not known.

    `named` are the foods that were said or captioned: a name at the time beats a look.
    """
    if scan.plate is not None:
        found = [Weighing(time_s, time_s, grams) for time_s, grams in readings[:1] if grams > 0]
    else:
        found = (weighings_in_stills if scan.is_stills else weighings)(readings)
    observations, warnings = [], []
    probabilities = food_probabilities(scan, dish_probabilities) if found else np.zeros(0)
    foods = [_named(w, named) or _seen(w, scan, probabilities) for w in found]
    for i, (weighing, (food, confidence)) in enumerate(zip(found, foods, strict=True)):
        text = f"{weighing.grams:g} g on the scale"
        # A bowl is set down as its food is announced, so only a food of its own makes it none.
        is_next_food = any(food.family == later.family for later, _ in foods[i + 1 : i + 2])
        if weighing.may_be_a_bowl and (
            is_next_food or confidence < SETTINGS.not_a_bowl_probability
        ):
            warnings.append(
                f"{text} at {format_time(weighing.end_s)} is not counted: it is taken to be a bowl."
            )
            continue
        if confidence < SETTINGS.least_probability:
            warnings.append(
                f"{text} at {format_time(weighing.end_s)} is not counted: "
                "the food was not recognised."
            )
            continue
        amount = Amount(
            round(weighing.grams, 2),
            SETTINGS.spread if weighing.from_zero else SETTINGS.spread_with_bowl,
        )
        doubt = (
            ""
            if weighing.from_zero
            else "the scale was not seen at zero, so this may include a bowl"
        )
        confidence = round(0.5 + confidence / 2, 3)
        observations.append(
            Observation(
                lexicon[food.name],
                SCALE.name,
                confidence,
                weighing.end_s,
                amount,
                text=text,
                doubt=doubt,
            )
        )
    return observations, warnings


def _named(weighing: Weighing, named: Sequence[Observation]) -> tuple[Food, float] | None:
    near = [
        (abs(seen.time_s - weighing.start_s), i)
        for i, seen in enumerate(named)
        if seen.time_s is not None
        and weighing.start_s - SETTINGS.named_before_s
        <= seen.time_s
        <= weighing.end_s + SETTINGS.named_after_s
    ]
    return (named[min(near)[1]].food, 0.9) if near else None


def _seen(weighing: Weighing, scan: Scan, probabilities: Floats) -> tuple[Food, float]:
    apart_s = np.maximum(weighing.start_s - scan.times_s, scan.times_s - weighing.end_s).clip(0)
    foods, during = visible_foods(), apart_s <= max(SETTINGS.seen_around_s, apart_s.min())
    # 300 g is more likely to be flour than salt, whatever the two look like.
    usual = typical().log_grams[[food_rows()[food.name] for food in foods]]
    likely = probabilities[during].mean(axis=0) * np.exp(
        -0.5 * ((np.log(weighing.grams) - usual) / SETTINGS.usual_amount_spread) ** 2
    )
    best = foods[int(likely.argmax())]
    return best, float(likely @ [food.family == best.family for food in foods] / likely.sum())
