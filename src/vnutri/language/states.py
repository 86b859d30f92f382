"""The form in which a food is meant: canned, cooked, low-fat, 5% fat."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from vnutri.foods import forms
from vnutri.foods.own import OWN_SOURCE
from vnutri.foods.table import Food
from vnutri.foods.yields import is_dry_grain
from vnutri.language.derived import LOW_FAT_SHARE, worked_out
from vnutri.language.items import Item
from vnutri.language.lexicon import Lexicon
from vnutri.language.match import Match
from vnutri.language.measures import Measure
from vnutri.language.pieces import Piece, pieces_of
from vnutri.language.tokens import meanings
from vnutri.language.words import Words, find_names, language, phrase_set, word_set, words

# After the name these tell what the cook is to do: "1 cup rice, cooked" was measured dry.
_STEPS = ("cooked", "soaked", "whipped", "fried")
# And so do these, unless they stand alone there, as in "almonds, ground".
_STEPS_OR_KINDS = ("dry", "ground", "fresh", "stuffed")
_SAME_ROW_AS = {
    "weighed-cooked": "cooked",
    "minced": "ground",
    "dry": "dried",
    "swollen": "sprouted",
}
_OF_WEIGHING = ("canned", "bone-in", "boneless", "as-bought", "whole")
CANS_G = (400, 425, 440, 540, 800, 850)
_DRAINED_CANS_G = (235, 480)
_HELPINGS = ("katori", "bowl", "serving", "pouch", "ladle")
_ALIKE, _MOST_SWELLING, _LEAST_LEAN, _MOST_FAT_OF_MILK = 1.3, 3, 70, 4
_LEAST_FAT_OF_BUTTER = 38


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
    states, later = _states(match, item)
    is_own = match.food.source == OWN_SOURCE  # It is as its user has described it.
    for food, doubt, is_refuse in (
        [Piece(match.food)] if is_own else pieces_of(match, item, lexicon)
    ):
        said = match.head.words if food is match.food else words(food.name)
        form = Form(food, said, set(states), later, [doubt], is_refuse)
        if not is_own:
            _imply_states(form, item)
            for state in language()["state"]:
                if state == "defatted":  # It is the last, and takes from the stated fat.
                    _set_fat_level(form, item)
                if state in form.states and not _move_to_row(form, state, lexicon):
                    form.food, doubt = worked_out(form.food, state)
                    form.doubts.append(doubt)
        # A name such as "canned beans" has picked its row, but still tells how it was weighed.
        own = (meaning for *_, meaning in find_names(match.head.words, meanings()))
        form.states |= {value for _, value in own if value in _OF_WEIGHING}
        yield form


def _states(match: Match, item: Item) -> tuple[set[str], set[str]]:
    states, later = set[str](), set[str]()
    for token in item.name:
        # A name that gives way to a later one still gives its state: "ground beef sirloin".
        part, state = meanings().get(token.words[:1], ("", "")) if token.food else token.role
        if part == "state" and not match.head.start <= token.start < match.head.end:
            states.add(state)
    is_washed = any(
        token.text in ("washed", "rinsed", "patted", "drained", "spun", "cleaned")
        for token in item.tokens
    )
    for remark in item.remarks:
        for token in (token for token in remark if token.part == "state"):
            is_label = len(remark) == 1 and (token.value not in _STEPS or token.is_in_brackets)
            is_label |= any(other.text in ("the", "ones", "kind", "sort") for other in remark)
            # "Rice, 1 cup cooked" says how it was measured, if that is its only measure.
            is_label |= len(remark) == 2 and [s.measure for s in item.stated] == [remark[0].measure]
            is_step = token.value in _STEPS + _STEPS_OR_KINDS and not is_label
            is_step |= token.value == "dried" and is_washed
            is_step |= token.text == "rehydrated" and not token.is_in_brackets
            (later if is_step else states).add(token.value)
            later |= {token.value} & {"drained"}
    return states, later


def _imply_states(form: Form, item: Item) -> None:
    """From the unit, and from what is done to the food."""
    food, states = form.food, form.states
    is_by_cup = "cup" in item.units and not any(s.measure.is_mass for s in item.stated)
    if food.kind not in ("meat", "fish"):
        states.discard("minced")
    if "drained" in states and food.family == "minced meat":
        states.add("defatted")
    if "swollen" in states:
        states.discard("soaked")
    if "bone-in" in states and "skinless" not in states and food.family == "chicken":
        states.add("skin-on")
    if states & {"raw", "dried", "dry"}:
        states -= {"cooked", "weighed-cooked"}
    elif item.units & {"can", "jar"}:
        states.add("canned")
    elif forms.takes_up_water(food) and not item.units.isdisjoint(_HELPINGS):
        states.add("cooked")
    elif forms.is_raw_flesh(food):
        is_shredded = food.kind == "meat" and any(t.text == "shredded" for t in item.name)
        states |= {"cooked"} if is_shredded or (is_by_cup and "cooked" in form.later) else set()
    elif is_dry_grain(food) and item.stated and "cooked" in form.later:
        form.doubts.append(f'taken as measured dry; write "cooked {food.name}" if it was not')
    elif forms.is_pulse(food) and item.stated:
        _guess_state_of_pulse(form, item.stated[0].measure, is_by_cup)


def _guess_state_of_pulse(form: Form, measure: Measure, is_by_cup: bool) -> None:
    told = ("soaked", "swollen", "cooked", "weighed-cooked", "canned", "fresh", "frozen")
    if form.food.family == "lentils" or not (form.states | form.later).isdisjoint(told):
        return
    is_sold_cooked = not word_set("sold_cooked").isdisjoint(form.said)
    if "drained" in form.states:
        form.states.add("canned")
    elif is_sold_cooked and (is_by_cup or measure.is_like(CANS_G + _DRAINED_CANS_G)):
        form.states.add("canned")
        form.doubts.append('taken as canned; write "dried" if they were')
    else:
        form.doubts.append('taken as dry; write "cooked" or "canned" if they were')


def _move_to_row(form: Form, state: str, lexicon: Lexicon) -> bool:
    """To the table's own row for the state. False if there is none."""
    food, name = form.food, words(_SAME_ROW_AS.get(state, state))
    is_in_name = any(set(name) <= set(own) for own in (form.said, words(food.name)))
    if is_in_name or (state == "whole" and food.kind != "meat"):
        return True
    # Low-fat cheddar is low-fat cheese, but low-fat ricotta is not.
    family = words(food.family)
    least, most = sorted(each.kcal_per_g for each in (food, lexicon.by_words.get(family, food)))
    is_typical = most < _ALIKE * least and state not in ("whole", "lean")
    is_typical &= food.kind not in ("spice", "herb")
    for own in (form.said, words(food.name), *[family] * is_typical):
        for key in (name + own, own + name):
            if row := lexicon.by_words.get(key):
                form.food, form.said = _keeping_size(row, food) if own == family else row, key
                return True
    return False


