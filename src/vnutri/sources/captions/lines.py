"""From the lines read on screen to timed text: captions, ingredient cards and pack sizes."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from rapidfuzz import fuzz

from vnutri.foods.table import Food
from vnutri.language.lexicon import Lexicon
from vnutri.language.match import known_food
from vnutri.language.measures import find_measures, units
from vnutri.language.numbers import tidy
from vnutri.language.talk.sentences import TimedText
from vnutri.language.words import word_set, words
from vnutri.sources.captions import CAPTIONS
from vnutri.sources.captions.labels import apart_from_labels
from vnutri.sources.captions.settings import SETTINGS
from vnutri.sources.contract import Case
from vnutri.sources.evidence import Evidence
from vnutri.sources.talk import evidence_in

if TYPE_CHECKING:
    from vnutri.media.cook import Cook

_NUTRITION_PANEL = re.compile(r"nutrition|per 100|daily value|saturates|\bkj\b|ingredients: .*,")
_PACK_SIZE = re.compile(
    r"\bnet\.? ?(wt|weight)|\d ?(g|kg|ml|l) ?[℮e]$|\d ?(fl\.? )?(oz|lb)\.? ?\(\d"
)
_NOT_FOR_THE_COOK = re.compile(r"@\w|www\.|\.com\b|subscribe|link in")
# Many body cameras print one on every picture. Its last number would count what comes next.
_TIME_STAMP = re.compile(r"\d: ?\d\d: ?\d\d|20\d\d[-/.]\d\d[-/.]\d\d|\d\d[-/.]\d\d[-/.]20\d\d")
# A pack of these usually goes in whole. A bag of flour or a bottle of oil does not.
_USED_WHOLE = re.compile(r"canned |.*(milk|soup|tofu|passata|pasta sauce|pastry|gnocchi)$")
# This is as likely to be a scale in mid-pour, unless a name stands with it or follows at once.
_BARE_WEIGHT = re.compile(r"-?[\d.]+ ?(g|kg|oz|ml|lbs?)?")
_SMALL_WORDS = ("of", "and", "the", "add", "with", "some", "lots")


def observe(case: Case, _: Evidence) -> Evidence:
    if (footage := case.footage) is None:
        return Evidence()

    def work_out(cook: "Cook") -> object:
        from vnutri.sources.captions.screens import read_screens

        return read_screens(cook, footage.scan, footage.progress)

    text = caption_text(footage.timed_stage("text", work_out), case.lexicon, footage.scan.is_stills)
    return apart_from_labels(evidence_in(text, CAPTIONS, case.lexicon), footage.scan)


def caption_text(
    screens: Sequence[tuple[float, list[str]]], lexicon: Lexicon, is_stills: bool = False
) -> TimedText:
    """Each line once, however long it stays or grows word by word. In stills, a line that was on
    the screen before has stayed, however long ago that was."""
    pieces: list[tuple[float, str]] = []
    last_seen: list[tuple[float, int]] = []
    screens_with_names: dict[float, bool] = {}
    for time_s, read in screens:
        lines = [tidy(line) for line in read if not _TIME_STAMP.search(line)]
        lines = [line for line in lines if line and not _NOT_FOR_THE_COOK.search(line)]
        lines = [_with_spaces(line, lexicon) for line in lines]
        if any(map(_NUTRITION_PANEL.search, lines)):
            continue
        if any(map(_PACK_SIZE.search, lines)):
            lines = _pack(lines, lexicon)
        screens_with_names[time_s] = len(lines) <= 2 and any(
            _food_in(line, lexicon) for line in lines
        )
        stayed_s = last_seen[-1][0] if is_stills and last_seen else math.inf
        last_seen = [
            (seen_s, i)
            for seen_s, i in last_seen
            if time_s - seen_s < SETTINGS.remembered_s or seen_s == stayed_s
        ]
        for line in lines:
            same = next((i for _, i in reversed(last_seen) if _is_same(line, pieces[i][1])), None)
            if same is None:
                same = len(pieces)
                pieces.append((time_s, line))
            elif len(line) > len(pieces[same][1]):
                pieces[same] = (pieces[same][0], line)
            last_seen.append((time_s, same))
    return [
        (
            time_s,
            line
            + " ." * (next_s - time_s > SETTINGS.new_sentence_s or _stands_alone(line, lexicon)),
        )
        for (time_s, line), (next_s, next_line) in pairwise([*pieces, (math.inf, "")])
        if not _BARE_WEIGHT.fullmatch(line)
        or (next_s - time_s < SETTINGS.runs_on_s and next_line[0].isalpha())
        or screens_with_names.get(time_s)
    ]


def _with_spaces(line: str, lexicon: Lexicon) -> str:
    """OCR loses the spaces of tightly set text: "2bayleaves"."""
    line = re.sub(r"(?<=\d)(?=[a-z]{3})", " ", line)
    return re.sub(r"[a-z]{7,30}", lambda run: " ".join(_split(run[0], lexicon) or [run[0]]), line)


@lru_cache(maxsize=10_000)
def _split(run: str, lexicon: Lexicon) -> tuple[str, ...] | None:
    """The fewest known words that make up `run`."""

    def is_known(word: str) -> bool:
        known = (lexicon.vocabulary, word_set("descriptors"), units())
        return word in _SMALL_WORDS or (len(word) > 2 and any(words(word)[0] in k for k in known))

    if is_known(run):
        return (run,)
    heads = (run[:length] for length in range(len(run) - 2, 1, -1) if is_known(run[:length]))
    splits = [(head, *rest) for head in heads if (rest := _split(run[len(head) :], lexicon))]
    return min(splits, key=len, default=None)


def _is_same(line: str, earlier: str) -> bool:
    if line.startswith(earlier) or earlier.startswith(line):
        return min(len(line), len(earlier)) > 3 or line == earlier
    return (
        re.findall(r"\d+", line) == re.findall(r"\d+", earlier) and fuzz.ratio(line, earlier) > 88
    )


def _food_in(line: str, lexicon: Lexicon) -> Food | None:
    return known_food(line, lexicon)


def _stands_alone(line: str, lexicon: Lexicon) -> bool:
    """A line of a card, whose amount must not run on into the next line."""
    return any(m.counted for m in find_measures(line)) and _food_in(line, lexicon) is not None


def _pack(lines: list[str], lexicon: Lexicon) -> list[str]:
    names = " ".join(line for line in lines if not _PACK_SIZE.search(line)) or " ".join(lines)
    food = _food_in(names, lexicon)
    if food is None:
        return []
    sized = next(line for line in lines if _PACK_SIZE.search(line))
    size = next((m for m in find_measures(sized) if m.unit and m.unit.is_standard), None)
    if size and (food.kind in ("meat", "fish") or _USED_WHOLE.match(food.name)):
        return [f"a {sized[size.start : size.end]} pack of {food.name}"]
    return [f"{food.name} ."]
