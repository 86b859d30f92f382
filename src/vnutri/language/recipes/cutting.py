"""Lines that hold several things: a table's row, a heading with its first ingredient, a list."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from vnutri.common.errors import InputError
from vnutri.language.dishes import dish_in_title
from vnutri.language.lexicon import Lexicon
from vnutri.language.measures import units
from vnutri.language.recipes.facts import is_fact, is_label, nutrients_in
from vnutri.language.recipes.line import Line
from vnutri.language.recipes.wording import listed_words, pattern
from vnutri.language.words import word_set

MAX_LINES = 1000
_LONGEST_CUT = 3000
_MOST_GROWTH = 2
"""Of the number of lines, by cutting."""
_MOST_HEADING_WORDS = 6
_FEWEST_IN_A_LIST = 3
_CELLS = re.compile(r"\t|\||(?<=\S) {3,}|\.{4,}| [•·▢●▪] ?")
_SHEET_CELLS = re.compile(r';(?! )|(?<!\d),(?! )|,(?![ \d])(?=[^"]*(?:"[^"]*"[^"]*)*$)')
_OUTSIDE_BRACKETS = r"(?![^()]*\))"
_SECTION_START = re.compile(r"(?<=[.!?\W]) ?(?=[A-Z][a-zA-Z]+(?: [a-zA-Z]+){0,3}: )")


def lines_of(raws: Sequence[str], lexicon: Lexicon) -> list[Line]:
    """Without blank lines and rules, and with each row of a table as one phrase."""
    lines: list[Line] = []
    gap = 0
    for raw in raws:
        if not re.search(r"[^\W_]", raw):
            if lines and not gap and re.fullmatch(r"\s*(={3,}|-{3,})\s*", raw):
                lines[-1] = replace(lines[-1], is_marked=not lines[-1].amount)
            # A tick box on a line of its own is no gap.
            gap += raw.strip() in ("", ".") or (len(raw.strip()) > 2 and "|" not in raw)
            continue
        whole = Line.of(raw, lexicon, gap)
        if whole.text:
            lines += _cells(raw, whole) if len(raw) < _LONGEST_CUT else [whole]
            gap = 0
    return list(_with_step_numbers(lines))


def _with_step_numbers(lines: Sequence[Line]) -> Iterator[Line]:
    """Numbers on lines of their own that count up from the method's heading are no amounts."""
    expected = 0
    for line in lines:
        expected = 1 if line.is_a("method") else expected * (not line.is_a("opener"))
        is_next = expected > 0 and line.text == str(expected)
        expected += is_next
        yield replace(line, is_numbered=True) if is_next else line


def _cells(raw: str, whole: Line) -> list[Line]:
    texts = _CELLS.split(raw.strip())
    is_sheet = len(texts) == 1
    texts = _SHEET_CELLS.split(whole.text) if is_sheet else texts
    cells = [Line.of(text.strip(' "'), whole.lexicon) for text in texts if re.search(r"\w", text)]
    if whole.is_a("panel") or (nutrients_in(whole) == "nutrient"):
        return [whole]
    if len(cells) < 2:
        return [whole.saying(re.sub(r"^[|;, ]+|[,;]{2,}$|[| ]+$", "", whole.text))]
    if cells[0].is_numbered and not cells[0].name_words:
        return [whole]
    is_unit = [cell.core.removesuffix("s") in units() for cell in cells]
    amounts = [c for c, unit in zip(cells, is_unit, strict=True) if c.is_only_amount or unit]
    names = [cell for cell in cells if cell not in amounts]
    if sum(listed_words("columns").issuperset(cell.said or "-") for cell in cells) > len(cells) / 2:
        return [whole.saying("Ingredients")]
    if names and is_label(names[0]) and len(cells) == 2:
        return [whole.saying(f"{cells[0].text.rstrip(':')}: {cells[1].text}")]
    if amounts and names and not (names[0].amount and names[0].amount.counted):
        return [whole.saying(_row(amounts, names))]
    is_columns = all(cell.amount or cell.foods for cell in cells) and not amounts
    if not is_sheet and (is_columns or any(map(is_fact, cells)) or re.search("[•·▢●▪]", raw[2:])):
        return _pieces(whole, [cell.text for cell in cells])
    return [whole if is_sheet or amounts else whole.saying(", ".join(c.text for c in cells))]


