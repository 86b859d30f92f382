import pytest

from vnutri.language.english import is_english


@pytest.mark.parametrize(
    "text",
    [
        "",
        "200 g paneer",
        "pasta\nbacon\nparmesan",
        "1 cup toor dal\n1 tsp jeera\nhing\n2 tbsp ghee\nkasuri methi\ngaram masala\namchur",
        "3 chiles de arbol\n1 cup pico de gallo\nqueso fresco\n8 tortillas\ndulce de leche",
        "400 g bucatini\n150 g guanciale\n50 g pecorino romano\n400 g passata\npeperoncino",
        "2 tbsp gochujang (고추장)\n1 cup kimchi (김치)\n200 g tofu (두부)",
        "so now I'm just going to pop that in there and we'll see how it gets on",
        "The minister told reporters on Tuesday that talks would resume within weeks.",
    ],
)
def test_english(text):
    assert is_english(text)


@pytest.mark.parametrize(
    "text",
    [
        "250 g Mehl\n100 g Butter\n2 Eier",
        "320 g di spaghetti\n150 g di pancetta\n4 tuorli\npecorino q.b.",
        "200 g de chocolat\n100 g de beurre",
        "2 dl grädde\n1 tsk salt\n400 g pasta\n150 g bacon\n1 gul lök",
        "500 г муки\n2 яйца",
        "鶏もも肉 300g\n醤油 大さじ2",
        "ahora vamos a poner un poco de aceite en la sartén",
        "dan doen we er nog even wat water bij en dat is het",
        "ab hum isme thoda sa oil dalenge aur mix karenge",
        "vikombe viwili vya unga, kijiko kimoja cha chumvi, mayai matatu na maziwa",
    ],
)
def test_other_languages(text):
    assert not is_english(text)
