"""From the lines read on screen to timed text: captions, ingredient cards and pack sizes."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz import fuzz

from vnutri.language.lexicon import Lexicon
from vnutri.language.match import known_food
from vnutri.language.measures import find_measures
from vnutri.language.numbers import tidy
from vnutri.language.talk.sentences import TimedText
from vnutri.sources.captions.settings import SETTINGS
from vnutri.sources.captions.wording import FRACTION_GLYPH, has_amount, is_of_a_recipe, mended
from vnutri.sources.wording import foods_named

_NUTRITION_PANEL = re.compile(
    r"nutrition(?!al yeast)|per 100|daily value|saturates|\bkj\b|ingredients: [^\d]*,"
)
_NET_WEIGHT = re.compile(r"\bnet\.? ?(wt|weight)|\d ?(g|kg|ml|l) ?[℮e]$")
_TWO_WEIGHTS = re.compile(r"\d ?(fl\.? )?(oz|lb)\.? ?\(\d")
# Many body cameras print one on every picture. Its last number would count what comes next.
_TIME_STAMP = re.compile(
    r"(\d+[-/.]\d\d?[-/.]\d+ ?)?\d+: ?\d\d([:.] ?\d+)*( ?[ap]m\b)?"
    r"|20\d\d[-/.]\d\d[-/.]\d+|\d\d[-/.]\d\d[-/.]20\d+"
)
# A pack of these usually goes in whole. A bag of flour or a bottle of oil does not.
_USED_WHOLE = re.compile(r"canned |.*(milk|soup|tofu|passata|pasta sauce|pastry|gnocchi)$")
# This is as likely to be a scale in mid-pour, unless a name stands with it or follows at once.
_BARE_WEIGHT = re.compile(r"-?[\d.]+ ?(g|kg|oz|ml|lbs?)?")
_STOP = " ."


def caption_text(
    screens: Sequence[tuple[float, list[str]]], lexicon: Lexicon, is_stills: bool = False
) -> TimedText:
    """Each line once, however long it stays or grows word by word. In stills, a line that was on
    the screen before has stayed, however long ago that was. " ." ends a sentence."""
    pieces: list[tuple[float, str]] = []
    last_seen: list[tuple[float, int]] = []
    stops: set[int] = set()
    screens_with_names: dict[float, bool] = {}
    for time_s, read in screens:
        lines = _for_the_cook(read, lexicon)
        screens_with_names[time_s] = len(lines) <= 2 and any(
            foods_named(line, lexicon) for line, _ in lines
        )
        before_s = last_seen[-1][0] if last_seen else None
        last_seen = [
            (seen_s, i)
            for seen_s, i in last_seen
            if time_s - seen_s < SETTINGS.remembered_s or (is_stills and seen_s == before_s)
        ]
        taken: set[int] = set()  # Two lines of one screen are never the same line.
        for line, is_stopped in lines:
            # Captions that show a word at a time come back to "g" and "of".
            is_a_word = len(line.split()) <= 2 and not foods_named(line, lexicon)
            earlier = (
                i
                for seen_s, i in reversed(last_seen)
                if i not in taken
                and (seen_s == before_s or not is_a_word)
                and _is_same(line, pieces[i][1], time_s - seen_s, lexicon)
            )
            same = next(earlier, len(pieces))
            if same == len(pieces):
                pieces.append((time_s, line))
            pieces[same] = (pieces[same][0], max(line, pieces[same][1], key=_fullness))
            last_seen.append((time_s, same))
            taken.add(same)
            stops |= {same} if is_stopped else set()
    text = []
    for i, ((time_s, line), (next_s, after)) in enumerate(pairwise([*pieces, (math.inf, "")])):
        runs_on = next_s - time_s < SETTINGS.runs_on_s and after[0].isalpha() and i not in stops
        if not _BARE_WEIGHT.fullmatch(line) or runs_on or screens_with_names.get(time_s):
            is_last = i in stops or next_s - time_s > SETTINGS.new_sentence_s
            text.append((time_s, line + _STOP * (is_last or _stands_alone(line, lexicon))))
    return text


def _for_the_cook(read: list[str], lexicon: Lexicon) -> list[tuple[str, bool]]:
    """The lines of a screen, each with whether it ends its sentence."""
    lines = [
        (text, line.endswith(_STOP))
        for line in read
        if (text := mended(_TIME_STAMP.sub(" ", line.removesuffix(_STOP)), lexicon))
    ]
    texts = [text for text, _ in lines]
    if any(map(_NUTRITION_PANEL.search, texts)):
        return []
    sized = next((text for text in texts if _is_a_packs_size(text, lexicon)), None)
    return lines if sized is None else [(text, True) for text in _pack(texts, sized, lexicon)]


def _is_a_packs_size(line: str, lexicon: Lexicon) -> bool:
    """A recipe gives two units too, but names the food with them."""
    is_bare = _TWO_WEIGHTS.search(line) and not is_of_a_recipe(line, lexicon)
    return bool(_NET_WEIGHT.search(line) or is_bare)


def _is_same(line: str, earlier: str, gap_s: float, lexicon: Lexicon) -> bool:
    if line.startswith(earlier) or earlier.startswith(line):
        return min(len(line), len(earlier)) > 3 or line == earlier
    foods, earlier_foods = foods_named(line, lexicon), foods_named(earlier, lexicon)
    letters, earlier_letters = (re.sub(r"[^a-z]|s\b", "", text) for text in (line, earlier))
    # An amount that counts up, slides in or is misread once is one amount.
    if foods and gap_s < SETTINGS.read_again_s and letters.endswith(earlier_letters or " "):
        return True
    if foods and earlier_foods and foods != earlier_foods:
        return False
    is_same_amount = re.findall(r"\d+", tidy(line)) == re.findall(r"\d+", tidy(earlier))
    return is_same_amount and fuzz.ratio(line, earlier) > SETTINGS.same_line


def _fullness(line: str) -> tuple[bool, bool, int]:
    return has_amount(line), not FRACTION_GLYPH.search(line), len(line)


def _stands_alone(line: str, lexicon: Lexicon) -> bool:
    """A line of a card, whose amount must not run on into the next line."""
    return has_amount(line) and bool(foods_named(line, lexicon))


def _pack(lines: list[str], sized: str, lexicon: Lexicon) -> list[str]:
    names = " ".join(line for line in lines if line != sized) or sized
    food = known_food(names, lexicon)
    if food is None:
        return []
    sized = tidy(sized)
    size = next((m for m in find_measures(sized) if m.is_standard), None)
    if size and (food.kind in ("meat", "fish") or _USED_WHOLE.match(food.name)):
        return [f"a {sized[size.start : size.end]} pack of {food.name}"]
    return [food.name]
