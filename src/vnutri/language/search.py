"""Searching the whole of a composition table, for a name that no everyday food has."""

from dataclasses import replace
from functools import cache

from vnutri.foods.composition import Composition
from vnutri.foods.table import Food, food_from
from vnutri.language.words import Words, word_set, words


def search_composition(
    query: Words, composition: Composition, limit: int = 1, *, strict: bool = True
) -> list[Food]:
    """Entries that hold every word of the query: the plainest first, raw before cooked.

    If `strict`, the query must also name what the row is, not just something it mentions.
    """
    found = _search(query, composition, limit, strict)
    own = _search(query, composition.first, limit, strict) if composition.first else []
    # A national table has no portions.
    portions_g = found[0].portions_g if found else {}
    return [*(replace(food, portions_g=portions_g) for food in own), *found][:limit]


def _search(query: Words, composition: Composition, limit: int, strict: bool) -> list[Food]:
    index, rows = _index(composition), composition.entries
    wanted = [word for word in query if word not in word_set("descriptors")]
    if not wanted:
        return []

    def rank(code: str) -> tuple[int, int, str]:
        text = rows[code].description
        said = [word for word in words(text) if word.isalpha()]
        length = len(said) - 2 * ("raw" in said) + 3 * any(map(str.isupper, text.split()))
        return -len(set(query) & set(said)), length, code

    def is_about_query(code: str) -> bool:
        clauses = [set(words(clause)) for clause in rows[code].description.split(",")]
        if clauses[0] <= word_set("categories") and len(clauses) > 1:
            return bool(clauses[1] & set(wanted))
        return clauses[0] - word_set("descriptors") <= set(query)

    hits = set.intersection(*(index.get(word, set()) for word in wanted))
    hits = set(filter(is_about_query, hits)) if strict else hits
    foods = []
    for code in sorted(hits, key=rank)[:limit]:
        name = rows[code].description.lower()
        foods.append(food_from(composition, code, name))
    return foods


@cache
def _index(composition: Composition) -> dict[str, set[str]]:
    index: dict[str, set[str]] = {}
    for code, entry in composition.entries.items():
        if entry.is_ingredient:
            # The first clauses name the food; later ones say "made with ..." or "no ... added".
            for word in words(",".join(entry.description.split(",")[:3])):
                index.setdefault(word, set()).add(code)
    return index
