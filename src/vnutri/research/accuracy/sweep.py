"""How much each hand-set number matters: the benchmark with it halved, and half as large again.

A number that moves little either way may still be needed, so it is then tried at zero too.
"""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from unittest import mock

import numpy as np

from vnutri.common.errors import InputError
from vnutri.common.progress import Quiet
from vnutri.estimation.itemised import settings as itemised
from vnutri.foods import typical
from vnutri.research.accuracy import measure_accuracy
from vnutri.research.accuracy.scoring import Bench, Result
from vnutri.research.markdown import markdown_table
from vnutri.selection import settings as selection
from vnutri.sources import settings as talk
from vnutri.sources.captions import settings as captions
from vnutri.sources.sight import settings as sight

_FOOTAGE = ("head-cooks", "kitchen-clips", "kitchen-dishes", "recipe-videos")
_LISTS = (
    "head-cooks",
    "kitchen-dishes",
    "recipe-videos",
    "hd-epic",
    "weight",
    "recipes",
    "questions",
    "transcripts",
)
STAGES: dict[str, tuple[object, tuple[str, ...]]] = {
    "selection": (selection.SETTINGS, _FOOTAGE),
    "sight": (sight.SETTINGS, (*_FOOTAGE, "nutrition5k")),
    "talk": (talk.SETTINGS, ("recipe-videos", "transcripts")),
    "captions": (captions.SETTINGS, ("recipe-videos",)),
    "typical": (typical.SETTINGS, _LISTS),
    "itemised": (itemised.SETTINGS, _LISTS),
}
"""The settings that act after the networks, and the parts that they bear on."""
_FACTORS = (0.5, 1.5)
_FEWEST_ITEMS, _LITTLE = 10, 1.0


@dataclass(frozen=True)
class Effect:
    setting: str
    value: float
    change: float
    """The largest of any figure: in points of a share or an F1, otherwise in percent."""
    tried: float
    measure: str
    before: float
    after: float


def sweep_settings(bench: Bench, only: Sequence[str], chosen: Sequence[str]) -> list[Effect]:
    """A setting of zero is left out, since it is off."""
    names = [
        f"{stage}.{name}" for stage, (s, _) in STAGES.items() for name, v in vars(s).items() if v
    ]
    if unknown := sorted(set(chosen) - {*names, *STAGES}):
        raise InputError(f"{unknown[0]!r} is not a setting, nor one of {', '.join(STAGES)}")
    names = [n for n in names if not chosen or not {n, n.partition(".")[0]}.isdisjoint(chosen)]
    quiet, effects = replace(bench, progress=Quiet()), []
    usual = cache(partial(_figures, quiet))
    for name in bench.each("Sweep", names):
        parts = [part for part in STAGES[name.partition(".")[0]][1] if not only or part in only]
        found = [e for factor in _FACTORS for e in _try(name, factor, parts, quiet, usual)]
        if all(effect.change < _LITTLE for effect in found):
            # Some numbers cannot be zero.
            with (
                contextlib.suppress(ArithmeticError, ValueError),
                np.errstate(all="raise", under="ignore"),
            ):
                found += _try(name, 0, parts, quiet, usual)
        effects += sorted(found, key=lambda effect: -effect.change)[:1]
    return sorted(effects, key=lambda effect: -effect.change)


def _try(
    name: str, factor: float, parts: list[str], bench: Bench, usual: Callable[[str], list[Result]]
) -> list[Effect]:
    stage, _, field = name.partition(".")
    settings, effects = STAGES[stage][0], []
    value = getattr(settings, field)
    for part in parts:
        before = usual(part)
        with mock.patch.object(settings, field, value * factor):
            after = _figures(bench, part)
        effects += [
            Effect(
                name, value, _change(a, b), value * factor, f"{part}: {a.measure}", a.value, b.value
            )
            for a, b in zip(before, after, strict=True)
            if a.count >= _FEWEST_ITEMS
        ]
    return effects


def _figures(bench: Bench, part: str) -> list[Result]:
    return [result for _, result in measure_accuracy(bench, [part])]


def _change(before: Result, after: Result) -> float:
    return 100 * abs(after.value - before.value) / (1 if before.is_share else max(before.value, 1))


def sweep_table(effects: Sequence[Effect]) -> str:
    rows = (
        [e.setting, f"{e.value:g}", f"{e.change:.1f}"]
        + (
            [f"{e.tried:g}", e.measure, f"{e.before:.3g} to {e.after:.3g}"]
            if e.change
            else [""] * 3
        )
        for e in effects
    )
    return markdown_table(["Setting", "Value", "Largest change", "At", "Of", "From"], rows)
