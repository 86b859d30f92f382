"""Agreement of estimates with weighed records: MAE, bias and a Bland-Altman plot."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np

from vnutri.estimation.result import Nutrition
from vnutri.foods.nutrients import LABELS, MAIN_NUTRIENTS, NUTRIENTS, unit_of
from vnutri.foods.typical import Floats
from vnutri.output.exports import csv_text
from vnutri.records.roster import Roster
from vnutri.records.weighed import Weighed, match_weighed

_LIMIT_Z = 1.96


def compare(
    totals: Mapping[str, Nutrition | None], records: Weighed, roster: Roster
) -> tuple[dict[str, str | bytes], list[str]]:
    """The contents of agreement.csv and bland-altman.png, and the findings as lines of text."""
    weighed, unmatched = match_weighed(records, roster)
    pairs = {
        nutrient: np.array(found)
        for nutrient in NUTRIENTS
        if (
            found := [
                (amount.value, truth)
                for name, values in weighed.items()
                if (truth := values[nutrient]) is not None
                and (amount := (totals[name] or {}).get(nutrient))
                and (nutrient in MAIN_NUTRIENTS or not amount.at_least)
            ]
        )
    }
    rows: list[dict[str, Any]] = [
        {"nutrient": nutrient, **_agreement(values)} for nutrient, values in pairs.items()
    ]
    files: dict[str, str | bytes] = {
        "agreement.csv": csv_text(["nutrient", "n", "mae", "bias", "lower", "upper"], rows)
    }
    if main := {name: values for name, values in pairs.items() if name in MAIN_NUTRIENTS}:
        files["bland-altman.png"] = _plot(main)
    lines = [
        "{nutrient}, whole dish: MAE {mae:.1f}, bias {bias:+.1f} over {n} dishes".format(**row)
        for row in rows
        if row["nutrient"] in MAIN_NUTRIENTS
    ]
    if unmatched := unmatched + [name for name in weighed if not totals[name]]:
        lines.append(f"Weighed, but with no estimate, and so not compared: {', '.join(unmatched)}")
    return files, lines


def _agreement(pairs: Floats) -> dict[str, float | None]:
    """`lower` and `upper` are the 95% limits of agreement, which one dish does not give."""
    errors = pairs[:, 0] - pairs[:, 1]
    bias, reach = (
        float(errors.mean()),
        _LIMIT_Z * float(errors.std(ddof=1)) if len(errors) > 1 else None,
    )
    limits = (
        {"lower": None, "upper": None}
        if reach is None
        else {"lower": bias - reach, "upper": bias + reach}
    )
    return {"n": len(errors), "mae": float(np.abs(errors).mean()), "bias": bias, **limits}


def _plot(pairs: dict[str, Floats]) -> bytes:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.2 * len(pairs), 3.8), layout="constrained")
    for axes, (nutrient, values) in zip(
        figure.subplots(1, len(pairs), squeeze=False)[0], pairs.items(), strict=True
    ):
        axes.scatter(values.mean(axis=1), values[:, 0] - values[:, 1], s=16, color="#2c6e4f")
        for name, level in _agreement(values).items():
            if name in ("bias", "lower", "upper") and level is not None:
                axes.axhline(level, color="grey", linestyle="-" if name == "bias" else "--")
                axes.annotate(
                    f"{name} {level:+.0f}",
                    (1, level),
                    xycoords=("axes fraction", "data"),
                    ha="right",
                    va="bottom",
                )
        axes.set(
            title=f"{LABELS[nutrient]}, whole dish ({unit_of(nutrient)})",
            xlabel="mean of the two",
            ylabel="estimate less weighed",
        )
        axes.margins(y=0.12)
        axes.spines[["top", "right"]].set_visible(False)
    out = io.BytesIO()
    figure.savefig(out, format="png", dpi=110)
    return out.getvalue()
