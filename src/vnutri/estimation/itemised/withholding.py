"""When a list is too little understood for its rows to be given as the dish's total."""

from collections.abc import Sequence

from vnutri.estimation.findings import Findings
from vnutri.estimation.itemised.ranges import unread_kcal
from vnutri.estimation.itemised.rows import Row

_MOST_UNREAD_SHARE = 0.4
"""Of the energy that the dish probably has."""
_LEAST_MISSED_KCAL = 200
"""Less is left to the range, however light the dish: one unknown item of no stated size is less."""
_REMEDY = "Reword the lines, give their foods in --foods, or add the foods on the review page."


def why_no_total(findings: Findings, rows: Sequence[Row], kcal: float) -> str | None:
    """`kcal` is the rows' energy. Each food that the user has added stands for one unread line."""
    if findings.list_language is None:
        return None
    added = sum(row.is_added and row.status != "removed" for row in rows)
    if findings.list_language != "english" and not any(row.changes for row in rows):
        return "The list is not in English, so there is no total. Translate its ingredients."
    missed = sum(sorted(map(unread_kcal, findings.not_understood), reverse=True)[added:])
    if missed < max(_LEAST_MISSED_KCAL, _MOST_UNREAD_SHARE * (missed + kcal)):
        return None
    return f"What is not understood could hold much of the energy, so there is no total. {_REMEDY}"
