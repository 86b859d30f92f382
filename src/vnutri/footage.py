"""The files of one cook, opened only if some stage has no result in the cache."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from vnutri.cache import Arrays, cached, content_key
from vnutri.progress import Progress
from vnutri.selection.scan import Scan

if TYPE_CHECKING:
    from vnutri.media.cook import Cook

# Raise a stage's number when a change to it would alter what it stores.
_STAGE_VERSIONS = {"scan": 1}


@dataclass
class Footage:
    paths: list[Path]
    start_s: float | None
    end_s: float | None
    use_cache: bool
    progress: Progress

    @cached_property
    def cook(self) -> "Cook":
        from vnutri.media.cook import Cook

        return Cook(self.paths, self.start_s, self.end_s)

    @cached_property
    def _key(self) -> list[object]:
        contents = [[path.name, content_key(path)] for path in self.paths] if self.use_cache else []
        return [contents, self.start_s, self.end_s, _is_reference_run()]

    def stage(self, name: str, work_out: Callable[["Cook"], Arrays], *settings: object) -> Arrays:
        """What a stage works out from the cook, given the settings that it depends on."""
        key = [name, _STAGE_VERSIONS[name], self._key, settings]
        return cached(key, lambda: work_out(self.cook), enabled=self.use_cache)

    @cached_property
    def scan(self) -> Scan:
        def work_out(cook: "Cook") -> Arrays:
            from vnutri.selection.scanning import scan_cook

            return scan_cook(cook, self.progress, thorough=_is_reference_run()).to_arrays()

        return Scan.from_arrays(self.stage("scan", work_out))


def _is_reference_run() -> bool:
    return bool(os.environ.get("VNUTRI_REFERENCE"))
