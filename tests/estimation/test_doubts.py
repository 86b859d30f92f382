"""Foods that may have been seen: questions, the unidentified row, and answers."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vnutri.estimation.findings import Edit, Findings
from vnutri.estimation.itemised.itemise import itemise
from vnutri.estimation.itemised.revise import revise
from vnutri.foods.amount import Amount
from vnutri.language.lexicon import default_lexicon
from vnutri.records.formats import estimate_from
from vnutri.sources.evidence import Observation, Vessel

DOUBTS = st.dictionaries(
    st.sampled_from(["cheddar", "cream", "bacon", "mushroom", "rice", "avocado", "honey"]),
    st.floats(0.25, 0.49).map(lambda p: round(p, 3)),
    min_size=1,
    max_size=4,
)


def seen(confidences, *more, **findings):
    observations = [
        Observation(default_lexicon()[name], "sight", p, 1.0) for name, p in confidences.items()
    ]
    return itemise(Findings("home", (*observations, *more), **findings))


def grams(estimate):
    return {row.name: row.grams.value for row in estimate.ingredients}


def kcal(estimate):
    return estimate.total["kcal"].value


def test_a_doubtful_food_is_a_question_and_its_chance_of_energy_is_unidentified():
    found = seen({"pasta": 0.9, "cheddar": 0.4, "caper": 0.2, "basil": 0.4})
    (cheddar,) = found.left_out
    assert (list(grams(found)), cheddar.status) == (["pasta", "unidentified"], "doubtful")
    assert found.ingredients[1].kcal == pytest.approx(0.4 * cheddar.kcal)
    assert [q.id for q in found.questions if q.yes_or_no] == ["cheddar"]
    assert estimate_from(found.to_dict()).to_dict() == found.to_dict()


@given(DOUBTS, st.data())
def test_an_answer_moves_no_other_named_row_and_the_rows_still_add_up(doubts, data):
    found = before = estimate_from(seen({"pasta": 0.9, "onion": 0.8} | doubts).to_dict())
    for name in doubts:
        status = data.draw(st.sampled_from(["counted", "removed"]))
        after = revise(before, {name: Edit(status=status)})
        assert (name in grams(after)) == (status == "counted")
        assert (kcal(after) - kcal(before)) * (1 if status == "counted" else -1) > -0.1
        assert grams(after)["pasta"] == pytest.approx(grams(found)["pasta"])
        assert sum(row.kcal for row in after.ingredients) == pytest.approx(kcal(after), abs=0.1)
        before = after
    assert "unidentified" not in grams(before)
    assert not any(question.yes_or_no for question in before.questions)


def test_an_amount_is_a_yes_and_a_removed_remainder_stays_removed():
    found = seen({"pasta": 0.9, "cheddar": 0.4, "cream": 0.3})
    assert grams(revise(found, {"cheddar": Edit(amount=Amount(80, 0.02))}))["cheddar"] == 80
    without = revise(found, {"unidentified": Edit(status="removed")})
    assert list(grams(revise(without, {"cream": Edit(status="removed")}))) == ["pasta"]


def test_a_look_alike_of_the_meat_adds_no_energy():
    found = seen({"beef": 0.9, "lamb": 0.45, "pork": 0.4})
    assert list(grams(found)) == ["beef"] and len(found.left_out) == 2


def test_doubts_alone_give_no_total_until_one_is_confirmed():
    found = seen({"milk": 0.45, "coffee": 0.4})
    assert found.total is None and {q.id for q in found.questions} == {"milk", "coffee"}
    assert kcal(revise(found, {"milk": Edit(status="counted")})) > 0


def test_alcohol_is_neither_named_on_a_weak_likeness_nor_inferred_from_a_picture(table):
    cocktail = {"dish_chances": {"cocktail": 0.9}, "final_time_s": 1.0}
    found = seen({"lime": 0.9, "red wine": 0.7, "beer": 0.4}, **cocktail)
    assert not any(table.foods[r.name].is_alcoholic for r in found.left_out)
    assert not {"red wine", "beer", "spirits", "liqueur"} & set(grams(found))
    assert "spirits" in grams(seen({"lime": 0.9}, title="mojito", **cocktail))
    assert "red wine" in grams(seen({"beef": 0.9, "red wine": 0.9}))
    liquids = {food.name for food in table.foods.values() if food.is_alcoholic}
    assert {"beer", "sherry", "spirits"} <= liquids and not {"cream", "cola", "tea"} & liquids


def test_a_count_is_still_asked_about_and_gives_way_to_the_cooks_word(lexicon):
    counted = Observation(lexicon["egg"], "sight", 0.9, 1.0, Amount(300, 0.3))
    assert seen({}, counted).questions[0].id == "egg"
    said = Observation(lexicon["egg"], "speech", 0.97, 1.0, Amount(100, 0.1))
    (egg,) = seen({}, counted, said).ingredients
    assert (egg.grams.value, egg.amount_source, egg.notes) == (100, "speech", ())


def test_the_vessel_sizes_a_cooked_meal_unless_the_servings_are_known():
    foods, small, pot = {"beef": 0.9, "potato": 0.9}, Vessel("pan", 1.5), Vessel("pot", 6)
    assert kcal(seen(foods, vessel=pot)) > 1.5 * kcal(seen(foods, vessel=small))
    assert "how full the pot looks" in seen(foods, vessel=pot).warnings[0]
    assert kcal(seen(foods, vessel=pot, servings=2)) == kcal(seen(foods, servings=2))


def test_where_the_dish_is_not_known_the_shortfall_is_unidentified_and_asked_about(lexicon):
    foods, more = {"onion": 0.9, "garlic": 0.8, "cream": 0.3}, {"final_time_s": 9.0}
    vague = estimate_from(seen(foods, **more).to_dict())
    known = seen(foods, dish_chances={"onion soup": 0.99}, **more)
    assert grams(vague)["unidentified"] > 1.5 * grams(known)["unidentified"] and kcal(vague) > 700
    assert "unidentified" in [question.id for question in vague.questions if question.yes_or_no]

    cream = next(row for row in vague.left_out if row.id == "cream")
    no_cream = revise(vague, {"cream": Edit(status="removed")})
    assert kcal(vague) - kcal(no_cream) == pytest.approx(0.3 * cream.kcal, abs=0.5)
    whole = revise(vague, {"unidentified": Edit(status="removed")})
    assert kcal(whole) < kcal(vague) / 2 and "unidentified" not in str(whole.questions)
    one, two = (revise(vague, {}, {"cooked_weight_g": g}) for g in (500, 1000))
    assert 1.8 < kcal(two) / kcal(one) < 2.1 and 400 < sum(grams(one).values()) < 700
    assert sum(grams(revise(whole, {}, {"cooked_weight_g": 500})).values()) > 450

    confirmed = revise(vague, {"unidentified": Edit(status="counted")})
    then = revise(confirmed, {"cream": Edit(status="removed")})
    assert kcal(then) == pytest.approx(kcal(no_cream)) and "unidentified" not in str(then.questions)
