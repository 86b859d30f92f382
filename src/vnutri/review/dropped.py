"""Making sense of the files of one drop. Each is used, or the user is told why it is not."""

import contextlib
import json
from pathlib import Path

from vnutri.common.errors import InputError
from vnutri.common.files import read_text, writing
from vnutri.media.cameras import recordings
from vnutri.media.descriptions import DESCRIPTION_ENDINGS, description_files
from vnutri.media.paths import MEDIA_SUFFIXES, PHOTO_SUFFIXES, subtitle_files
from vnutri.media.subtitle_names import SUBTITLE_SUFFIXES, Tags
from vnutri.records.results import CORRECTIONS_SUFFIX, Record
from vnutri.review.library import Library


def take_in(folder: Path, library: Library) -> tuple[list[Record], list[Path], list[str]]:
    """The results that joined the library, the files of a cook to estimate, and notes to show.
    If anything is refused, nothing is taken."""
    files = sorted(folder.iterdir())
    media = [
        path
        for parts in recordings(p for p in files if p.suffix in MEDIA_SUFFIXES)
        for path in parts
    ]
    videos = [path for path in media if path.suffix not in PHOTO_SUFFIXES]
    notes = _pair_subtitles([path for path in files if path.suffix in SUBTITLE_SUFFIXES], videos)
    described = [path for path in files if path.name.endswith(DESCRIPTION_ENDINGS)]
    _require_their_videos(described, videos)
    dropped = _pair_corrections([p for p in files if p.suffix == ".json" and p not in described])
    for record in dropped:
        record.estimate()
    added = [library.new_record(record.path.stem) for record in dropped]
    for record, target in zip(dropped, added, strict=True):
        record.move_to(target)
        library.changed(target)
    if len(added) > 1:
        notes.append(f"{len(added)} results were added.")
    return added, media, notes


def _pair_subtitles(subtitles: list[Path], videos: list[Path]) -> list[str]:
    """One file that is named after no video is the only video's, unless it names a language."""
    unused = sorted(set(subtitles) - {path for video in videos for path in subtitle_files(video)})
    if unused and not videos:
        raise InputError(f"{unused[0].name}: drop subtitles together with their video.")
    is_only_one = len(videos) == len(subtitles) == len(unused) == 1
    if is_only_one and not Tags.of(unused[0].stem.partition(".")[2]).is_foreign:
        with writing(unused[0]):
            unused[0].rename(videos[0].with_suffix(unused[0].suffix))
        return [f"{unused[0].name} is taken as the subtitles of {videos[0].name}."]
    return [
        f"{path.name} is not used. Subtitles must be in English, and named after their video."
        for path in unused
    ]


def _require_their_videos(described: list[Path], videos: list[Path]) -> None:
    paired = {path for video in videos for path in description_files(video)}
    if alone := [path for path in described if path not in paired]:
        raise InputError(f"{alone[0].name}: drop a description with the video it is named after.")


def _pair_corrections(files: list[Path]) -> list[Record]:
    """By name or, where a browser has renamed them, because there is one of each."""
    logs = [path for path in files if _holds_corrections(path)]
    records = [Record(path) for path in files if path not in logs]
    if len(records) == len(logs) == 1:
        logs = [logs[0].rename(records[0].corrections_path)]
    for path in set(logs) - {record.corrections_path for record in records}:
        result = path.name.replace(CORRECTIONS_SUFFIX, ".json")
        raise InputError(f"{path.name}: drop corrections together with their result, {result}.")
    return records


def _holds_corrections(path: Path) -> bool:
    with contextlib.suppress(ValueError, TypeError, RecursionError):
        return path.name.endswith(CORRECTIONS_SUFFIX) or "steps" in json.loads(read_text(path))
    return False
