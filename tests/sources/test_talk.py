import pytest
from hypothesis import given
from hypothesis import strategies as st

from vnutri.sources.speech import SPEECH
from vnutri.sources.talk import evidence_in


def grams(talk):
    found = {}
    for seen in talk.observations:
        amount = seen.amount.grams if seen.amount else 0
        found[seen.food.family] = found.get(seen.food.family, 0) + amount
    return found


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("Here I have a little over two pounds of cubed beef chuck.", {"beef": 907}),
        ("Add a couple of tablespoons of butter.", {"butter": 28}),
        ("Add 100 grams of sugar. Now stir in the 100 grams of sugar.", {"sugar": 100}),
        ("Add a tablespoon of oil. Add another tablespoon of oil.", {"oil": 27}),
        ("Brown 500 grams of beef. Take it out. Return the beef to the pot.", {"beef": 500}),
        ("Add 200 grams of pasta. Onions don't belong in this.", {"pasta": 200}),
        ("Take 300 grams of pork, or chicken breast.", {"pork": 300}),
        ("Bake at 350 degrees for 20 minutes, then add butter.", {"butter": 0}),
        ("Add the butter, about 50 grams.", {"butter": 50}),
        ("Mix 200 grams of flour. Roll out the 5 pieces of dough.", {"flour": 200}),
        ("Thanks for watching, and see you in two weeks.", {}),
    ],
)
def test_running_talk(lexicon, said, expected):
    words = list(enumerate(said.split()))
    assert grams(evidence_in(words, SPEECH, lexicon)) == pytest.approx(expected, abs=1)


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (
            "200 grams of rice\nif youre short you could swap it for 90 grams of barley",
            {"rice": 200},
        ),
        ("use my code for a kilo of whey\nright so 40 grams of oats", {"oats": 40}),
        ("semolina i have taken 200 grams\nghee 30 grams", {"semolina": 200, "ghee": 30}),
        ("add 20 grams of olive\noil and then stir", {"oil": 20}),
        ("add 3 tablespoons of sugar\noops teaspoons not tablespoons", {"sugar": 12.5}),
        ("im using 90 grams of feta rather than halloumi", {"cheese": 90}),
    ],
)
def test_subtitles_without_full_stops(lexicon, said, expected):
    lines = list(enumerate(said.splitlines()))
    assert grams(evidence_in(lines, SPEECH, lexicon)) == pytest.approx(expected, abs=1)


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("Take 300 grams of barley. That's the weight after boiling.", "cooked"),
        ("Brown 300 grams of minced beef. I buy the 95 percent lean.", "5% fat"),
    ],
)
def test_a_form_that_is_told_afterwards(lexicon, said, name):
    (seen,) = evidence_in([(0, said)], SPEECH, lexicon).observations
    assert name in seen.food.name


def test_a_weighed_food_that_is_passed_over_gets_a_word(lexicon):
    talk = evidence_in([(0, "Melt 50 g of butter. You could use 40 g of lard.")], SPEECH, lexicon)
    assert grams(talk) == {"butter": 50} and "40 g of lard" in talk.warnings[0]


