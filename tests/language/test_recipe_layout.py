import pytest
from hypothesis import given
from hypothesis import strategies as st

from vnutri import VNutriError
from vnutri.language.recipes import read_recipe
from vnutri.research.accuracy.pasting import LAYOUTS

LIST = "200 g flour\n100 g butter\n50 g sugar"
WEIGHTS = {"flour": 200, "butter": 100, "sugar": 50}
US = "1 2/3 cups flour\n7 tbsp butter\n1/4 cup sugar"


def weights(recipe):
    found = {}
    for _, phrase, _ in recipe.phrases:
        grams = round(phrase.amount.grams) if phrase.amount else 0
        found[phrase.food.family] = found.get(phrase.food.family, 0) + grams
    return found


@pytest.mark.parametrize(
    "text",
    [
        f"Garlic butter prawns\n{LIST}",
        "Shortbread: 200 g flour, 100 g butter, 50 g sugar",
        f"{LIST}\n\nEquipment\n1 egg slice\n2 cake tins",
        f"{LIST}\n\nSubstitutions\n90 g lard instead of the butter\n40 g honey for the sugar",
        f"3 Ingredient Honey Biscuits\n{LIST}\nRub it all together\nBake until golden\nEnjoy!",
        f"Biscuits\nPreparation\n15 minutes\n{LIST}\n\n1. Rub 100 g butter into 200 g flour.",
        f"{LIST}\nNutrition\nCalories\n300\nFat\n12 g\nSugar\n9 g\nSalt\n1 g",
        f"Per serving\nkcal 399\nsugars 33g\nsalt 0.3g\nIngredients\n{LIST}",
        f"Equipment\nRolling pin\n1 pie dish\nIngredients\n{LIST}\nRelated recipes\nApple pie",
        f"{LIST}\n\n0:00 Butter\n1:10 Eggs\nMy honey: https://example.org\n#cake #cream",
        "For the dough: 200 g flour\n100 g butter\nTopping: 50 g sugar",
        "Lovely! Ingredients: 200 g flour, 100 g butter, softened, 50 g sugar. Method: bake it.",
        "200 g flour 100 g butter 50 g sugar",
        "Biscuits\n200\ng\nflour\n100 g\nbutter\n, softened\n50 g\nsugar",
        "Flour\n200 g\nButter\n100 g\nSugar\n50 g",
        "Sugar 50g\nButter 100g\nFlour 200g",
        "| Item | Weight |\n|--|--|\n| Flour | 200 g |\n| Butter | 100 g |\n| Sugar | 50 g |",
        "name,amount,unit\nflour,200,g\nbutter,100,g\nsugar,50,g",
        "- 200 g plain\n  flour\n- 100 g butter, cut into\n  cubes\n- 50 g sugar",
        f"Metric\n{LIST}\nUS\n{US}",
        f"{US}\n{LIST}",
        f"{LIST}\nMethod\nRub them together.\n200 g flour\n100 g butter\nStir in the rest.",
    ],
    ids=range(22),
)
def test_only_the_list_is_counted(lexicon, text):
    recipe = read_recipe(text, lexicon)
    assert (weights(recipe), recipe.not_understood) == (WEIGHTS, [])


def test_headings_and_steps_are_kept_apart(lexicon):
    recipe = read_recipe(
        "Tart\nDOUGH\n200 g flour\nsalt\n\nCream cheese filling\n100 g ricotta\nMethod\n"
        "Bake for 20 minutes.\n\nChocolate glaze\n30 g cocoa\n50 g sugar\nPour it over.\n"
        "Notes\nIt keeps for a week.",
        lexicon,
    )
    assert [listed.heading for listed in recipe.phrases] == [
        *["DOUGH"] * 2,
        "Cream cheese filling",
        *["Chocolate glaze"] * 2,
    ]
    assert recipe.method == ["Bake for 20 minutes.", "Pour it over."]
    assert recipe.title == "Tart" and "It keeps for a week." in recipe.passed_over


@pytest.mark.parametrize(
    ("line", "servings"),
    [
        ("makes 48 cookies", 48),
        ("Cuts into 10", 10),
        ("Makes 1 loaf (12 slices)", 12),
        ("Makes 12 muffins, serves 6", 6),
        ("Servings\n4", 4),
        ("Prep: 5 min | Serves 4-6", 5),
        ("Ingredients (for 3 people)", 3),
        ("Yield: 2 dozen", 24),
        ("Makes 1 loaf", None),
        ("Makes about 500 ml", None),
    ],
)
def test_yields(lexicon, line, servings):
    recipe = read_recipe(f"Biscuits\n{line}\n{LIST}", lexicon)
    assert (recipe.servings, weights(recipe)) == (servings, WEIGHTS)


