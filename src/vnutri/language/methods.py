"""How a dish is cooked, from the words of its steps, its title or its cook."""

import re
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

from vnutri.foods.cooking import Cooking, Method, Origin
from vnutri.language.numbers import tidy

# In the order in which they stand for a dish that has several: a stew's onions are fried first,
# and a lasagne's sauce is simmered before it is baked.
_DOING: dict[Method, str] = {
    "baked": r"bake|baking (for|until|time)|roast(ing)?|air.?fry(er)?"
    r"|(?<!dutch )(?<!microwave )oven",
    "simmered": r"simmer\w*|brais(e|ing)|stew(ing)?|poach(ing)?|crock.?pot"
    r"|(slow|pressure).?cook\w*",
    "grilled": r"grill(ing)?|broil(er|ing)?|barbecue(?! sauce)",
    "steamed": r"steam(er|ing)?(?! (to )?escape)",
    "fried": r"fry(ing)?|saut[eé]\w*|sear(ing)?|skillet|wok|griddle|scramble|brown the"
    r"|heat (the |some |a )?(\w+ )?(oil|pan|ghee)",
    "boiled": r"boil(ing)?|blanch|parboil",
    "reheated": r"reheat|microwave|warm (it )?through",
}
_CALLED: dict[Method, str] = {
    "raw": r"no.?(bake|cook)|raw|overnight|gazpacho|tartare|carpaccio|sashimi|poke",
    "baked": r"baked?|roast(ed)?|air.?fr(yer|ied)|tray.?bake|sheet.?pan",
    "simmered": r"braised|stew(ed)?|poached|(slow|pressure).?cook\w*|crock.?pot|instant pot|mulled",
    "grilled": r"grilled|broiled|barbecued|chargrilled",
    "steamed": r"steamed",
    "fried": r"fried|fry|saut[eé]e?d?|seared",
    "boiled": r"boiled|mashed",
}
_NOT_DONE = re.compile(r"\b(no need to|do not|don['’]?t|never|without|not|no)[ -](let it )?\w+")
_OTHER_HEAT = re.compile(r"\b(cook\w*|heat\w*|hot|melt\w*|toast\w*|warm\w*|pan|saucepan|pot)\b")
_COLD_WORK = re.compile(r"\b(mix|toss|blend|whisk|stir|combine|chill|arrange|shake)\b")
_DRAINED = re.compile(r"\b(drain|strain|slotted)")
_TIME = re.compile(r"(\d+ \d/[1-9]|\d/[1-9]|\d+(?:\.\d+)?|\ban) ?(min|h(?:ou)?r)")
_WAITING = re.compile(r"\b(cool|chill|rest|marina|soak|rise|prove|refrigerat|fridge|stand|freez)")
_MOST_MINUTES, _MOST_CHARS = 24 * 60, 2000


def cooking_called(title: str) -> Cooking | None:
    """What comes after "with" or "and" is a side: "fish stew with roasted peppers"."""
    name = re.split(r"\b(?:with|and|on|in)\b", title.lower())[0]
    return next((Cooking(m, "title") for m, said in _CALLED.items() if _has(said, name)), None)


def cooking_told(lines: Iterable[str], origin: Origin, title: str = "") -> Cooking | None:
    """None if the words do not say. Of the methods that they name, the title's stands."""
    sentences = [
        _NOT_DONE.sub("", sentence[:_MOST_CHARS].lower())
        for line in lines
        for sentence in re.split(r"(?<=[.!?;])\s", line)
    ]
    text = " ".join(sentences)
    counts = Counter(m for each in sentences for m, said in _DOING.items() if _has(said, each))
    if not counts:
        is_cold = origin == "steps" and _COLD_WORK.search(text) and not _OTHER_HEAT.search(text)
        return Cooking("raw", origin) if is_cold else None
    called = cooking_called(title)
    # Talk wanders, so there it is what is said most.
    method = max((m for m in _DOING if m in counts), key=lambda m: counts[m] * (origin == "talk"))
    method = called.method if called and called.method in counts else method
    if "boiled" in counts and method in ("boiled", "fried") and not _DRAINED.search(text):
        method = "simmered" if not (called and called.method == method) else method
    elif (
        method == "simmered"
        and "fried" not in counts
        and _DRAINED.search(text.rpartition("simmer")[2])
    ):
        method = "boiled"
    return Cooking(method, origin, _longest_minutes(sentences))


def _has(pattern: str, text: str) -> bool:
    return bool(re.search(rf"\b(?:{pattern})\b", text))


def _longest_minutes(sentences: list[str]) -> float | None:
    heated = "|".join(("cook", *_DOING.values()))
    minutes = [
        float(sum(map(Fraction, count.replace("an", "1").split()))) * (1 if unit == "min" else 60)
        for sentence in sentences
        if _has(heated, sentence)
        for count, unit in _TIME.findall(tidy(_WAITING.split(sentence)[0]))
    ]
    return max((each for each in minutes if 0 < each <= _MOST_MINUTES), default=None)
