"""The form in which a food is meant: canned, cooked, low-fat, 5% fat, only its juice."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from vnutri.foods import forms
from vnutri.foods.own import OWN_SOURCE
from vnutri.foods.table import Food
from vnutri.foods.yields import is_dry_grain
from vnutri.language.items import Item
from vnutri.language.lexicon import Lexicon
from vnutri.language.match import Match
from vnutri.language.tokens import Token, meanings
from vnutri.language.words import Words, language, phrase_set, word_set, words

_FLESH, _BEANS = ("meat", "fish"), ("beans", "chickpeas")
# After the name these tell what the cook is to do: "1 cup rice, cooked" was measured dry.
_ONLY_BEFORE = (
    "cooked soaked dried dry ground fresh whipped fried stuffed sweetened candied powdered"
)
_SAME_ROW_AS = {
    "weighed-cooked": "cooked",
    "minced": "ground",
    "dry": "dried",
    "bone-in": "skin-on",
}
_HELPINGS = ("katori", "bowl", "serving", "pouch", "ladle")
_ALIKE, _LEAN_G, _FATTY_G, _MOIST_SOLIDS_G, _SWEET_G = 1.3, 3, 10, 40, 4
_LOW_FAT_SHARE, _FAT_FREE_G, _SKIN_FAT_G, _LEAST_LEAN = 0.55, 0.4, 8, 70


@dataclass
class Form:
    food: Food
    said: Words
    states: set[str] = field(default_factory=set)
    """Those that tell how the food was when it was measured."""
    later: set[str] = field(default_factory=set)
    """Those that tell what is then done to it."""
    doubts: list[str] = field(default_factory=list)
    is_refuse: bool = False
    """Only bones, shells or rind are meant."""


def forms_of(match: Match, item: Item, lexicon: Lexicon) -> Iterator[Form]:
    """Usually one. The zest and the juice of a lemon are two."""
    states, later = _states(match, item)
    for piece in _pieces(match, item) or [None]:
        form = Form(match.food, match.head.words, set(states), later)
        if match.food.source != OWN_SOURCE:
            if piece:
                _take_piece(form, piece, lexicon)
            _imply_states(form, item)
            for state in language()["state"]:
                if state in form.states and not _has_row(form, state, lexicon):
                    _work_out(form, state, lexicon)
            _set_fat_level(form, item)
        yield form


def _states(match: Match, item: Item) -> tuple[set[str], set[str]]:
    def state_of(token: Token) -> str:
        part, value = token.other_meaning if token.food else (token.part, token.value)
        return value if part == "state" and token.start != match.head.start else ""

    states = {state_of(token) for token in item.name}
    for token in item.name:  # "ground beef sirloin"
        part, value = meanings().get(token.words[:1], ("", ""))
        states |= (
            {value} if token.food and token.start < match.head.start and part == "state" else set()
        )
    later = set()
    for remark in item.remarks:
        for state in map(state_of, remark):
            # "Apricots, dried" and "rice (cooked)" are as a table would have them.
            is_label = len(remark) == 1 and state not in ("soaked", "whipped", "fried", "cooked")
            is_label |= len(remark) == 1 and remark[0].is_in_brackets and state == "cooked"
            (later if state in _ONLY_BEFORE.split() and not is_label else states).add(state)
            later |= {state} & {"drained"}
    return states - {""}, later


def _pieces(match: Match, item: Item) -> list[Token | None]:
    def is_piece(token: Token) -> bool:
        is_head = match.head.start <= token.start < match.head.end
        return not is_head and "piece" in (token.part, token.other_meaning[0] if token.food else "")

    # Before the name it takes an "of" or a number: "bone broth" is no bone.
    leads = [
        t.start
        for t in item.name
        if t.start < match.head.start and (t.measure or t.words == ("of",))
    ]
    found = [
        token
        for token in item.name
        if is_piece(token)
        and (token.start > match.head.start or token.start < max(leads, default=0))
    ]
    for remark in item.remarks:
        said = {word for token in remark for word in token.words}
        is_divided = match.food.name in ("lemon", "lime", "orange", "egg") or "only" in said
        if is_divided and said.isdisjoint(word_set("setting_aside")):
            found += filter(is_piece, remark)
    pieces = {token.other_meaning[1]: token for token in found}
    is_counted = not any(stated.measure.is_standard for stated in item.stated[:1])
    return [*pieces.values()] if is_counted else [*pieces.values()][:1]


def _take_piece(form: Form, token: Token, lexicon: Lexicon) -> None:
    food, piece = form.food, token.other_meaning[1]
    names = (form.said, words(food.name), words(food.family))
    rows = (lexicon.by_words.get(name + part) for name in names for part in (token.words, (piece,)))
    is_rind = piece == "zest" and food.kind in ("dairy", "meat")
    if piece == "refuse" or is_rind:
        form.is_refuse = (
            is_rind or food.kind in (*_FLESH, "vegetable", "fruit") or food.name == "egg"
        )
    elif row := next(filter(None, rows), None):
        form.food, form.said = row, words(row.name)
    elif token.words[0] in ("liquid", "brine") or (piece == "juice" and food.kind != "fruit"):
        form.food = lexicon["stock" if food.kind in _FLESH else "water"]
    elif piece == "juice":
        each_g = food.portions_g.get("each", 0) / 2
        form.food = replace(
            lexicon["juice"], portions_g={"cup": 248} | ({"each": each_g} if each_g else {})
        )
    elif token.words[0] == "fat":
        form.food = lexicon["lard"]
    elif not (
        food.kind in ("spice", "herb", "sauce", "powder")
        or (piece in ("puree", "paste") and food.kind in ("fruit", "vegetable", "dried"))
        or (token.words[0] in ("mix", "meal", "chip") and food.kind in ("dried", "sweet"))
        or (token.words[0] in ("mix", "cereal") and food.kind in ("vegetable", "fruit", "grain"))
    ):
        form.doubts.append(f"the table has no {food.name} {token.text}, so this is {food.name}")


def _imply_states(form: Form, item: Item) -> None:
    food, states = form.food, form.states
    units = item.units
    is_by_cup = "cup" in units and not any(s.measure.is_mass for s in item.stated)
    if food.kind != "meat" and food.kind != "fish":
        states.discard("minced")
    if "skinless" in states or not food.name.startswith("chicken"):
        form.later |= states & {"bone-in"}
    if states & {"raw", "dried", "dry"}:
        states -= {"cooked", "weighed-cooked"}
        return
    if units & {"can", "jar"}:
        states.add("canned")
    elif forms.takes_up_water(food) and not units.isdisjoint(_HELPINGS):
        states.add("cooked")
    elif is_dry_grain(food) and food.family in (*_BEANS, "lentils"):
        if "soaked" in states | form.later or "cooked" in form.later:
            pass
        elif "drained" in states and (
            food.family in _BEANS or "rinsed" not in [t.text for t in item.tokens]
        ):
            states.add("canned")
        elif states.isdisjoint(("cooked", "weighed-cooked", "canned", "fresh", "frozen")):
            if item.stated and food.family in _BEANS:
                is_cooked = is_by_cup and not word_set("sold_cooked").isdisjoint(form.said)
                states |= {"cooked"} if is_cooked else set()
                taken, other = ("cooked", "dried") if is_cooked else ("dry", "canned")
                form.doubts.append(f'taken as {taken}; write "{other}" if they were')
    if forms.is_raw_flesh(food):
        is_shredded = any(token.text == "shredded" for token in item.name) and food.kind == "meat"
        if is_shredded or (is_by_cup and "cooked" in form.later):
            states.add("cooked")
    elif is_dry_grain(food) and "cooked" in form.later and item.stated:
        form.doubts.append(f'taken as measured dry; write "cooked {food.name}" if it was not')


def _has_row(form: Form, state: str, lexicon: Lexicon) -> bool:
    """Move to the table's own row for the state, if there is one."""
    if state in form.later & {"bone-in"} or (state == "whole" and form.food.kind != "meat"):
        return True
    food, name = form.food, words(_SAME_ROW_AS.get(state, state))
    if any(set(name) <= set(own) for own in (form.said, words(food.name))):
        return True
    names = [form.said, words(food.name)]
    # Low-fat cheddar is low-fat cheese, but low-fat ricotta is not.
    kin = lexicon.by_words.get(words(food.family), food)
    if max(kin.kcal_per_g, food.kcal_per_g) < _ALIKE * min(kin.kcal_per_g, food.kcal_per_g):
        names += [words(food.family)] * (state != "whole" and food.kind not in ("spice", "herb"))
    for key in (key for own in names for key in (name + own, own + name)):
        if row := lexicon.by_words.get(key):
            form.food = (
                _keeping_size(row, food) if words(food.family) in (key[len(name) :],) else row
            )
            return True
    return False