def _keeping_size(row: Food, said: Food) -> Food:
    """A cooked chicken thigh is cooked chicken, but one of them is still a thigh."""
    if said.name == said.family or not ("each" in said.portions_g and row.kcal_per_g):
        return row
    factor = min(said.kcal_per_g / row.kcal_per_g, _MOST_SWELLING)
    kept = {key: said.portions_g[key] for key in ("bone", "bones") if key in said.portions_g}
    kept |= {key: row.portions_g[key] for key in ("cup", "can", "drained") if key in row.portions_g}
    return replace(row, portions_g=kept | {"each": said.portions_g["each"] * factor})


def _set_fat_level(form: Form, item: Item) -> None:
    food, fat_g = form.food, forms.fat_g(form.food)
    token = next((token for token in item.tokens if token.part == "percent"), None)
    if token is None:
        return
    percent = token.percent
    if token.value != "fat":
        if food.kind == "meat" and percent >= _LEAST_LEAN:
            percent = 100 - percent
        is_likely = _LEAST_FAT_OF_BUTTER * (fat_g > _LEAST_LEAN) <= percent <= _ALIKE * fat_g + 1
        is_bakers_share = token.is_in_brackets and not is_likely
        if words(food.family) not in phrase_set("sold_by_fat") or is_bakers_share:
            return
        if food.family == "cheese" and percent <= _MOST_FAT_OF_MILK < fat_g / 3:
            percent = round(fat_g * LOW_FAT_SHARE)  # "2% cheddar" is made of 2% milk.
    name = f"{food.name.removeprefix('lean ')}, {percent:g}% fat"
    form.food = forms.at_fat_level(food, percent, name)
