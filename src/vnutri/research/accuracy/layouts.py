"""Whole recipes as they are pasted or saved, against the bare lists of their ingredients."""

import gzip
from collections.abc import Iterator

from vnutri.common.errors import InputError
from vnutri.estimation.result import Estimate
from vnutri.pipeline import estimate_recipe
from vnutri.research.accuracy.pasting import LAYOUTS, Record, bare_list
from vnutri.research.accuracy.scoring import Bench, Result, odd, result

_TOLERANCE = 0.02


def measure(bench: Bench) -> Iterator[Result]:
    records = list(zip(both := bench.records("recipes/whole.jsonl"), odd(len(both)), strict=True))
    english = [(record, is_held) for record, is_held in records if record["language"] == "en"]
    pasted = [
        (gives_its_list("\n".join(lay_out(record)), record), is_held)
        for record, is_held in bench.each("Layouts", english)
        for lay_out in LAYOUTS.values()
    ]
    yield _share("pasted recipes within 2% of their bare list*", pasted, "97%")

    pages = [
        (gives_its_list(_page(bench, record), record), is_held)
        for record, is_held in records
        if record.get("page")
    ]
    yield _share("saved pages within 2% of their bare list*", pages, "95%")

    others = [(record, is_held) for record, is_held in records if record["language"] != "en"]
    given = [(_kcal(_estimate(bare_list(record))) is not None, held) for record, held in others]
    yield _share("lists in other languages that get a total", given, "under 5%")
    lost = [(_kcal(_estimate(bare_list(record))) is None, held) for record, held in english]
    yield _share("English lists that get no total", lost, "")


def gives_its_list(text: str, record: Record) -> bool:
    """The title and servings size the typical amounts, so the bare list is given the same."""
    if (whole := _estimate(text)) is None:
        return False
    bare = _estimate(bare_list(record), whole.findings.title, whole.servings)
    found, wanted = _kcal(whole), _kcal(bare)
    if found is None or wanted is None:
        return found is wanted
    return abs(found - wanted) <= _TOLERANCE * wanted


def _page(bench: Bench, record: Record) -> str:
    return gzip.decompress((bench.data / "recipes" / record["page"]).read_bytes()).decode()


def _estimate(
    text: str | list[str], title: str | None = None, servings: float | None = None
) -> Estimate | None:
    try:
        return estimate_recipe(text, title=title, servings=servings)
    except InputError:
        return None


def _kcal(estimate: Estimate | None) -> float | None:
    energy = estimate.total["kcal"] if estimate and estimate.total else None
    return energy.value if energy else None


def _share(measure: str, rows: list[tuple[bool, bool]], target: str) -> Result:
    values, held_out = zip(*rows, strict=True)
    return result(measure, values, is_share=True, target=target, held_out=held_out)