def _keeping_size(row: Food, said: Food) -> Food:
    """A cooked chicken thigh is cooked chicken, but one of them is still a thigh."""
    if said.name == said.family or "each" not in said.portions_g or not said.kcal_per_g:
        return row
    factor = min(said.kcal_per_g / row.kcal_per_g, 3) if row.kcal_per_g else 1
    shares = {key: said.portions_g[key] for key in ("bone", "bones") if key in said.portions_g}
    each = {"each": said.portions_g["each"] * factor}
    return replace(row, portions_g={"cup": row.portions_g.get("cup", 140)} | each | shares)


def _work_out(form: Form, state: str, lexicon: Lexicon) -> None:
    """The table has no row for the state. Either arithmetic gives one, or it changes nothing for
    such a food, or it is a doubt."""
    food, fat_g = form.food, forms.fat_g(form.food)
    is_moist = forms.solids_g(food) < _MOIST_SOLIDS_G and food.kcal_per_g > 0
    is_pulse = is_dry_grain(food) and food.family in (*_BEANS, "lentils")
    is_bird = food.family in ("chicken", "turkey", "duck") and forms.is_raw_flesh(food)
    has_fat = fat_g > _LEAN_G and food.kind not in ("oil", "spice", "herb", "powder", "vegetable")

    def at(percent: float) -> Callable[[Food], Food]:
        return lambda food: forms.at_fat_level(food, percent, f"{state} {food.name}")

    # For each state: whether it changes this food, how, and whether that is only a rough figure.
    ways: dict[str, tuple[bool, Callable[[Food], Food] | None, bool]] = {
        "cooked": (True, forms.cooked, False),
        "weighed-cooked": (True, forms.cooked, False),
        "canned": (forms.takes_up_water(food) and food.kind == "grain", forms.cooked, False),
        "frozen": (is_pulse, forms.cooked, False),
        "fresh": (
            is_pulse or (is_dry_grain(food) and food.family in ("pasta", "noodles")),
            forms.cooked if is_pulse else forms.fresh_pasta,
            food.family != "pasta",
        ),
        "soaked": (is_pulse or (is_dry_grain(food) and food.family == "noodles"), forms.soaked, True),
        "dried": (is_moist and food.kind != "herb", forms.dried, True),
        "powdered": (is_moist and food.kind not in ("herb", "spice"), forms.dried, True),
        "sugar-free": (forms.sugar_g(food) > _SWEET_G and food.kind != "fruit", forms.without_sugar, True),
        "fat-free": (fat_g > 1 and food.kind != "oil", at(_FAT_FREE_G), food.kind not in ("dairy", "liquid")),
        "low-fat": (has_fat, at(fat_g * _LOW_FAT_SHARE), True),
        "lean": (forms.is_fatty(food) and "lean" not in food.name, at(fat_g * _LOW_FAT_SHARE), False),
        "skinless": (is_bird and fat_g > _SKIN_FAT_G, at(max(fat_g - _SKIN_FAT_G, fat_g / 4)), False),
        "skin-on": (is_bird and fat_g < _SKIN_FAT_G, at(fat_g + _SKIN_FAT_G), False),
        "defatted": (forms.is_fatty(food), forms.with_fat_drained, False),
        "vegan": (food.kind in (*_FLESH, "dairy") or food.family in ("milk", "cream", "sugar"), None, True),
        "low-carb": (food.kind not in _FLESH, None, True),
        "in oil": (fat_g < _FATTY_G, None, True),
        "in syrup": (True, None, True),
        "sweetened": (forms.sugar_g(food) < _FATTY_G, None, True),
        "candied": (food.kind not in ("sweet", "bread", "meat"), None, True),
        "breaded": (True, None, True),
        "fried": (True, None, True),
        "stuffed": (food.family not in ("olive", "cookie", "tortellini"), None, True),
        "whipped": (food.kind in ("dairy", "liquid"), None, True),
        "condensed": (food.kind in ("liquid", "fruit") and food.family != "stock", None, True),
    }  # fmt: skip
    changes, change, is_rough = ways.get(state, (False, None, False))
    if changes and change:
        form.food = change(food)
    if changes and is_rough:
        what = "worked out from" if change else "ordinary"
        form.doubts.append(f"the table has no {state} kind, so this is {what} {food.name}")


def _set_fat_level(form: Form, item: Item) -> None:
    food, fat_g = form.food, forms.fat_g(form.food)
    for token in (token for token in item.tokens if token.part == "percent"):
        if token.value == "fat" or words(food.family) in phrase_set("sold_by_fat"):
            is_lean_share = not token.value and food.kind == "meat" and token.percent >= _LEAST_LEAN
            percent = 100 - token.percent if is_lean_share else token.percent
            if food.family == "cheese" and percent < fat_g * _LOW_FAT_SHARE / 3:
                percent = round(fat_g * _LOW_FAT_SHARE)  # "2% cheddar" is made of 2% milk.
            if token.value or not token.is_in_brackets or percent < fat_g * _ALIKE:
                name = f"{food.name.removeprefix('lean ')}, {percent:g}% fat"
                form.food = forms.at_fat_level(food, percent, name)
            return
