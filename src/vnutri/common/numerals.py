"""Numbers as people type them into a cell or a field."""

import re

from vnutri.common.errors import InputError


def parse_number(text: str, *, may_group_with_points: bool) -> float:
    """Zero or more, with a decimal point or comma. What could be thousands is refused."""
    plain = re.sub(r"(?<=\d) (?=\d{3}\b)", "", text.strip())
    if both := re.fullmatch(r"[1-9]\d{0,2}([.,])\d{3}(?!\1)[.,]\d+", plain):
        return float(plain.replace(both[1], "").replace(",", "."))
    found = re.fullmatch(r"([1-9]\d{0,2})([.,])(\d{3})", plain)
    if found and (found[2] == "," or may_group_with_points):
        decimal = plain.rstrip("0").rstrip(".,") if plain.endswith("0") else f"{plain}0"
        raise InputError(f"{text!r} is ambiguous; write {found[1]}{found[3]} or {decimal}")
    if not re.fullmatch(r"\+?(\d{1,15}[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?", plain):
        raise InputError(f"{text!r} is not a plain number of zero or more")
    return float(plain.replace(",", "."))


def parse_grams(text: str) -> float:
    """ "1.500" may be a kilogram and a half, but no dish weighs 260,125 g."""
    plain = text.strip().lower()
    if plain.endswith("kg"):
        return 1000 * parse_number(
            plain.removesuffix("kg").replace(",", "."), may_group_with_points=False
        )
    plain = plain.removesuffix("g")
    return parse_number(plain, may_group_with_points=plain.find(".") < 3)
