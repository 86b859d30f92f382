"""Reconciling observations into one row for each ingredient."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import add

from vnutri.estimation.findings import Edit
from vnutri.estimation.itemised.partly import WHAT_STAYS, eaten_parts
from vnutri.estimation.itemised.roles import FRYING_CUES, Role, role_note, role_of, staple_of
from vnutri.estimation.itemised.settings import SETTINGS
from vnutri.estimation.result import Status
from vnutri.foods.amount import Amount
from vnutri.foods.national.valuing import Valued
from vnutri.foods.nutrients import Values
from vnutri.foods.retention import retained
from vnutri.foods.table import Food
from vnutri.language.phrases import Cue
from vnutri.sources import USER, source_named
from vnutri.sources.evidence import Observation

_CUES_BY_WEIGHT: tuple[Cue, ...] = (
    "uneaten",
    "discarded",
    *FRYING_CUES,
    "ingredient",
    "side",
    "garnish",
    "film",
)
_WAS_DOUBTFUL = "was in doubt"


@dataclass(frozen=True)
class Row:
    id: str
    """The name of the food as found. It stays when the user swaps the food."""
    food: Food
    confidence: float
    evidence: tuple[str, ...] = ()
    time_s: float | None = None
    stated: Amount | None = None
    stated_by: str | None = None
    cue: Cue = "ingredient"
    status: Status = "counted"
    quotes: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    changes: tuple[str, ...] = ()
    valued: Valued | None = field(default=None, compare=False)
    """The food in the result's table."""
    retention: str | None = None

    @property
    def per_100g(self) -> Values:
        """As it is counted."""
        return retained((self.valued or self.food).per_100g, self.retention)

    @property
    def role(self) -> Role:
        return role_of(self.food, self.cue, self.stated, is_typed=self._is_typed)

    @property
    def role_note(self) -> str | None:
        is_own_word = self._is_typed and not self.food.is_fat
        return None if is_own_word else role_note(self.food, self.cue, self.stated, self.role)

    @property
    def _is_typed(self) -> bool:
        """An added line is read as a recipe's is, and only an amount for a found row overrules."""
        return self.stated_by == USER.name and not self.is_added

    @property
    def is_added(self) -> bool:
        return self.changes[:1] == ("added",)

    @property
    def is_listed(self) -> bool:
        return any(source_named(name).is_complete for name in self.evidence)

    @property
    def is_named(self) -> bool:
        """By the cook, aloud or on screen."""
        return any(source_named(name).is_the_cooks_word for name in self.evidence)

    @property
    def is_only_seen(self) -> bool:
        return bool(self.evidence) and all(source_named(n).is_a_likeness for n in self.evidence)

    @property
    def is_judged_by_eye(self) -> bool:
        return self.stated_by is not None and not source_named(self.stated_by).can_measure

    @property
    def was_in_doubt(self) -> bool:
        """Also once the user has answered."""
        return self.status == "doubtful" or self.changes[:1] == (_WAS_DOUBTFUL,)


def _is_firm(seen: Observation) -> bool:
    """More than a likeness."""
    return not source_named(seen.source).is_a_likeness


def _is_listed(seen: Observation) -> bool:
    return source_named(seen.source).is_complete


def reconcile(observations: Sequence[Observation], ruled_out: Sequence[str] = ()) -> list[Row]:
    """`ruled_out` are families that the cook said are not used, whatever they looked like."""
    kept = [o for o in observations if _is_firm(o) or o.food.family not in ruled_out]
    rows = [_row(name, group) for name, group in _group(eaten_parts(kept)).items()]
    if any(row.is_listed for row in rows):
        return [row if row.is_listed else replace(row, status="unlisted") for row in rows]
    return rows


def _group(observations: Sequence[Observation]) -> dict[str, list[Observation]]:
    """Trusted and specific names make the rows. A vaguer mention of the same family joins one:
    "cheese" joins parmesan, and so does any cheese that was merely seen."""

    def order(seen: Observation) -> tuple[bool, bool, bool]:
        is_vague = not _is_listed(seen) and seen.food.name == seen.food.family
        return not _is_firm(seen), not _is_listed(seen), is_vague

    groups: dict[str, list[Observation]] = {}
    for seen in sorted(observations, key=order):
        role = role_of(seen.food, seen.role, seen.amount)
        name = seen.food.name + " for frying" * (role == "frying")
        name += " for the water" * (role == seen.role == "discarded" and _is_listed(seen))
        name += " not eaten" * (seen.role == "uneaten" and _is_listed(seen))
        kin = [key for key, group in groups.items() if group[0].food.family == seen.food.family]
        if name not in groups and kin and not _is_listed(seen):
            listed = [key for key in kin if _is_listed(groups[key][0])]
            is_own_addition = seen.amount and all(
                any(o.amount and o.source == seen.source for o in groups[key]) for key in kin
            )
            if listed or not _is_firm(seen) or (order(seen)[2] and not is_own_addition):
                name = min(listed or kin, key=lambda key: _apart_s(groups[key][0], seen))
        groups.setdefault(name, []).append(seen)
    return groups


