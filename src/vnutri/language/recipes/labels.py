"""The part of the recipe that each line is: the best path through the scores of layout.toml."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from vnutri.language.recipes.wording import layout

Floats = NDArray[np.float64]
_LATER = "later_"
_STATES = (
    *"item front opener heading remark step aside panel".split(),
    f"{_LATER}heading",
    f"{_LATER}item",
)
_LABELS = tuple(state.removeprefix(_LATER) for state in _STATES)


@dataclass(frozen=True)
class Label:
    name: str
    """front (above the list), opener ("Ingredients"), heading, item, remark (within the list),
    step, aside (notes, equipment, sign-offs) or panel (nutrition)."""
    lead: float
    """How much worse the best labelling is in which this line is an item."""


def label(features: Sequence[set[str]], only: Collection[str] = _LABELS) -> list[Label]:
    """The Viterbi algorithm, run both ways so that each line's second choice is known too."""
    if not features:
        return []
    barred = np.where([name in only for name in _LABELS], 0, -np.inf)
    scores = np.array([sum(map(_scores, sorted(own))) for own in features]) + barred
    moves = np.array([_costs(state) for state in _STATES])
    endings = np.array([-layout()["endings"].get(state, 0) for state in _STATES])
    up_to, onward = scores.copy(), np.zeros_like(scores)
    up_to[0] += _costs("start")
    onward[-1] = endings
    for i in range(1, len(scores)):
        up_to[i] += (up_to[i - 1][:, None] + moves).max(axis=0)
        onward[-1 - i] = (moves + scores[-i] + onward[-i]).max(axis=1)
    path = [int((up_to[-1] + endings).argmax())]
    for best in up_to[-2::-1]:
        path.append(int((best + moves[:, path[-1]]).argmax()))
    through = up_to + onward
    leads = through.max(axis=1) - through[:, [name == "item" for name in _LABELS]].max(axis=1)
    return [Label(_LABELS[s], float(lead)) for s, lead in zip(path[::-1], leads, strict=True)]


@cache
def _scores(feature: str) -> Floats:
    given = layout()["scores"][feature]
    both = ({state, name} for state, name in zip(_STATES, _LABELS, strict=True))
    return np.array([sum(given.get(key, 0) for key in keys) for keys in both], dtype=float)


def _costs(state: str) -> Floats:
    return np.array([-layout()["moves"][state].get(other, np.inf) for other in _STATES])
