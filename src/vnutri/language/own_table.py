"""A user's own national table, joined to the listed foods by a mapping that she can edit."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from vnutri.common.cache import digest
from vnutri.common.errors import InputError, printable
from vnutri.common.provenance import FileId
from vnutri.foods.carbohydrate import converted
from vnutri.foods.composition import Composition, Entry, usda
from vnutri.foods.editions import CIQUAL, COFID, USDA, Edition
from vnutri.foods.national.mapping_file import mapping_path, read_mapping, write_mapping
from vnutri.foods.national.published import Published, read_published
from vnutri.foods.national.table import NEAR, NationalTable, keep_at_hand, shipped
from vnutri.foods.nutrients import LABELS, PLACE, Values, unit_of
from vnutri.foods.table import default_table, shares_in
from vnutri.language.proposing import Candidate, Proposer, distance

_SAME_ROW, _LEAST_SHARED_ROWS = 0.15, 100
_MOST_NAMED = 5
_WRONG_UNIT_RATIO, _LEAST_COMPARED = 30, 3


@dataclass(frozen=True)
class OwnTable:
    national: NationalTable
    composition: Composition
    """USDA's, with her rows before them."""
    files: tuple[FileId, ...]
    published: Published
    path: Path
    is_new: bool
    """Its mapping has just been proposed."""

    @property
    def unmapped(self) -> list[str]:
        """Of the everyday foods."""
        return [name for name in default_table().foods if name not in self.national.mapping]

    @property
    def coverage(self) -> str:
        count, verb = len(default_table().foods), "is proposed in" if self.is_new else "is in"
        return (
            f"{self.path}: {count - len(self.unmapped)} of {count} everyday foods have a row, and "
            f"the rest borrow USDA's. The mapping {verb} {mapping_path(self.path)}, for you to "
            "check and edit."
        )

    def warnings(self) -> list[str]:
        unused = self.published.unused
        named = ", ".join(map(repr, unused[:_MOST_NAMED])) + " and others" * bool(
            unused[_MOST_NAMED:]
        )
        said = f"{self.path}: these columns are not used: {named}. `vnutri tables` lists them."
        return [*self.published.notes, self.coverage, *[said] * bool(unused)]


def load_own_table(path: Path, name_of: Callable[[str], str | None]) -> OwnTable:
    """Without a mapping beside it, one is proposed and written. It is never written over."""
    table, beside = read_published(path), mapping_path(path)
    if is_new := not beside.exists():
        try:
            write_mapping(beside, _proposed(table))
        except InputError as error:
            raise InputError(
                f"{error}; copy the table to a folder that you can write in"
            ) from error
    mapping = read_mapping(beside, list(table.rows), name_of)
    for nutrient in list(_in_other_units(table, mapping)):
        _leave_out(table, nutrient, path)
    name, cells = printable(path.name), {code: row.to_cells() for code, row in table.rows.items()}
    credit, key = f"The table of food composition in {name}.", digest([cells, mapping])[:16]
    national = NationalTable(Edition(name, name, table.carbohydrate, credit, key), cells, mapping)
    keep_at_hand(national)
    entries = {
        code: Entry(
            name,
            row.name,
            converted(row.per_100g, table.carbohydrate, USDA.carbohydrate),
            "",
            None,
            is_ingredient=row.per_100g[0] is not None,
        )
        for code, row in table.rows.items()
    }
    composition = replace(usda(), first=Composition(entries))
    return OwnTable(
        national, composition, (FileId.of(path), FileId.of(beside)), table, path, is_new
    )


def _proposed(table: Published) -> Iterator[list[str]]:
    """Every everyday food, and the further ones for which there is a candidate."""
    foods, proposer = default_table(), Proposer(table.rows, table.carbohydrate)
    checked = _checked_mapping(table)
    for food, others in (*foods.everyday, *foods.further):
        found = proposer.candidates(food, others)
        best = found.pop(0) if found and found[0].is_likely and not checked else None
        code = checked.get(food.name) or (best.code if best else "")
        if code or found or food.name in foods.foods:
            row = table.rows.get(code.lstrip(NEAR))
            yield [
                food.name,
                code,
                "" if not code else "check" if best and not best.is_sure else "sure",
                row.name if row else "",
                f"{row.per_100g[0]:.0f}" if row and row.per_100g[0] is not None else "",
                f"{100 * food.kcal_per_g:.0f}",
                _listed(found, table),
            ]


def _listed(found: list[Candidate], table: Published) -> str:
    return " | ".join(f"{each.code} {table.rows[each.code].name}" for each in found)


def _checked_mapping(table: Published) -> dict[str, str]:
    """Another edition of a table that ships, such as the whole of CoFID, takes over its mapping."""
    for known in (shipped(COFID.name), shipped(CIQUAL.name)):
        same = {
            code
            for code in table.rows.keys() & known.cells.keys()
            if _is_same(table.rows[code].per_100g, known.row(code).per_100g)
        }
        if len(same) >= max(_LEAST_SHARED_ROWS, len(table.rows) / 2):
            return {
                name: codes
                for name, codes in known.mapping.items()
                if same.issuperset(shares_in(codes.lstrip(NEAR)))
            }
    return {}


def _is_same(one: Values, other: Values) -> bool:
    return one[1:3] == other[1:3] or distance(one, other) <= _SAME_ROW


def _in_other_units(table: Published, mapping: Mapping[str, str]) -> Iterator[str]:
    """Nutrients whose heading has no unit, and whose values are far from USDA's."""
    pairs = [
        (table.rows[code].per_100g, food.per_100g)
        for name, food in default_table().foods.items()
        if (code := mapping.get(name)) in table.rows
    ]
    for nutrient in (name for name, has_unit in table.has_unit.items() if not has_unit):
        values = ((own[PLACE[nutrient]], other[PLACE[nutrient]]) for own, other in pairs)
        ratios = [own / other for own, other in values if own and other]
        ratio = median(ratios) if len(ratios) >= _LEAST_COMPARED else 1.0
        if max(ratio, 1 / ratio) > _WRONG_UNIT_RATIO:
            yield nutrient


def _leave_out(table: Published, nutrient: str, path: Path) -> None:
    del table.has_unit[nutrient]
    place = PLACE[nutrient]
    for code, row in table.rows.items():
        table.rows[code] = replace(
            row, per_100g=(*row.per_100g[:place], None, *row.per_100g[place + 1 :])
        )
    table.notes.append(
        f"{path}: {LABELS[nutrient]} does not seem to be in {unit_of(nutrient)}, so it is not "
        "read. Put its unit in its heading."
    )