def _apart_s(one: Observation, other: Observation) -> float:
    return abs((one.time_s or 0.0) - (other.time_s or 0.0))


def _row(name: str, group: list[Observation]) -> Row:
    if any(map(_is_firm, group)):
        # A weak likeness has not found the food's moment, and one in the picture is no measure.
        is_measured = any(o.amount and _is_firm(o) for o in group)
        group = [o for o in group if _is_firm(o) or o.confidence >= SETTINGS.likely]
        group = [replace(o, amount=None) if is_measured and not _is_firm(o) else o for o in group]
    names = sorted({o.source for o in group}, key=lambda name: source_named(name).rank)
    by_source = {name: [o for o in group if o.source == name] for name in names}
    amounts = {
        source: reduce(add, given)
        for source, own in by_source.items()
        if (given := [o.amount for o in own if o.amount])
    }
    best = next(iter(amounts), None)
    notes = [f"{o.text!r}: {o.doubt}" for o in group if o.doubt]
    stated = amounts.pop(best) if best else None
    for source, other in amounts.items():
        assert stated is not None
        if max(stated.grams, other.grams) > SETTINGS.conflict_ratio * min(
            stated.grams, other.grams
        ):
            notes.append(f"the {best} gives {stated.grams:.0f} g, the {source} {other.grams:.0f} g")
            stated = stated.times(1, 0.1)
        elif stated.spread and other.spread:
            stated = replace(stated, spread=(stated.spread**-2 + other.spread**-2) ** -0.5)
    cues = {o.role for o in group if _is_firm(o)}
    timed = [o for o in group if o.time_s is not None]
    row = Row(
        id=name,
        food=group[0].food,
        confidence=1 - math.prod(1 - max(o.confidence for o in own) for own in by_source.values()),
        evidence=tuple(by_source),
        time_s=min(timed, key=lambda o: (o.source != best, _is_firm(o))).time_s if timed else None,
        stated=stated,
        stated_by=best,
        cue=next((cue for cue in _CUES_BY_WEIGHT if cue in cues), "ingredient"),
        quotes=tuple(dict.fromkeys(o.text for o in group if o.text)),
        notes=tuple(notes),
    )
    return _with_status(row)


def _with_status(row: Row) -> Row:
    return replace(row, status="discarded") if row.role == "discarded" else row


def doubtful_shares(rows: Sequence[Row]) -> list[float]:
    """How much of each row the unidentified energy holds. A doubtful meat beside a sure one is
    mostly that one under another name, so it adds none."""
    sure = {staple_of(row.food) for row in rows if not (row.was_in_doubt or row.is_added)}
    return [
        round(row.confidence, 3)
        * (row.status == "doubtful" and staple_of(row.food) not in sure - {None})
        for row in rows
    ]


def apply_edits(rows: Iterable[Row], edits: Mapping[str, Edit]) -> list[Row]:
    by_id = {row.id: row for row in rows}
    for row_id, edit in edits.items():
        if row_id not in by_id and edit.food:
            by_id[row_id] = _with_status(
                Row(row_id, edit.food, 1.0, cue=edit.cue or "ingredient", changes=("added",))
            )
        if row_id in by_id:
            by_id[row_id] = _edited(by_id[row_id], edit)
    return list(by_id.values())


def _edited(row: Row, edit: Edit) -> Row:
    changes = list(row.changes)
    if row.status == "doubtful":  # An amount, or another food, says that it is there.
        changes.append(_WAS_DOUBTFUL)
        edit = replace(edit, status=edit.status or "counted")
    if edit.food and edit.food.name != row.food.name:
        changes.append(f"was {row.food.name}")
        row = replace(row, food=edit.food, valued=None)
    if edit.amount:
        was = f"{row.stated.grams:.0f} g from the {row.stated_by}" if row.stated else "typical"
        changes.append(
            f"amount set to {edit.amount_text or f'{edit.amount.grams:g} g'} (was {was})"
        )
        notes = tuple(note for note in row.notes if not note.endswith(tuple(WHAT_STAYS.values())))
        row = replace(row, stated=edit.amount, stated_by=USER.name, notes=notes)
    if edit.status and edit.status != row.status:
        changes.append(edit.status)
        row = replace(row, status=edit.status)
    return replace(
        row,
        confidence=1.0,
        cue=edit.cue or row.cue,
        notes=(*row.notes, edit.note) if edit.note else row.notes,
        evidence=tuple(dict.fromkeys((USER.name, *row.evidence))),
        changes=tuple(changes),
    )