def _row(amounts: list[Line], names: list[Line]) -> str:
    """A second amount, as in another system's column, goes in brackets. A share is left out."""
    given: list[str] = []
    for cell in amounts:
        if given and not cell.is_only_amount:
            given[-1] += f" {cell.text}"
        else:
            given.append(cell.text)
    name = ", ".join(cell.text for cell in names if cell.name_words or not cell.said)
    return " ".join([given[0], *(f"({other})" for other in given[1:2]), name])


def _pieces(whole: Line, texts: Sequence[str]) -> list[Line]:
    first, *others = (whole.saying(text) for text in texts)
    return [first, *(replace(line, gap=0) for line in others)]


def cut(lines: Sequence[Line]) -> list[Line]:
    is_alone = sum(bool(line.amount) for line in lines) < 2 and len(lines) < _FEWEST_IN_A_LIST
    pieces: list[Line] = []
    for line in lines:
        for section in _sections(line) if len(line.text) < _LONGEST_CUT else [line]:
            heading, rest = _heading_and_rest(section)
            is_list = is_alone or bool(heading and heading.is_a("opener"))
            pieces += [*filter(None, [heading]), *_ingredients(rest, is_list=is_list)]
        require_few(len(pieces) // _MOST_GROWTH)
    return pieces


def require_few(lines: int) -> None:
    if lines > MAX_LINES:
        raise InputError(f"more than the limit of {MAX_LINES} lines")


def _sections(line: Line) -> list[Line]:
    """A caption without line breaks: "Pancakes! Ingredients: 2 eggs, milk. Method: whisk"."""
    starts = [0]
    for found in _SECTION_START.finditer(line.text):
        name = line.saying(line.text[found.end() :].partition(":")[0])
        is_after_sentence = not line.text[: found.end()].rstrip()[-1:].isalnum()
        if name.is_section or is_label(name) or (name.is_a("for_the") and is_after_sentence):
            starts += [found.end()] * is_after_sentence
    ends = [*starts[1:], None]
    texts = (line.text[start:end] for start, end in zip(starts, ends, strict=True))
    return _pieces(line, [text for text in texts if re.search(r"\w", text)] or [line.text])


def _heading_and_rest(line: Line) -> tuple[Line | None, Line]:
    """ "Glaze: 50 g sugar" has a heading, but "Sugar: 50 g" and "Garlic: 2 cloves" have none."""
    if (need := pattern("need").search(line.text)) and line.saying(line.text[need.end() :]).amount:
        rest = replace(line.saying(line.text[need.end() :]), gap=0)
        return line.saying(f"{line.text[: need.end()].rstrip(': ')}:"), rest
    found = re.match(r"([^:]{2,60}?)(?:: ?| [-–—] )(.*\w.*)", line.text)
    if not found or is_fact(line):
        return None, line
    name, rest = line.saying(found[1]), replace(line.saying(found[2]), gap=0)
    heading = replace(name.saying(f"{name.text}:"), bullet="")
    if name.is_a("opener") or name.is_a("method") or name.said[:1] == ("ingredient",):
        return (None, line) if is_fact(rest) else (heading, rest)
    first = rest.saying(re.split(r",|\bor\b", rest.text)[0])
    is_named = name.is_a("for_the") or name.is_part or not (name.foods or name.is_section)
    is_named = is_named or set(name.said) <= set(first.said)  # "Rice: 2 cups of rice".
    is_named = is_named or bool(rest.amount and dish_in_title(name.core))
    is_short = len(name.said) <= _MOST_HEADING_WORDS and not name.measures
    # Without an amount, "To serve: rice" says how much there is, so it stays whole.
    is_listed = rest.amount or (name.is_a("for_the") and not line.has("use"))
    is_remark = name.is_section or name.is_instruction or "optional" in name.said
    if is_named and is_short and is_listed and first.foods and not is_remark:
        is_own_unit = name.foods and {first.said[s.start] for s in first.foods} <= set(units())
        return (None, line) if is_own_unit else (heading, rest)
    return None, line


def _ingredients(line: Line, *, is_list: bool) -> list[Line]:
    """`is_list` if the line is known to be a whole list, so that it needs no amounts."""
    if len(line.text) > _LONGEST_CUT or line.is_instruction or nutrients_in(line):
        return [line]
    if not is_list and len(line.measures) < 2:
        return [line]
    listed, *after = re.split(r"(?<=[a-z)]{3})[.!] (?=[A-Z])", line.text, maxsplit=1)
    joints = r"[,;] (?:and )?| [+] " + r"| / " * (is_list and not line.measures)
    joints += r"| [-–—/] (?=\d)" * bool(line.amount)
    texts = list(_gathered(line, re.split(f"({joints}){_OUTSIDE_BRACKETS}", listed)))
    if len(texts) == 1 and line.amount:
        texts = list(_run_together(line, listed))
    pieces = _pieces(line, [text.rstrip(".") for text in texts])
    measured = sum(bool(piece.measures and piece.foods) for piece in pieces)
    is_talk = not listed_words("talk").isdisjoint(pieces[0].said)
    is_long = len(pieces) >= _FEWEST_IN_A_LIST and (measured > 1 or (is_list and not line.amount))
    is_choice = bool(line.amount) and " or " in pieces[-1].text and ":" in pieces[0].text
    if is_talk or is_choice or not is_long or (line.is_prose and 2 * measured <= len(pieces)):
        return [line]
    *most, last = [piece.text for piece in pieces]
    both = re.split(rf" and (?=[\d¼-¾]|an? ){_OUTSIDE_BRACKETS}", last, maxsplit=1)
    both = both if all(line.saying(text).foods for text in both) else [last]
    return _pieces(line, [*most, *both, *after])


def _gathered(line: Line, parts: Sequence[str]) -> Iterator[str]:
    """`parts` are clauses and their joints in turn. "Softened" stays with its butter."""
    text = parts[0]
    for joint, clause in zip(parts[1::2], parts[2::2], strict=True):
        piece, before = line.saying(clause), line.saying(text)
        is_remark = piece.said[:1] and piece.said[0] in listed_words("continuing")
        is_unknown = piece.amount and piece.amount.unit and len(piece.other_words) > 2
        lead = piece.said[: piece.foods[0].start] if piece.foods else ()
        is_food = piece.foods and (piece.amount or word_set("connectors").isdisjoint(lead))
        is_new = is_food or (is_unknown and not piece.has("use"))
        is_new = is_new or (piece.amount and _ends_in_a_name(piece))
        if is_new and not is_remark and (before.foods or _ends_in_a_name(before)):
            yield text
            text = clause
        else:
            text += joint + clause
    yield text


def _ends_in_a_name(line: Line) -> bool:
    last = "".join(line.name_words[-1:])
    return bool(last) and last not in word_set("descriptors") and last not in units()


def _run_together(line: Line, text: str) -> Iterator[str]:
    """Copying may lose the line breaks: "200 g flour 2 eggs 1 cup milk"."""
    start = 0
    for found in re.finditer(rf"(?<=[a-z)]) ?(?=[\d¼-¾⅐-⅞]){_OUTSIDE_BRACKETS}", text):
        before, rest = line.saying(text[start : found.start()]), line.saying(text[found.end() :])
        is_open = not listed_words("unfinished").isdisjoint(before.said[-1:])
        is_amount = rest.amount and not (rest.amount.unit and rest.amount.unit.length)
        is_named = before.foods or _ends_in_a_name(before)
        if is_named and is_amount and not is_open and not pattern("duration").match(rest.plain):
            yield before.text
            start = found.end()
    yield text[start:]
