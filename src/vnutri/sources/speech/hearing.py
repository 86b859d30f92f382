"""What is said, as evidence. Nothing is decoded if the cache has the words."""

import json
from typing import TYPE_CHECKING

import numpy as np

from vnutri.common.cache import Arrays, content_key
from vnutri.media.paths import subtitle_files, subtitles_named_after
from vnutri.sources.contract import Case
from vnutri.sources.evidence import Evidence
from vnutri.sources.speech import SPEECH
from vnutri.sources.talk import evidence_in

if TYPE_CHECKING:
    from vnutri.media.cook import Cook


def observe(case: Case, _: Evidence) -> Evidence:
    if (footage := case.footage) is None:
        return Evidence()

    def work_out(cook: Cook) -> Arrays:
        from vnutri.sources.speech.listening import listen

        return {"json": np.array(json.dumps(vars(listen(cook, footage.progress))))}

    # The warnings name files, also those that are not read.
    beside = [
        [
            video.name,
            [path.name for path, _ in subtitles_named_after(video)],
            list(map(content_key, subtitle_files(video))),
        ]
        for video in footage.paths
    ]
    said = json.loads(str(footage.stage("speech", work_out, beside)["json"]))
    heard = evidence_in([(time_s, text) for time_s, text in said["pieces"]], SPEECH, case.lexicon)
    return Evidence(warnings=tuple(said["warnings"])).then(heard)
