"""Lists and talk that were once misread: whether each is right, or else says that it may not be."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image

from vnutri.common.errors import InputError
from vnutri.common.files import read_text, write_atomically
from vnutri.estimation.result import Estimate
from vnutri.media.writing import write_video
from vnutri.pipeline import estimate, estimate_recipe
from vnutri.research.accuracy.scoring import Bench, Result, odd, result

OWN_CASES_PATH = Path(__file__).with_name("own_cases.jsonl")
"""Model-written and model-labelled, in the format of the shared ones."""
_CUE_S = 4
_NO_WARNING = "The typical amounts are sized"


def measure(bench: Bench) -> Iterator[Result]:
    cases = bench.records("hard-cases/cases.jsonl")
    yield from _scores(bench, "", cases, odd(len(cases)), ("90%", "under 2%"))
    own = [json.loads(line) for line in read_text(OWN_CASES_PATH).splitlines()]
    yield from _scores(bench, "in other words: ", own, None, ("80%", "under 5%"))

    recipes = bench.records("recipes/with-nutrition.jsonl")
    rows = [
        (bool(row.notes), is_held)
        for recipe, is_held in zip(recipes, odd(len(recipes)), strict=True)
        for row in estimate_recipe(recipe["ingredients"], title=recipe["title"]).ingredients
    ]
    noted, held = zip(*rows, strict=True)
    measure = "rows of ordinary recipes with a note"
    yield result(measure, noted, is_share=True, target="under 10%", held_out=held)


def _scores(
    bench: Bench,
    prefix: str,
    cases: Sequence[dict[str, Any]],
    held: list[bool] | None,
    targets: tuple[str, str],
) -> Iterator[Result]:
    verdicts = [verdict(case, _estimate(case, bench)) for case in bench.each("Cases", cases)]
    for name, target in zip(("right", "wrong without a word"), targets, strict=True):
        rows = [each == name for each in verdicts]
        yield result(prefix + name, rows, is_share=True, target=target, held_out=held)


def verdict(case: dict[str, Any], found: Estimate | None) -> str:
    """`found` is None where the input was refused."""
    kcal = found.total["kcal"] if found and found.total else None
    if not (found and kcal):
        return "told" if case["kcal"] else "right"
    low, high = case["kcal"] or (0, -1)
    if low <= kcal.value <= high and case.get("servings") in (None, found.servings):
        return "right"
    is_warned = any(not warning.startswith(_NO_WARNING) for warning in found.warnings)
    is_noted = any(row.notes for row in (*found.ingredients, *found.left_out))
    return "told" if is_warned or is_noted else "wrong without a word"


def _estimate(case: dict[str, Any], bench: Bench) -> Estimate | None:
    try:
        if case["via"] == "list":
            return estimate_recipe(case["text"])
        with TemporaryDirectory() as folder:
            return estimate(_subtitled_clip(Path(folder), case["text"]), cache=bench.use_cache)
    except InputError:
        return None


def _subtitled_clip(folder: Path, text: str) -> Path:
    clip, lines = folder / "clip.mp4", text.splitlines()
    write_video(clip, [Image.new("RGB", (320, 240), "grey")] * (_CUE_S * len(lines) + 1), 1)
    times = [f"00:{s // 60:02}:{s % 60:02},000" for s in range(0, _CUE_S * len(lines) + 1, _CUE_S)]
    cues = (f"{i + 1}\n{times[i]} --> {times[i + 1]}\n{line}\n" for i, line in enumerate(lines))
    write_atomically(clip.with_suffix(".srt"), "\n".join(cues))
    return clip
