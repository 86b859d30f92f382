"""Making sense of the files of one drop. Each is used, or the user is told why it is not."""

import contextlib
import json
from dataclasses import dataclass
from pathlib import Path

from vnutri.common.errors import InputError, VNutriError
from vnutri.common.files import read_text, writing
from vnutri.media.cameras import recordings
from vnutri.media.container import open_container, video_stream
from vnutri.media.descriptions import DESCRIPTION_ENDINGS, description_files
from vnutri.media.paths import (
    LEAST_STILLS,
    MEDIA_SUFFIXES,
    PHOTO_SUFFIXES,
    is_photo_name,
    subtitle_files,
)
from vnutri.media.photo import read_header
from vnutri.media.subtitle_names import SUBTITLE_SUFFIXES, Tags
from vnutri.records.results import CORRECTIONS_SUFFIX, Record
from vnutri.review.library import Library, without_folder


@dataclass(frozen=True)
class Drop:
    records: list[Record]
    """The results that joined the library."""
    media: list[Path]
    """The files of a cook to estimate."""
    lacking: list[str]
    """Footage of that cook that cannot be read, which its result must say too."""
    notes: list[str]


def take_in(folder: Path, library: Library) -> Drop:
    """A file that is refused costs no other. It is an error only if nothing is left."""
    files = sorted(folder.iterdir())
    footage = [path for path in files if path.suffix in MEDIA_SUFFIXES]
    unread = _unread_among(footage)
    media = [path for parts in recordings(p for p in footage if p not in unread) for path in parts]
    videos = [path for path in media if path.suffix not in PHOTO_SUFFIXES]
    notes = _pair_subtitles([path for path in files if path.suffix in SUBTITLE_SUFFIXES], videos)
    described = [path for path in files if path.name.endswith(DESCRIPTION_ENDINGS)]
    notes += _without_their_videos(described, videos)
    others = [path for path in files if path.suffix == ".json" and path not in described]
    dropped, unpaired = _pair_corrections(others)
    added, notes = list[Record](), notes + unpaired
    for record in dropped:
        try:
            record.estimate()
            record.move_to(target := library.new_record(record.path.stem))
        except VNutriError as error:
            notes.append(f"{without_folder(error, folder)}.")
            continue
        library.changed(target)
        added.append(target)
    if not (added or media):
        raise InputError(" ".join(notes) or "No file arrived.")
    notes += [f"{len(added)} results were added."] * (len(added) > 1)
    return Drop(added, media, list(unread.values()), notes)


def _unread_among(footage: list[Path]) -> dict[Path, str]:
    """With the cause. If none can be read, the estimate says so; and a run passes over its own
    damaged stills, whose places still count."""
    is_run = sum(map(is_photo_name, footage)) >= LEAST_STILLS
    unread = {}
    for path in footage:
        try:
            if not (is_run and is_photo_name(path)) and not read_header(path):
                with open_container(path) as container:
                    video_stream(container, path)
        except VNutriError as error:
            unread[path] = f"{without_folder(error, path.parent)}. The estimate is made without it."
    return unread if len(unread) < len(footage) else {}


def _pair_subtitles(subtitles: list[Path], videos: list[Path]) -> list[str]:
    """One file that is named after no video is the only video's, unless it names a language."""
    unused = sorted(set(subtitles) - {path for video in videos for path in subtitle_files(video)})
    if unused and not videos:
        return [f"{path.name}: drop subtitles together with their video." for path in unused]
    is_only_one = len(videos) == len(subtitles) == len(unused) == 1
    if is_only_one and not Tags.of(unused[0].stem.partition(".")[2]).is_foreign:
        with writing(unused[0]):
            unused[0].rename(videos[0].with_suffix(unused[0].suffix))
        return [f"{unused[0].name} is taken as the subtitles of {videos[0].name}."]
    return [
        f"{path.name} is not used. Subtitles must be in English, and named after their video."
        for path in unused
    ]


def _without_their_videos(described: list[Path], videos: list[Path]) -> list[str]:
    paired = {path for video in videos for path in description_files(video)}
    alone = [path for path in described if path not in paired]
    return [f"{path.name}: drop a description with the video it is named after." for path in alone]


def _pair_corrections(files: list[Path]) -> tuple[list[Record], list[str]]:
    """By name or, where a browser has renamed them, because there is one of each. With a note
    for any that have no result."""
    logs = [path for path in files if _holds_corrections(path)]
    records = [Record(path) for path in files if path not in logs]
    if len(records) == len(logs) == 1:
        logs = [logs[0].rename(records[0].corrections_path)]
    alone = sorted(set(logs) - {record.corrections_path for record in records})
    return records, [
        f"{path.name}: drop corrections together with their result, "
        f"{path.name.replace(CORRECTIONS_SUFFIX, '.json')}."
        for path in alone
    ]


def _holds_corrections(path: Path) -> bool:
    with contextlib.suppress(VNutriError, ValueError, TypeError, RecursionError):
        return path.name.endswith(CORRECTIONS_SUFFIX) or "steps" in json.loads(read_text(path))
    return False
