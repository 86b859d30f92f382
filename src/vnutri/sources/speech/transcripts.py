"""Which of a video's subtitles may be a transcript of it, judged without its sound."""

import re
from dataclasses import dataclass, replace

from vnutri.language.english import is_english
from vnutri.media.subtitles import Subtitles, subtitles_of
from vnutri.media.video import Video
from vnutri.sources.speech.settings import SETTINGS
from vnutri.sources.speech.spoken import spoken_lines
from vnutri.sources.wording import foods_named

_HOUR_S = 3600


@dataclass(frozen=True)
class Transcript:
    name: str
    lines: list[tuple[float, str]]
    """Within the video, and timed from its start. There are none if it cannot be used."""
    fault: str = ""
    """With one, the lines serve only if listening gives less."""
    outside: int = 0
    """How many lines lie past the video's end."""

    @property
    def text(self) -> str:
        return " ".join(line for _, line in self.lines)


def transcripts_of(video: Video) -> list[Transcript]:
    """The best first."""
    found = [_judged(subtitles, video.duration_s) for subtitles in subtitles_of(video)]
    fullest = max((len(each.text) for each in found if not each.fault), default=0)

    def rank(each: Transcript) -> tuple[bool, ...]:
        is_short = len(each.text) < SETTINGS.full_share * fullest
        return not each.lines, bool(each.fault), is_short, not foods_named(each.text)

    return sorted(found, key=rank)


def _judged(subtitles: Subtitles, duration_s: float) -> Transcript:
    whole = Transcript(subtitles.name, spoken_lines(subtitles.cues))
    if fault := _why_unusable(subtitles, whole):
        return Transcript(whole.name, [], fault)
    # An editor's timeline starts at one hour, or ten.
    shift_s = whole.lines[0][0] // _HOUR_S * _HOUR_S if whole.lines[0][0] > duration_s else 0
    lines = [
        (min(time_s - shift_s, duration_s), line)
        for time_s, line in whole.lines
        if time_s - shift_s < duration_s + SETTINGS.late_s
    ]
    inside = replace(whole, lines=lines, outside=len(whole.lines) - len(lines))
    if shift_s or inside.outside > SETTINGS.most_outside_share * len(whole.lines):
        return replace(inside, fault="its times lie outside the video")
    if subtitles.tags.is_partial:
        return replace(inside, fault="it is marked as forced, signs or a commentary")
    return inside if foods_named(inside.text) else replace(inside, fault="it names no food")


def _why_unusable(subtitles: Subtitles, whole: Transcript) -> str:
    if subtitles.error:
        return subtitles.error
    if subtitles.tags.is_foreign:
        return "it is marked as another language than English"
    if not whole.lines:
        return "it holds no speech"
    wordings = {re.sub(r"[\W\d]+", "", line) for _, line in whole.lines}
    is_one_wording = len(wordings) < SETTINGS.least_distinct_share * len(whole.lines)
    if (is_one_wording or not any(wordings)) and not foods_named(whole.text):
        return "it holds a clock or a camera's data, not speech"
    return "" if is_english(whole.text) else "it is not in English"
