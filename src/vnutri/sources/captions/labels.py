"""Telling captions from the labels of packets, which may stand by or only be looked at."""

from dataclasses import replace

from vnutri.selection.scan import Scan
from vnutri.sources.captions import LABEL
from vnutri.sources.captions.settings import SETTINGS
from vnutri.sources.evidence import Evidence
from vnutri.sources.sight.process import cooking_probability


def apart_from_labels(read: Evidence, scan: Scan) -> Evidence:
    """In a wide view, a few bare names are labels. So is all text if nothing is cooked."""
    if not (scan.is_wide and (read.observations or read.named_dish)):
        return read
    is_a_cook = cooking_probability(scan) > 0
    measured = [seen for seen in read.observations if seen.amount] * is_a_cook
    if is_a_cook and (len(measured) > 1 or len(read.observations) >= SETTINGS.captioned_foods):
        return read
    labels = [
        replace(seen, source=LABEL.name, confidence=SETTINGS.label_probability, amount=None)
        for seen in read.observations
        if seen not in measured
    ]
    return Evidence((*measured, *labels))
