"""What is said in a cook: its subtitles where they are a transcript, or else what Whisper hears."""

from dataclasses import dataclass, field, replace

import numpy as np

from vnutri.common.errors import ModelError, printable
from vnutri.common.progress import Progress
from vnutri.media.cook import Cook, Part
from vnutri.media.video import Video
from vnutri.networks.whisper import Word, language_name
from vnutri.sources.speech.settings import SETTINGS
from vnutri.sources.speech.transcripts import Transcript, transcripts_of
from vnutri.sources.speech.voices import hear, survey, text_of
from vnutri.sources.wording import foods_named

_MOST_NAMED = 3  # A download may come with subtitles in a hundred languages.
_ONLY_A_PART = "it has few of the words that are spoken"


@dataclass(frozen=True)
class Said:
    pieces: list[tuple[float, str]] = field(default_factory=list)
    """Words or lines."""
    warnings: list[str] = field(default_factory=list)


def listen(cook: Cook, progress: Progress) -> Said:
    said = Said()
    for part in cook.videos:
        if part.offset_s <= cook.end_s and part.offset_s + part.video.duration_s >= cook.start_s:
            own = _said_in(cook, part, progress)
            said.pieces.extend(own.pieces)
            said.warnings.extend(own.warnings)
    return said


def _said_in(cook: Cook, part: Part[Video], progress: Progress) -> Said:
    found = transcripts_of(part.video)
    if not (found and found[0].lines):
        return _from_sound(hear(cook, part, progress), part, found)
    on_timeline = [(part.offset_s + time_s, line) for time_s, line in found[0].lines]
    is_held = cook.holds(np.array([time_s for time_s, _ in on_timeline]))
    best = replace(found[0], lines=[on_timeline[i] for i in np.flatnonzero(is_held)])
    try:
        fault = best.fault or _fault_by_ear(best, cook, part, progress)
        heard = hear(cook, part, progress) if fault else []
    except ModelError:
        if best.fault:
            raise
        return Said(
            best.lines, [f"{best.name} is used, but could not be checked against the sound."]
        )
    if heard and _says_more(text_of(heard), best.text, fault):
        return _from_sound(heard, part, [replace(best, fault=fault), *found[1:]])
    warnings = []
    if best.fault:
        warnings.append(f"{best.name} is used, since no more can be heard, although {best.fault}.")
    if best.outside:
        warnings.append(f"{best.name}: not used past the video's end ({best.outside} lines).")
    return Said(best.lines, warnings)


def _fault_by_ear(best: Transcript, cook: Cook, part: Part[Video], progress: Progress) -> str:
    voice_s, sample = survey(cook, part)
    if len(best.text.split()) < SETTINGS.least_words_per_s * voice_s:
        return _ONLY_A_PART
    foods = foods_named(text_of(list(sample.words(sample.spans, progress)))) if sample else set()
    is_of_another_cook = len(foods) >= SETTINGS.least_sampled_foods and (
        len(foods & foods_named(best.text)) < SETTINGS.least_shared_foods * len(foods)
    )
    return "it names other foods than are spoken of" * is_of_another_cook


def _says_more(heard: str, written: str, fault: str) -> bool:
    """The voice may be a song or the radio, under subtitles that the cook wrote."""
    is_fuller = len(heard.split()) >= SETTINGS.more_words * len(written.split())
    if fault == _ONLY_A_PART and not is_fuller:
        return False
    return len(foods_named(heard)) >= min(len(foods_named(written)), SETTINGS.least_sampled_foods)


def _from_sound(heard: list[Word], part: Part[Video], unused: list[Transcript]) -> Said:
    instead = "The sound was listened to instead" + ", but no speech was heard" * (not heard)
    reasons = [
        f"{each.name} is not used: {each.fault or 'it is no better'}."
        for each in unused[:_MOST_NAMED]
    ]
    if len(unused) > _MOST_NAMED:
        reasons.append(f"Nor are {len(unused) - _MOST_NAMED} more.")
    warnings = [f"{' '.join(reasons)} {instead}."] if unused else []
    if languages := sorted(map(language_name, {word.language for word in heard} - {"en"})):
        warnings.append(
            f"{printable(part.video.path.name)}: speech in {' and '.join(languages)} was "
            "translated by the speech model, which gets foods and amounts wrong more often."
        )
    return Said([(word.time_s, word.text) for word in heard], warnings)
