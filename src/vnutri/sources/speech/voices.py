"""Finding and hearing a voice on any track or channel."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from vnutri.common.progress import Progress
from vnutri.media.cook import Cook, Part
from vnutri.media.sound import RATE_HZ, Block, Samples, sound_blocks, sound_tracks
from vnutri.media.video import Video
from vnutri.networks.whisper import Span, Word, find_voice, length_s, transcribe, windows
from vnutri.sources.speech.settings import SETTINGS
from vnutri.sources.wording import foods_named


@dataclass(frozen=True)
class Voice:
    """A block of one channel, or of a mix, and where in it someone speaks."""

    start_s: float
    samples: Samples
    spans: Sequence[Span]

    def words(self, spans: Sequence[Span], progress: Progress) -> Iterator[Word]:
        for word in transcribe(self.samples, spans, progress):
            yield word._replace(time_s=self.start_s + word.time_s)

    def times_s(self, span: Span) -> tuple[float, float]:
        return self.start_s + span[0] / RATE_HZ, self.start_s + span[1] / RATE_HZ


def text_of(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)


def hear(cook: Cook, part: Part[Video], progress: Progress) -> list[Word]:
    """The first microphone that names foods, and what later ones say while it is silent. So a
    second cook adds to it, but a dubbed track does not, and the radio cannot hide the cook."""
    heard: list[Word] = []
    taken_s: list[tuple[float, float]] = []
    for microphone in _microphones(cook, part):
        foods = len(foods_named(text_of(heard)))
        is_the_cook = foods >= SETTINGS.least_sampled_foods
        words: list[Word] = []
        own_s: list[tuple[float, float]] = []
        for voice in microphone:
            progress.update("Listening", max(0, voice.start_s - cook.start_s), cook.duration_s)
            spans = [
                span
                for span in voice.spans
                if not is_the_cook or _is_free(*voice.times_s(span), taken_s)
            ]
            own_s += map(voice.times_s, spans)
            for word in voice.words(spans, progress):
                words.append(word)
                progress.update("Listening", max(0, word.time_s - cook.start_s), cook.duration_s)
        if all(_is_free(*span_s, taken_s) for span_s in own_s):
            heard, taken_s = sorted(heard + words, key=lambda word: word.time_s), taken_s + own_s
        elif len(foods_named(text_of(words))) > foods or not heard:
            heard, taken_s = words, own_s
    return heard


def _is_free(start_s: float, end_s: float, taken_s: list[tuple[float, float]]) -> bool:
    return all(end_s <= from_s or start_s >= to_s for from_s, to_s in taken_s)


def survey(cook: Cook, part: Part[Video]) -> tuple[float, Voice | None]:
    """How long someone speaks on the first track with a voice, and a window of that from the
    middle, since a start and an end are seldom about food. Whisper is not run."""
    for microphone in _microphones(cook, part):
        total_s, fullest = 0.0, None
        for voice in microphone:
            total_s += length_s(voice.spans)
            if length_s(voice.spans) > (length_s(fullest.spans) if fullest else 0):
                fullest = voice
        if fullest:
            parts = windows(fullest.spans)
            return total_s, Voice(fullest.start_s, fullest.samples, parts[(len(parts) - 1) // 2])
    return 0.0, None


def _microphones(cook: Cook, part: Part[Video]) -> Iterator[Iterator[Voice]]:
    """Each track, and again if a channel of it has a second voice of its own. Each must be
    read to its end before the next, and only one block is in memory at a time."""
    for track in sound_tracks(part.video):
        counts: list[int] = []
        yield _nth_voices(sound_blocks(cook, part, track), 0, counts)
        if max(counts, default=0) > 1:
            yield _nth_voices(sound_blocks(cook, part, track), 1, counts)


def _nth_voices(blocks: Iterator[Block], number: int, counts: list[int]) -> Iterator[Voice]:
    """It notes in `counts` how many voices each block has."""
    for block in blocks:
        voices = _voices_in(block)
        counts.append(len(voices))
        yield from voices[number : number + 1]


def _voices_in(block: Block) -> list[Voice]:
    """The clearest; or two, where channels hold voices that have nothing in common."""
    found = [Voice(block.start_s, samples, find_voice(samples)) for samples in _signals(block)]
    found = [voice for voice in found if voice.spans]
    for one, other in combinations(found, 2):
        if _likeness(one.samples, other.samples) < SETTINGS.apart_correlation:
            return [one, other]
    best = found[:1]
    for voice in found:
        if length_s(voice.spans) > SETTINGS.clearer_channel * length_s(best[0].spans):
            best = [voice]
    return best


def _likeness(one: Samples, other: Samples) -> float:
    return float(abs(np.corrcoef(one, other)[0, 1]))


def _signals(block: Block) -> list[Samples]:
    """The centre, the mix and each channel, without those that are as good as the same."""
    levels = block.channels.std(axis=1)
    mix = block.channels.sum(axis=0) / len(levels) ** 0.5  # As FFmpeg mixes stereo.
    is_cancelled = mix.std() < SETTINGS.cancelled_share * levels.max()
    candidates = [] if block.centre is None else [block.channels[block.centre]]
    candidates += [mix] * (not is_cancelled) + [block.channels[i] for i in np.argsort(-levels)]
    signals: list[Samples] = []
    for samples in filter(np.std, candidates):
        if all(_likeness(samples, x) < SETTINGS.same_channel_correlation for x in signals):
            signals.append(np.ascontiguousarray(samples))
    return signals
