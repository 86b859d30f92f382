"""The description that yt-dlp saves beside a video."""

import json
from pathlib import Path
from typing import NamedTuple

from vnutri.common.errors import InputError
from vnutri.common.files import read_text

DESCRIPTION_ENDINGS = (".description", ".info.json")


class Description(NamedTuple):
    text: str
    title: str | None = None
    """The video's."""


def description_files(video: Path) -> list[Path]:
    """NAME.description, which a user may have edited, comes before NAME.info.json."""
    beside = (video.with_name(video.stem + ending) for ending in DESCRIPTION_ENDINGS)
    return [path for path in beside if path.is_file()]


def read_description(path: Path) -> Description:
    text = read_text(path) if path.stat().st_size else ""
    if path.suffix != ".json":
        return Description(text)
    try:
        info = json.loads(text)
        text, title = info.get("description"), info.get("title")
    except (ValueError, AttributeError, RecursionError) as error:
        raise InputError(f"{path}: not the JSON that yt-dlp writes") from error
    return Description(text if isinstance(text, str) else "", str(title) if title else None)
