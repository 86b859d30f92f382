import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import vnutri
from vnutri import VNutriError, estimate_recipe
from vnutri.foods.dishes import dishes
from vnutri.foods.own import load_table
from vnutri.foods.typical import families, food_rows, typical
from vnutri.language.dishes import dish_in_title


def test_every_food_names_its_source_and_is_possible(table):
    assert sum(food.visible for food in table.foods.values()) >= 500
    for food in table.foods.values():
        kcal, *macros = food.per_100g[:4]
        assert food.source.startswith(("USDA SR28 ", "USDA FNDDS 2021-2023 "))
        assert 0 <= kcal <= 902 and sum(macros) <= 101, food.name


def test_typical_amounts_were_built_for_this_table():
    assert typical().presence.shape == (len(dishes()), len(families()))
    assert len(typical().log_grams) == len(food_rows())


def test_flour_in_a_cake_is_not_flour_in_a_sauce():
    cake, sauce = (
        estimate_recipe(["flour", "butter", "milk"], title=title).ingredients[0].grams.value
        for title in ("cake", "white sauce")
    )
    assert cake > 3 * sauce


def test_a_title_names_its_dish_and_not_the_side():
    assert dish_in_title("Lamb curry with rice salad") == dish_in_title("lamb curry") is not None


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("name,kcal,protein_g,fat_g,carbs_g\nskýr mix,62.5,11,0.2,4\n", "utf-8"),
        (
            "My foods\r\n\r\nName;KCAL;Protein (g);Fat;Carbs\r\nSkýr mix;62,5;11;0,2;4\r\n;;;;",
            "cp1252",
        ),
        ("carbs_g\tname\tkcal\tprotein_g\tfat_g\n4\tskýr mix\t62.5 kcal\t11 g\t0.2\n", "utf-16"),
    ],
)
def test_own_foods_as_spreadsheets_save_them(tmp_path, text, encoding):
    (tmp_path / "own.csv").write_bytes(text.encode(encoding))
    total = estimate_recipe(["200 g skýr mix"], foods=tmp_path / "own.csv").total
    assert total["kcal"].value == pytest.approx(125)
    assert total["fibre_g"] is None


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("bar,2000,1,1,1", "impossible"),
        ("bar,0,1,1,70", "kcal is 0, but .* give 293"),
        ("bar,900,60,60,60", "come to 180 g"),
        ("bar,,1,1,1", "kcal is empty"),
        ("bar,-3,1,1,1", "not a plain number"),
        ('bar,"1,234",1,1,1', "ambiguous"),
        ("bar,62,5,1,1,1", "more cells"),
        ('bar,1.840,"1,5",1,1', "ambiguous"),
        ("bar,1,8 mg,1,1", "not a plain number"),
    ],
)
def test_a_bad_own_food_names_its_line(tmp_path, row, cause):
    (tmp_path / "own.csv").write_text(f"name,kcal,protein_g,fat_g,carbs_g\n{row}\n")
    with pytest.raises(VNutriError, match=rf"own\.csv, line 2: .*{cause}"):
        load_table(tmp_path / "own.csv")


@pytest.mark.parametrize(
    ("name", "line", "is_own"),
    [
        ("butter (light)", "100 g butter (light)", True),
        ("butter (light)", "100 g Light Butter, softened", True),
        ("butter (light)", "100 g butter (light, softened)", True),
        ("butter (light)", "100 g butter", False),
        ("butter (light)", "100 g peanut butter (light)", False),
        ("Milk, oat (Oatly)", "100 g Milk, oat (Oatly)", True),
        ("Milk, oat (Oatly)", "Oatly oat milk, 100 g", True),
        ("Milk, oat (Oatly)", "100 g milk", False),
        ("Yogurt, Greek, 0% fat", "100 g yogurt, Greek, 0% fat", True),
        ("Cereal bar (45 g)", "100 g cereal bar (45 g)", True),
        ("Five bean salad", "100 g five bean salad", True),
        ("Salt & vinegar crisps", "100 g salt and vinegar crisps", True),
    ],
)
def test_an_own_name_is_matched_whole(tmp_path, name, line, is_own):
    (tmp_path / "own.csv").write_text(f'name,kcal,protein_g,fat_g,carbs_g\n"{name}",123,3,7,12\n')
    (row,) = estimate_recipe([line], foods=tmp_path / "own.csv").ingredients
    assert (row.food_source == "own foods", row.grams.value) == (is_own, 100)


def test_every_everyday_food_would_pass_as_an_own_one(tmp_path, table):
    rows = (
        ",".join([food.name, *(f"{value or 0:.2f}" for value in food.per_100g[:5])])
        for food in table.foods.values()
        if food.kcal_per_g  # A sweetener without energy must be given without its carbohydrate.
    )
    (tmp_path / "own.csv").write_text(
        "\n".join(["name,kcal,protein_g,fat_g,carbs_g,fibre_g", *rows])
    )
    assert len(load_table(tmp_path / "own.csv").own) > 600


def test_an_impossible_amount_is_refused():
    with pytest.raises(VNutriError, match=r"9999999 kg butter.*limit of 250 kg"):
        estimate_recipe(["2 eggs", "9999999 kg butter"])


def test_the_order_and_names_of_the_foods_do_not_matter(tmp_path):
    copy = shutil.copytree(Path(vnutri.__file__).parent, tmp_path / "vnutri")
    header, *rows = (path := copy / "foods" / "data" / "everyday.csv").read_text().splitlines()
    rows = [row.replace("cheese,cheese,", "cheese,any cheese,") for row in reversed(rows)]
    path.write_text("\n".join([header, *rows]))
    code = (
        "import vnutri; from vnutri.selection.prompts import prompts, visible_foods as foods;"
        "print(round(vnutri.estimate_recipe(['pasta', 'bacon', 'parmesan']).total['kcal'].value),"
        "prompts().sets['foods'][[food.id for food in foods()].index('egg')][:3])"
    )
    usual, changed = (
        subprocess.check_output([sys.executable, "-c", code], cwd=folder)
        for folder in ("/", tmp_path)
    )
    assert usual == changed
