"""What is said in a cook: its subtitles where it has them, otherwise what Whisper hears."""

import numpy as np

from vnutri.common.progress import Progress
from vnutri.media.cook import Cook
from vnutri.media.sound import sound_blocks
from vnutri.media.subtitles import subtitles
from vnutri.networks.whisper import transcribe


def listen(cook: Cook, progress: Progress) -> list[tuple[float, str]]:
    said: list[tuple[float, str]] = []
    for part in cook.videos:
        if part.offset_s > cook.end_s or part.offset_s + part.video.duration_s < cook.start_s:
            continue
        if lines := subtitles(part):
            said += [line for line in lines if cook.holds(np.array([line[0]]))[0]]
            continue
        for start_s, samples in sound_blocks(cook, part):
            progress.update("Listening", max(0, start_s - cook.start_s), cook.duration_s)
            for time_s, word in transcribe(samples, progress):
                said.append((start_s + time_s, word))
                progress.update("Listening", max(0, said[-1][0] - cook.start_s), cook.duration_s)
    return said
