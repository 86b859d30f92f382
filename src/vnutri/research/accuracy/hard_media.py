"""Clips with subtitles, sound tracks and overlays of the kinds that mislead a reader."""

from collections.abc import Iterator
from pathlib import Path

from vnutri.common.errors import InputError
from vnutri.estimation.result import TYPICAL, UNIDENTIFIED, Estimate
from vnutri.media.paths import MEDIA_SUFFIXES
from vnutri.pipeline import estimate_recipe
from vnutri.research.accuracy.scoring import Bench, Result, odd, result, values_of

_NEAR_SHARE = 0.05
_FOUR = ("100 g butter", "250 g flour", "3 tbsp honey", "500 ml milk")
_OMELETTE = ("60 g cheddar", "20 g butter", "4 eggs", "1 tbsp chopped chives")
# What each clip holds, by the first word of its folder's name, as the data's README gives it.
_LISTS = {
    "subtitles": _FOUR,
    "voice": _FOUR,
    "clock": _OMELETTE,
    "watermark": _OMELETTE,
    "news": (),
    # The README gives the four, but this file says no milk, and no amount of eggs or honey.
    "subtitles-space-gap": ("100 g butter", "250 g flour", "eggs", "honey"),
}


def measure(bench: Bench) -> Iterator[Result]:
    root = bench.data / "hard-cases" / "media"
    if not root.is_dir():
        raise InputError(f"{root}: no such folder")
    folders = sorted(path for path in root.iterdir() if path.is_dir())
    hits = [is_right(bench, folder) for folder in bench.each("Hard media", folders)]
    yield result("clips read right*", hits, is_share=True, target="100%", held_out=odd(len(hits)))


def is_right(bench: Bench, folder: Path) -> bool:
    lines = _LISTS.get(folder.name) or _LISTS.get(folder.name.partition("-")[0])
    if lines is None:
        raise InputError(f"{folder}: its name must start with one of {', '.join(_LISTS)}")
    clips = sorted(path for path in folder.iterdir() if path.suffix in MEDIA_SUFFIXES)
    found = bench.estimate(bench.footage(*clips))
    return _is_the_list(found, estimate_recipe(lines)) if lines else found.total is None


def _is_the_list(found: Estimate, truth: Estimate) -> bool:
    """The same foods, with the same stated weights and no others. Where all are stated, the energy
    must agree too, so that nothing of weight is inferred."""
    grams, true_grams = _stated_grams(found), _stated_grams(truth)
    pairs = [(grams.get(name, 0), true_g) for name, true_g in true_grams.items()]
    if all(true_grams.values()):
        pairs.append(tuple(values_of([found, truth])[:, 0]))
    return grams.keys() == true_grams.keys() and all(
        abs(value - true) <= _NEAR_SHARE * true for value, true in pairs
    )


def _stated_grams(estimate: Estimate) -> dict[str, float]:
    """Of each food that was observed. Zero if its amount is only typical."""
    return {
        row.name: row.grams.value * (row.amount_source != TYPICAL)
        for row in estimate.ingredients
        if row.id != UNIDENTIFIED and row.evidence
    }