@pytest.mark.parametrize(
    "text",
    ["pasta\nbacon\nparmesan", "pasta / bacon / parmesan", "Pizza dough\nTomato sauce\nHam"],
)
def test_names_alone_are_all_ingredients(lexicon, text):
    recipe = read_recipe(text, lexicon)
    assert (len(recipe.phrases), recipe.title) == (3, None)


@pytest.mark.parametrize(
    "line",
    ["4 salmon portions", "Asparagus tips", "2 cloves", "Ham 80 g https://example.org/ham"],
)
def test_ingredients_that_look_like_other_parts(lexicon, line):
    recipe = read_recipe(f"{LIST}\n{line}\nsalt", lexicon)
    assert (len(recipe.phrases), recipe.passed_over, recipe.servings) == (5, [], None)


@pytest.mark.parametrize(
    "line", ["Pesto - 50 g", "Hummus 50g", "Pesto: 50 g, made with basil", "Pasta 50g dried"]
)
def test_a_weighed_dish_in_the_first_line_is_no_title(lexicon, line):
    recipe = read_recipe(f"{line}\n2 eggs", lexicon)
    assert recipe.title is None and sorted(weights(recipe).values()) == [50, 100]


def test_two_layers_that_are_alike_both_count(lexicon):
    recipe = read_recipe(f"Cake\n\nTop layer\n{LIST}\n\nBottom layer\n{LIST}", lexicon)
    assert weights(recipe) == {name: 2 * grams for name, grams in WEIGHTS.items()}


@pytest.mark.parametrize(
    ("text", "line"),
    [(f"{LIST}\nNotes\n2 cups of oats work too", "2 cups of oats"), (f"{LIST}\n\n{US}", "cups")],
)
def test_what_may_be_an_ingredient_is_not_passed_over_without_a_word(lexicon, text, line):
    recipe = read_recipe(text, lexicon)
    assert weights(recipe) == WEIGHTS and line in recipe.warnings[0]


def test_two_recipes_are_refused(lexicon):
    one = "{}\nServes 2\nIngredients\n{}\nMethod\nMix and cook.\n\n"
    with pytest.raises(VNutriError, match="second recipe begins at 'Omelette'"):
        read_recipe(one.format("Biscuits", LIST) + one.format("Omelette", "3 eggs"), lexicon)


@given(
    st.dictionaries(
        st.sampled_from("flour butter sugar rice milk onion beef honey".split()),
        st.integers(5, 900),
        min_size=2,
    ),
    st.sampled_from(["Chicken pie", "Honey Cake", "Mum's best supper"]),
    st.sampled_from([None, "For the base", "Chocolate glaze", "FILLING"]),
    st.sampled_from(sorted(LAYOUTS)),
)
def test_no_layout_changes_the_list(lexicon, grams, title, heading, layout):
    lines = [f"{g} g {name}" for name, g in grams.items()]
    groups = [
        {"purpose": None, "ingredients": lines[:1]},
        {"purpose": heading, "ingredients": lines[1:]},
    ]
    steps = ["Melt 20 g butter in a pan.", "Add the eggs and cook for 5 minutes."]
    record = {"title": title, "yields": "4 servings", "groups": groups, "steps": steps}
    recipe = read_recipe("\n".join(LAYOUTS[layout](record)), lexicon)
    assert (weights(recipe), recipe.not_understood) == (grams, [])


PIECES = [*"|\t,:()#*-.\n\n\n", "2", "1.", " g ", "cup", "flour", "Method", "Serves", "or", "Mix "]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_any_text_is_read_or_refused_with_a_message(lexicon, text):
    try:
        recipe = read_recipe(text, lexicon)
    except VNutriError:
        return
    assert recipe.phrases or recipe.not_understood


@given(st.lists(st.sampled_from(["2 {}", "{}", "For the {}:", "Stir in the {}.", "# {}"])))
def test_every_line_is_accounted_for(lexicon, forms):
    names = [f"zorb{chr(97 + i % 26) * 2}x" for i in range(len(forms))]
    recipe = read_recipe([LIST, *map(str.format, forms, names, strict=False)], lexicon)
    shown = " ".join([*recipe.not_understood, *recipe.method, *recipe.passed_over])
    assert [name for name in names if name not in shown] == []


@pytest.mark.parametrize(
    "title", ["Sourdough Bread (900 g loaf)", "Banana bread, 2 lb tin", "Pancakes 40g protein"]
)
def test_a_size_in_a_title_is_no_amount(lexicon, title):
    assert weights(read_recipe(f"{title}\n{LIST}", lexicon)) == WEIGHTS


def test_a_count_after_the_first_food_is_its_amount(lexicon):
    recipe = read_recipe(f"Tortillas - 4\n{LIST}", lexicon)
    assert recipe.title is None and "tortilla" in " ".join(weights(recipe))


def test_a_title_may_say_for_how_many(lexicon):
    recipe = read_recipe(f"Chicken curry for 4\n{LIST}", lexicon)
    assert (weights(recipe), recipe.servings) == (WEIGHTS, 4)