def test_what_is_ruled_out_thrown_away_and_served(lexicon):
    said = "No cream here. Pour in two cups of oil to deep fry. This serves four."
    talk = evidence_in([(0, said)], SPEECH, lexicon)
    assert (talk.ruled_out, talk.servings) == ((lexicon["cream"].family,), 4)
    assert [seen.role for seen in talk.observations] == ["frying"]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("Add 80 grams of butter. No wait, 60.", {"butter": 60}),
        ("Add 80 grams of sugar, sorry, I mean flour.", {"flour": 80}),
        ("Add 80 grams of sugar. Sorry, and 2 eggs.", {"sugar": 80, "egg": 100}),
        ("The recipe says 90 grams of butter, but I'm using margarine.", {"margarine": 90}),
        ("Add 90 grams of butter. Actually I'll use lard instead.", {"lard": 90}),
        ("Add 90 grams of butter. You can use 80 grams of lard instead.", {"butter": 90}),
        (
            "Take 100 grams of flour and an egg. I'm doubling the recipe.",
            {"flour": 200, "egg": 100},
        ),
        ("Take 100 grams of flour. You can double the recipe.", {"flour": 100}),
        ("Take 100 grams of flour. Leave it until it has doubled in size.", {"flour": 100}),
        (
            "Add 80 grams of rice and 2 eggs. Sorry, the rice should be 60 grams.",
            {"rice": 60, "egg": 100},
        ),
        ("Tip 100 grams of flour into a bowl.", {"flour": 100}),
        ("Add 50 grams of brown sugar and 50 grams of sugar.", {"sugar": 100}),
        ("Take 100 grams of flour. It serves 3.", {"flour": 100}),
        ("Take 100 grams of flour. I'm only making half the recipe.", {"flour": 50}),
        ("Add 3 eggs, whisking after each one.", {"egg": 150}),
        ("Add 50 grams of butter. No butter? Use the same weight of lard.", {"butter": 50}),
        ("Add 50 grams each of butter and sugar.", {"butter": 50, "sugar": 50}),
        ("Take 3 tortillas. Put 20 grams of cheddar on each.", {"tortilla": 150, "cheese": 60}),
        ("Add 50 grams of butter and the same amount of sugar.", {"butter": 50, "sugar": 50}),
        ("Add 50 grams of butter. Stir. And the same again.", {"butter": 100}),
        ("Now the sugar. I'm using about two fifty grams.", {"sugar": 250}),
        ("Add the oats, 90 grams. Then honey, that comes to 25.", {"oats": 90, "honey": 25}),
        ("Put the onions in a bowl.", {"onion": 0}),
        ("I have a 500 gram bag of pasta, but I only need 200 grams.", {"pasta": 200}),
        ("Crack 3 eggs. We only want the yolks.", {"egg": 51}),
        ("Add 50 grams of butter, the size of an egg.", {"butter": 50}),
        ("Thanks to our sponsor for the 200 grams of bacon. Add 50 grams of rice.", {"rice": 50}),
        ("Last week I used 300 grams of pork, but today it's 200 grams of tofu.", {"tofu": 200}),
        ("No sweetie, you can't have 2 cookies. Add 50 grams of rice.", {"rice": 50}),
    ],
)
def test_later_words_change_earlier_ones(lexicon, said, expected):
    for pieces in (said.split(), [said]):
        talk = evidence_in(list(enumerate(pieces)), SPEECH, lexicon)
        assert grams(talk) == pytest.approx(expected, abs=1)


@pytest.mark.parametrize(
    "said",
    [
        "Pour a litre of oil into the engine and tighten the bolt.",
        "The government says a pound of butter has doubled in price.",
        "Anna has five apples.",
    ],
)
def test_talk_that_is_not_cooking_gives_no_food(lexicon, said):
    assert evidence_in([(0, said)], SPEECH, lexicon).observations == ()


def test_what_is_not_applied_is_told(lexicon):
    said = "Spread 40 grams of jam. Repeat that. Add 200 grams of zorblax."
    talk = evidence_in([(0, said)], SPEECH, lexicon)
    assert "repeat" in talk.observations[0].doubt
    assert talk.not_understood == ("200 grams of zorblax",)


TALK = "add 2 100 grams of butter egg each sorry , . instead the same again half double it no for"


@given(st.lists(st.sampled_from(TALK.split()), max_size=25))
def test_any_talk_gives_finite_amounts(lexicon, said):
    talk = evidence_in(list(enumerate(said)), SPEECH, lexicon)
    assert all(0 <= amount < 1e7 for amount in grams(talk).values())


@pytest.mark.parametrize(
    ("said", "quote"),
    [
        ("Add 200 grams of my sister Karen's homemade butter.", "200 grams of … homemade butter"),
        ("Tom is ill, so add 100 g 07700 900123 sugar for him.", "100 g … sugar"),
        ("Add 2 tablespoons of chopped fresh parsley.", "2 tablespoons of chopped fresh parsley"),
    ],
)
def test_a_quote_holds_only_the_words_about_the_food(lexicon, said, quote):
    (seen,) = evidence_in([(0, said)], SPEECH, lexicon).observations
    assert seen.text == quote and seen.amount


def test_an_impossible_amount_is_not_counted(lexicon):
    (seen,) = evidence_in([(0, "Add 9999999 kg butter.")], SPEECH, lexicon).observations
    assert seen.amount is None and "no dish holds" in seen.doubt
