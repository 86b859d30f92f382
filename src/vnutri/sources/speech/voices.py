"""Finding and hearing a voice on any track or channel."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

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
    """The first track that names a food, and what later ones say while it is silent. So a second
    microphone adds to it, but a dubbed track does not, and a song cannot hide the cook."""
    heard: list[Word] = []
    taken_s: list[tuple[float, float]] = []
    for track in sound_tracks(part.video):
        words: list[Word] = []
        earlier_s = list(taken_s)
        for voice in _voices(cook, part, track):
            progress.update("Listening", max(0, voice.start_s - cook.start_s), cook.duration_s)
            spans = [span for span in voice.spans if _is_free(*voice.times_s(span), earlier_s)]
            taken_s += map(voice.times_s, spans)
            for word in voice.words(spans, progress):
                words.append(word)
                progress.update("Listening", max(0, word.time_s - cook.start_s), cook.duration_s)
        if earlier_s:
            heard = sorted(heard + words, key=lambda word: word.time_s)
        elif foods_named(text_of(words)):
            heard = words
        else:
            heard, taken_s = heard or words, []
    return heard


def _is_free(start_s: float, end_s: float, taken_s: list[tuple[float, float]]) -> bool:
    return all(end_s <= from_s or start_s >= to_s for from_s, to_s in taken_s)


def survey(cook: Cook, part: Part[Video]) -> tuple[float, Voice | None]:
    """How long someone speaks on the first track with a voice, and a window of that from the
    middle, since a start and an end are seldom about food. Whisper is not run."""
    for track in sound_tracks(part.video):
        total_s, fullest = 0.0, None
        for voice in _voices(cook, part, track):
            total_s += length_s(voice.spans)
            if length_s(voice.spans) > (length_s(fullest.spans) if fullest else 0):
                fullest = voice
        if fullest:
            parts = windows(fullest.spans)
            return total_s, Voice(fullest.start_s, fullest.samples, parts[(len(parts) - 1) // 2])
    return 0.0, None


def _voices(cook: Cook, part: Part[Video], track: int) -> Iterator[Voice]:
    for block in sound_blocks(cook, part, track):
        best = None
        for samples in _signals(block):
            spans = find_voice(samples)
            if best is None or length_s(spans) > SETTINGS.clearer_channel * length_s(best.spans):
                best = Voice(block.start_s, samples, spans)
        if best:
            yield best


def _signals(block: Block) -> list[Samples]:
    """The centre, the mix and each channel, without those that are as good as the same."""
    levels = block.channels.std(axis=1)
    mix = block.channels.sum(axis=0) / len(levels) ** 0.5  # As FFmpeg mixes stereo.
    is_cancelled = mix.std() < SETTINGS.cancelled_share * levels.max()
    candidates = [] if block.centre is None else [block.channels[block.centre]]
    candidates += [mix] * (not is_cancelled) + [block.channels[i] for i in np.argsort(-levels)]
    signals: list[Samples] = []
    for samples in filter(np.std, candidates):
        likeness = (abs(np.corrcoef(samples, other)[0, 1]) for other in signals)
        if max(likeness, default=0) < SETTINGS.same_channel_correlation:
            signals.append(np.ascontiguousarray(samples))
    return signals
