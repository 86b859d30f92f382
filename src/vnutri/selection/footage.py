"""The files of one cook, opened only if some stage has no result in the cache."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from vnutri.common.cache import Arrays, cached, digest
from vnutri.common.errors import MediaError
from vnutri.common.files import StrPath, file_stamp
from vnutri.common.progress import Progress
from vnutri.common.provenance import FileId, code_digest
from vnutri.foods.typical import Floats
from vnutri.media.paths import choose_media, is_photo_name
from vnutri.selection.final_dish import choose_final_frame, final_dish_weights
from vnutri.selection.keyframes import Keyframe, WindowScores, choose_keyframes
from vnutri.selection.scan import Scan
from vnutri.selection.zero_shot import score_windows

if TYPE_CHECKING:
    from vnutri.media.cook import Cook


@dataclass
class Footage:
    paths: list[Path]
    start_s: float | None
    end_s: float | None
    use_cache: bool
    progress: Progress
    left_out_s: tuple[tuple[float, float], ...] = ()
    warnings: tuple[str, ...] = ()
    """Of files that were given, but left out."""
    interval_s: float | None = None
    """Between stills that have no times of their own. If it is 0, photos are never a run."""
    _done: dict[str, Arrays] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self._stamps = list(map(file_stamp, self.paths))

    @classmethod
    def open(
        cls,
        given: StrPath | Iterable[StrPath],
        progress: Progress,
        start_s: float | None = None,
        end_s: float | None = None,
        *,
        use_cache: bool = True,
        interval_s: float | None = None,
    ) -> Footage:
        paths, warnings = choose_media(given)
        return cls(paths, start_s, end_s, use_cache, progress, (), tuple(warnings), interval_s)

    @cached_property
    def cook(self) -> Cook:
        from vnutri.media.cook import Cook

        return Cook(self.paths, self.start_s, self.end_s, self.left_out_s, self.interval_s)

    @cached_property
    def files(self) -> tuple[FileId, ...]:
        return tuple(FileId.of(path, use_cache=self.use_cache) for path in self.paths)

    @cached_property
    def _key(self) -> list[object]:
        contents = [file.sha256 for file in self.files] if self.use_cache else []
        # Names may set the order of stills.
        names = [path.name for path in self.paths if is_photo_name(path)]
        timing = [self.start_s, self.end_s, self.interval_s, names, *self.left_out_s]
        return [digest([contents, timing]), _is_reference_run()]

    def stage(self, name: str, work_out: Callable[[Cook], Arrays], *settings: object) -> Arrays:
        """What a stage works out from the cook, given the settings that it depends on."""

        def checked() -> Arrays:
            arrays = work_out(self.cook)
            # Or what was read from one content would be kept under the hash of another.
            for path, stamp in zip(self.paths, self._stamps, strict=True):
                if file_stamp(path) != stamp:
                    raise MediaError(f"{path}: the file changed while it was being read")
            return arrays

        key = json.dumps([name, code_digest(), self._key, settings])
        if key not in self._done:
            self._done[key] = cached(key, checked, enabled=self.use_cache)
        return self._done[key]

    def timed_stage(
        self, name: str, work_out: Callable[[Cook], object], *settings: object
    ) -> list[tuple[float, Any]]:
        """A stage that gives a list of times, each with a JSON value."""
        stored = self.stage(
            name, lambda cook: {"json": np.array(json.dumps(work_out(cook)))}, *settings
        )
        return [(time_s, value) for time_s, value in json.loads(str(stored["json"]))]

    @cached_property
    def window_scores(self) -> WindowScores:
        return score_windows(self.scan)

    @property
    def keyframes(self) -> tuple[Keyframe, ...]:
        scores = self.window_scores
        return choose_keyframes(scores, self.scan.embeddings_at(scores.times_s))

    @property
    def final_time_s(self) -> float:
        return round(float(self.scan.times_s[choose_final_frame(self.scan, self.final_weights)]), 3)

    @cached_property
    def final_weights(self) -> Floats:
        return final_dish_weights(self.scan, self.window_scores)

    def stretch(self, start_s: float, end_s: float) -> Footage:
        """A part of the footage. It is not looked through again."""
        part = replace(self, start_s=start_s, end_s=end_s)
        part.files, part.cook = self.files, self.cook.between(start_s, end_s)
        part.scan = self.scan.between(start_s, end_s)
        return part

    @cached_property
    def scan(self) -> Scan:
        def work_out(cook: Cook) -> Arrays:
            from vnutri.selection.scanning import scan_cook

            return scan_cook(cook, self.progress, thorough=_is_reference_run()).to_arrays()

        # Its warnings name the files.
        return Scan.from_arrays(self.stage("scan", work_out, [path.name for path in self.paths]))


def _is_reference_run() -> bool:
    return bool(os.environ.get("VNUTRI_REFERENCE"))
