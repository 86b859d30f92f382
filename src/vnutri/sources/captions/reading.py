"""The text on screen, as evidence."""

import json
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from vnutri.common.cache import Arrays
from vnutri.language.lexicon import Lexicon
from vnutri.language.talk.sentences import TimedText
from vnutri.networks.ocr import Line
from vnutri.selection.footage import Footage
from vnutri.selection.scan import Scan
from vnutri.selection.scenes import FOOD_SCENES, log_odds_of
from vnutri.sources.captions import CAPTIONS
from vnutri.sources.captions.labels import apart_from_labels
from vnutri.sources.captions.layout import blocks_of
from vnutri.sources.captions.lines import caption_text
from vnutri.sources.captions.overlays import Overlays, Screen, may_be_a_title
from vnutri.sources.captions.settings import SETTINGS
from vnutri.sources.captions.wording import FRACTION_GLYPH, is_bare_name, is_of_a_recipe, mended
from vnutri.sources.contract import Case
from vnutri.sources.evidence import Evidence
from vnutri.sources.talk import evidence_in
from vnutri.sources.wording import foods_in, foods_named

if TYPE_CHECKING:
    from vnutri.media.cook import Cook

_UNSURE_FRACTION = "its fraction is hard to read on screen; check it"


def observe(case: Case, _: Evidence) -> Evidence:
    if (footage := case.footage) is None:
        return Evidence()
    scan = footage.scan
    found = evidence_on(*_read(footage), case.lexicon, scan.is_stills, _shows_food(scan))
    return replace(
        apart_from_labels(found, scan), warnings=found.warnings, only_written=found.only_written
    )


def _read(footage: Footage) -> tuple[list[Screen], list[Screen]]:
    def work_out(cook: Cook) -> Arrays:
        from vnutri.sources.captions.screens import read_samples, read_screens

        screens = read_screens(cook, footage.scan, footage.progress)
        return {"json": np.array(json.dumps([screens, read_samples(cook, screens)]))}

    screens, samples = (
        [(time_s, [Line(*line) for line in lines]) for time_s, lines in stored]
        for stored in json.loads(str(footage.stage("text", work_out)["json"]))
    )
    return screens, samples


def _shows_food(scan: Scan) -> bool:
    is_food = log_odds_of(FOOD_SCENES, scan.embeddings) > 0
    return scan.is_wide or bool(is_food.mean() >= SETTINGS.least_food_share)


def evidence_on(
    screens: list[Screen],
    samples: list[Screen],
    lexicon: Lexicon,
    is_stills: bool = False,
    shows_food: bool = True,
) -> Evidence:
    """`screens` are read where text appears, and `samples` all through, to tell what stays."""
    screens, samples = (
        [(t, [x._replace(text=mended(x.text, lexicon)) for x in lines]) for t, lines in each]
        for each in (screens, samples)
    )
    overlays = Overlays.find(screens, samples, lexicon)
    captions = [(t, [x for x in lines if not overlays.holds(x, lexicon)]) for t, lines in screens]
    text = caption_text(
        [(t, _in_order(lines, lexicon)) for t, lines in captions], lexicon, is_stills
    )
    if not (shows_food or _is_a_recipe(text, lexicon)):
        captions, text = [], []
    found = _with_unsure_fractions(evidence_in(text, CAPTIONS, lexicon), text, lexicon)
    return found.then(_left_unused(screens, captions, lexicon))


def _left_unused(screens: list[Screen], captions: list[Screen], lexicon: Lexicon) -> Evidence:
    """Foods alone are named, since other words on a screen may be private."""
    used = {
        food.family for _, lines in captions for x in lines for food in foods_in(x.text, lexicon)
    }
    unused = [
        (food, line)
        for _, lines in screens
        for line in lines
        for food in foods_in(line.text, lexicon)
        if food.family not in used
    ]
    warning = (
        "Not counted from text on screen that seems to be no caption, as it stays or is not about "
        f"cooking: {', '.join(sorted({food.name for food, _ in unused}))}."
    )
    # A title such as "Easy chicken pasta" does name what is in view.
    written = {food.family for food, line in unused if not may_be_a_title(line, lexicon)}
    return Evidence(warnings=(warning,) * bool(unused), only_written=tuple(sorted(written)))


def _in_order(lines: list[Line], lexicon: Lexicon) -> list[str]:
    """A block ends its sentence if another follows, so that no number counts a food far away."""
    blocks = blocks_of(lines, lexicon)
    return [
        line.text + " ." * (line is block[-1] and block is not blocks[-1])
        for block in blocks
        for line in block
    ]


def _is_a_recipe(text: TimedText, lexicon: Lexicon) -> bool:
    names = sum(is_bare_name(line, lexicon) for _, line in text)
    is_a_list = names >= max(SETTINGS.least_listed, len(text) / 2)
    return is_a_list or any(is_of_a_recipe(line, lexicon) for line in _with_run_ons(text))


def _with_run_ons(text: TimedText) -> list[str]:
    """Each line, with the next one if its sentence goes on."""
    lines = [*(line for _, line in text), ""]
    return [line if line.endswith(" .") else f"{line} {after}" for line, after in pairwise(lines)]


def _with_unsure_fractions(found: Evidence, text: TimedText, lexicon: Lexicon) -> Evidence:
    unsure = foods_named(" . ".join(filter(FRACTION_GLYPH.search, _with_run_ons(text))), lexicon)
    observations = (
        replace(seen, amount=seen.amount.times(1, SETTINGS.fraction_spread), doubt=_UNSURE_FRACTION)
        if seen.amount and seen.food.family in unsure
        else seen
        for seen in found.observations
    )
    return replace(found, observations=tuple(observations))
