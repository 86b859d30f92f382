"""Whisper, run by CTranslate2 in 8-bit integers, and the voice detector that comes with it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vnutri.common.errors import ModelError
from vnutri.common.files import cache_dir
from vnutri.common.progress import Progress
from vnutri.networks.hub import HubModel, reading_weights

WHISPER = HubModel(
    "openai/whisper-small",
    (
        "model.safetensors",
        "config.json",
        "generation_config.json",
        "preprocessor_config.json",
        "tokenizer.json",
        "tokenizer_config.json",
    ),
    970,
    "hears speech",
)
_RATE_HZ = 16_000
_WINDOW_S = 30  # What Whisper takes in at once.
Samples = NDArray[np.float32]
Span = tuple[int, int]
"""The first sample, and the one after the last."""


@dataclass
class Settings:
    voice_probability: float = 0.5
    shortest_voice_ms: int = 250
    shortest_pause_ms: int = 1500
    least_voice_s: float = 0.8
    """Less in a block of minutes is a noise."""
    silence_level: float = 1e-3
    sure_language: float = 0.7
    """A window whose language is less probable has that of the surest window, ..."""
    shortest_window_s: float = 3
    """... as has one that is shorter."""
    least_log_probability: float = -1.0
    most_compression: float = 2.4
    """Text that compresses better is Whisper repeating itself."""


SETTINGS = Settings()


class Word(NamedTuple):
    time_s: float
    text: str
    """In English."""
    language: str
    """The code of the one that was spoken."""


def find_voice(samples: Samples) -> list[Span]:
    """In 16 kHz sound. No span is longer than a window."""
    from faster_whisper.vad import VadOptions, get_speech_timestamps

    if np.abs(samples).max() <= SETTINGS.silence_level:
        return []
    options = VadOptions(
        threshold=SETTINGS.voice_probability,
        min_speech_duration_ms=SETTINGS.shortest_voice_ms,
        min_silence_duration_ms=SETTINGS.shortest_pause_ms,
        max_speech_duration_s=_WINDOW_S,
    )
    spans = [(span["start"], span["end"]) for span in get_speech_timestamps(samples, options)]
    return spans if length_s(spans) >= SETTINGS.least_voice_s else []


def length_s(spans: Sequence[Span]) -> float:
    return sum(end - start for start, end in spans) / _RATE_HZ


def windows(voice: Sequence[Span]) -> list[list[Span]]:
    """Runs of spans, each of which Whisper takes in at once."""
    found: list[list[Span]] = []
    for span in voice:
        if not found or length_s([*found[-1], span]) > _WINDOW_S:
            found.append([])
        found[-1].append(span)
    return found


def transcribe(samples: Samples, voice: Sequence[Span], progress: Progress) -> Iterator[Word]:
    """The spans with a voice, and only those: given sizzling or music, Whisper makes sentences
    up. Without any it is not loaded."""
    from faster_whisper.transcribe import restore_speech_timestamps

    if not voice:
        return
    model, parts = _load(_converted(progress)), windows(voice)
    languages = _languages(model, samples, parts)
    for language, run in groupby(zip(languages, parts, strict=True), key=itemgetter(0)):
        spans = [span for _, window in run for span in window]
        segments, _ = model.transcribe(
            _joined(samples, spans),
            language=language,
            task="transcribe" if language == "en" else "translate",
            beam_size=2,
            temperature=0.0,
            word_timestamps=True,
            condition_on_previous_text=False,
        )
        chunks = [{"start": start, "end": end} for start, end in spans]
        for segment in restore_speech_timestamps(segments, chunks, _RATE_HZ):
            if (
                segment.avg_logprob > SETTINGS.least_log_probability
                and segment.compression_ratio < SETTINGS.most_compression
            ):
                yield from (Word(w.start, w.word.strip(), language) for w in segment.words)


def _languages(model: Any, samples: Samples, parts: list[list[Span]]) -> list[str]:
    detected = [
        model.detect_language(_joined(samples, window))[:2]
        if len(parts) == 1 or length_s(window) >= SETTINGS.shortest_window_s
        else ("en", 0.0)
        for window in parts
    ]
    surest, _ = max(detected, key=itemgetter(1))
    return [code if sure >= SETTINGS.sure_language else surest for code, sure in detected]


def _joined(samples: Samples, spans: Sequence[Span]) -> Samples:
    return np.concatenate([samples[start:end] for start, end in spans])


def language_name(code: str) -> str:
    from transformers.models.whisper.tokenization_whisper import LANGUAGES

    return LANGUAGES.get(code, code).title()


def converted_dir() -> Path:
    return cache_dir() / "models" / f"whisper-small-int8-{WHISPER.revision[:8]}"


def _converted(progress: Progress) -> Path:
    folder = converted_dir()
    if not folder.is_dir():
        source = WHISPER.fetch(progress)
        progress.say("Preparing the speech model for this computer. This happens once.")
        # In a process of its own, which hands the gigabytes that this takes back when it ends.
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent) as draft:
                _convert(source, Path(draft) / "model")
                if not folder.is_dir():  # Another process may have got there first.
                    shutil.move(Path(draft) / "model", folder)
        except OSError as error:
            raise ModelError(f"{folder}: cannot be written ({error.strerror})") from error
    return folder


def _convert(source: Path, out: Path) -> None:
    command = [sys.executable, "-m", "ctranslate2.converters.transformers", "--model", str(source)]
    options = ["--output_dir", str(out), "--quantization", "int8", "--copy_files", "tokenizer.json"]
    done = subprocess.run([*command, *options], capture_output=True, text=True, check=False)
    if done.returncode:
        raise ModelError(
            f"{WHISPER.name}: could not be prepared ({done.stderr.strip().splitlines()[-1:]})"
        )


@cache
def _load(folder: Path) -> Any:
    from faster_whisper import WhisperModel

    threads = min(8, os.cpu_count() or 1)
    with reading_weights(folder, "delete this folder, and it is prepared again"):
        json.loads((folder / "tokenizer.json").read_bytes())  # Or the library would fetch one.
        return WhisperModel(
            str(folder), "cpu", compute_type="int8", cpu_threads=threads, local_files_only=True
        )
