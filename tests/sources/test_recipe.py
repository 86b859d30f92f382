import json

import pytest

from vnutri import VNutriError
from vnutri.language.recipes import read_recipe_file

LINES = ["200 g flour", "2 eggs", "1 cup zorblax"]
RECIPE = {"@type": "Recipe", "name": "Pancakes", "recipeYield": ["4"], "recipeIngredient": LINES}
PAGE = "Pancakes\nServes 4\n\nIngredients:\n- {}\n- {}\n- {}\n\nMethod\nFry in 1 kg butter.\n"


@pytest.mark.parametrize(
    "text",
    [
        PAGE.format(*LINES),
        json.dumps(RECIPE),
        json.dumps({"@graph": [{"@type": "WebPage"}, RECIPE]}),
    ],
)
def test_text_and_json_ld_agree(tmp_path, lexicon, text):
    (tmp_path / "recipe").write_text(text)
    recipe = read_recipe_file(tmp_path / "recipe", lexicon)
    assert (recipe.title, recipe.servings) == ("Pancakes", 4)
    assert [phrase.amount.grams for _, phrase, _ in recipe.phrases] == [200, 100]
    assert [line.lstrip("- ") for line in recipe.not_understood] == ["1 cup zorblax"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n\n", "no ingredient lines"),
        ('{"name": ', "not valid JSON"),
        ('{"a":' * 50_000, "not valid JSON"),
        (json.dumps([RECIPE, RECIPE]), "found 2"),
        ("1 egg\n" * 1001, "limit of 1000 lines"),
        ("egg " * 300, "limit of 1000 characters"),
    ],
    ids=range(6),
)
def test_refusals_name_the_file_and_the_cause(tmp_path, lexicon, text, cause):
    (tmp_path / "recipe").write_text(text)
    with pytest.raises(VNutriError, match=f"recipe: .*{cause}"):
        read_recipe_file(tmp_path / "recipe", lexicon)
