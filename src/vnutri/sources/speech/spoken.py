"""The words of subtitles that the cook speaks, each once: no sounds, lyrics or speakers' names."""

import re
from collections.abc import Sequence

from vnutri.language.measures import find_measures
from vnutri.language.numbers import tidy
from vnutri.language.words import words
from vnutri.media.subtitles import Cue
from vnutri.sources.speech.settings import SETTINGS
from vnutri.sources.wording import foods_named

_NOTES = "♪♫♬♩🎵🎶¶"
_SUNG = re.compile(
    rf"[{_NOTES}]++(?! *$)[^{_NOTES}]*((?<!\n)[{_NOTES}]+)?"  # From a note to the next, or the end.
    rf"|^[^{_NOTES}\n]*[{_NOTES}]+$"  # The last line of a song.
    r"|^[- ]*#(?!\w)[^#]*#?"  # Teletext has no note.
    r"|[(\[](\w+ )?(sings|singing|sung|lyrics)[)\]][\s\S]*",
    re.MULTILINE | re.IGNORECASE,
)
_ASIDE = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|\*[^*\d]+\*")
_LONGEST_NAME_WORDS = 3
_TURN = re.compile(r"^(>>+|[-–—](?!\d)) *", re.MULTILINE)
_SPEAKER = re.compile(
    r"(?:^|(?<=[.!?] ))((?:[A-Z][\w'’.-]* ?){1,3}(?: \d)?) ?:(?!\d)\s*(?=(.*))", re.M
)


def spoken_lines(cues: Sequence[Cue]) -> list[tuple[float, str]]:
    lines: list[tuple[float, str]] = []
    shown: list[str] = []
    until_s = 0.0
    for cue in cues:
        text = _SPEAKER.sub(_unless_a_name, _TURN.sub("", _without_sounds(cue.text)))
        own = [" ".join(line.split()) for line in text.splitlines() if re.search(r"\w", line)]
        if not own:
            continue
        before = shown if cue.start_s - until_s < SETTINGS.rolling_gap_s else []
        lines += [(cue.start_s, line) for line in _new_lines(own, before)]
        shown, until_s = own, cue.end_s
    return [(time_s, line + " ." * _is_of_a_list(line)) for time_s, line in lines]


def _is_of_a_list(line: str) -> bool:
    """The amount of "Butter: 100 g" must not run on into the next line."""
    text = tidy(line)
    measures = find_measures(text)
    return bool(
        line[0].isupper()
        and not line.endswith(".")
        and measures
        and measures[-1].end == len(text)
        and len(name := text[: measures[0].start].split()) <= _LONGEST_NAME_WORDS
        and foods_named(" ".join(name))
        and not {",", "and", "then", "with"} & set(words(" ".join(name)))
    )


def _without_sounds(text: str) -> str:
    return _ASIDE.sub(_unless_a_sound, _SUNG.sub(" ", text)).replace("\n ", "\n").strip()


def _unless_a_sound(aside: re.Match[str]) -> str:
    """ "(about 100 g)" and "butter (or oil)" are the cook's words, "(oil sizzles)" is not."""
    inside, before = aside[0][1:-1], aside.string[: aside.start()].rpartition("\n")[2]
    if re.search(r"[\d¼-¾⅐-⅞]", inside) and ":" not in inside:
        return aside[0] if re.search(r"\w", before) else inside
    is_mid_sentence = aside[0][0] == "(" and re.search(r"[\w,)] *$", before)
    is_a_remark = re.match(r"(or|not?|optional|if|for|to|about|i|you)\b", inside)
    return aside[0] if is_mid_sentence and is_a_remark else " "


def _unless_a_name(label: re.Match[str]) -> str:
    """ "GINGER: Hello" has a speaker, but "Ginger: 1 tbsp" an ingredient."""
    rest = tidy(label[2])
    heads_an_amount = any(m.start == 0 and m.counted for m in find_measures(rest))
    is_a_name = label[1].isupper() or foods_named(label[1])
    return "" if is_a_name and not (heads_an_amount and not foods_named(rest)) else label[0]


def _new_lines(lines: list[str], before: list[str]) -> list[str]:
    """Rolling captions show a line again above the next, or again with another word."""
    kept = next((n for n in range(len(lines), 0, -1) if lines[:n] == before[-n:]), 0)
    if kept or not before:
        return lines[kept:]
    for first in range(len(before)):
        shown, text = " ".join(before[first:]), " ".join(lines)
        if f"{text} ".startswith(f"{shown} "):
            return [rest] if (rest := text[len(shown) :].strip()) else []
    return lines
