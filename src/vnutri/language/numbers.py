"""Numbers as people write and say them, brought to one form: "two fifty", "1½", "0,5", "1/3rd"."""

import html
import re
import unicodedata

_ONES = "one two three four five six seven eight nine".split()
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_VALUES = {word: value for value, word in enumerate(_ONES + _TEENS, 1)} | {
    word: 10 * value for value, word in enumerate(_TENS, 2)
}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8}
_SMALL_METRIC = r"(?= ?(?:g|gr|gms?|grams?|grammes?|mls?|mils?|millilit\w+)\b)"
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})[- ](?:{'|'.join(_ONES)})|{'|'.join(_VALUES)})"
_SIGNS = str.maketrans("⁄∕–—−‑×”″[]{}’‘", "//----x\"\"()()''")

FRACTION = r"\d{1,2} ?/ ?(?:[2-9]|1[026])(?!\d|\.\d)"
NUMBER = rf"(?:\d{{1,3}}(?: and | & |[ -]))?{FRACTION}|\d{{1,7}}(?:\.\d{{1,20}})?|\.\d{{1,20}}"


def tidy(text: str) -> str:
    """Lower-case text in which each number is written in one way."""
    text = html.unescape(text)
    if not text.isascii():
        text = "".join(c for c in text if unicodedata.category(c) != "Cf")
        text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", re.sub("[®™]", "", text))
        text = unicodedata.normalize("NFKC", text.replace("º", "°"))
    text = re.sub(r"(?<=\d)( ?)T\b(?!-)", r"\1tbsp", text.translate(_SIGNS)).lower()
    text = " ".join(text.split())
    text = re.sub(rf"(?<![\d.,])([1-9]\d?)([,. ])(\d{{3}}){_SMALL_METRIC}", _thousands, text)
    text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    text = re.sub(r"(?<![\d./])([1-9])(1/[2-4]|2/3|3/4)(?!\d)", r"\1 \2", text)  # "21/2" is 2 1/2
    text = re.sub(r"(?<=\d/\d)(?:rd|th|nd)s?\b", "", text)
    return _fractions(_whole_numbers(text))


def value_of(number: str) -> float:
    """Of a text that matches NUMBER."""
    fraction = re.search(r"(\d+) ?/ ?(\d+)$", number)
    if not fraction:
        return float(number)
    whole = re.sub(r"\D", "", number[: fraction.start()])
    return int(whole or 0) + int(fraction[1]) / int(fraction[2])


def _thousands(found: re.Match[str]) -> str:
    # "1 000 g" is a kilogram, but "2 400 g tins" is two tins.
    is_count = found[2] == " " and found[3] != "000"
    return found[0] if is_count else found[1] + found[3]


def _spelt(number: str) -> int:
    return sum(_VALUES[word] for word in re.split("[- ]", number))


def _times(word: str | None) -> float:
    """What stands before "hundred", "dozen" or "quarters"."""
    return 2 if word and "couple" in word else value_of(word) if word and word[0].isdigit() else 1


def _whole_numbers(text: str) -> str:
    # Cooks leave out the "hundred": "two fifty grams". Before "gram tins" it is a count.
    text = re.sub(
        rf"\b({'|'.join(_ONES)})[- ](?:oh[- ])?({_BELOW_100})\b{_SMALL_METRIC}"
        r"(?! \w+ (?:tin|can|pack|bar|bag|pot|tub|jar|bottle|block|sachet))",
        lambda m: str(100 * _spelt(m[1]) + _spelt(m[2])),
        text,
    )
    text = re.sub(rf"\b({_BELOW_100}) (?=\d/\d-)", r"\1 x ", text)  # "two 1/4-ounce packets"
    text = re.sub(r"^(\d+) (?=\d/\d-inch\b[^,(]*\b(?:slices|pieces)\b)", r"\1 x ", text)
    text = re.sub(rf"\b{_BELOW_100}\b(?![- ]spice)", lambda m: str(_spelt(m[0])), text)
    for word, size, rest in (("hundred", 100, r"\d\d?"), ("thousand", 1000, r"\d{1,3}")):
        text = re.sub(
            rf"\b(?:(an?|(?:a )?couple(?: of)?|\d\d?)[- ])?{word}\b(?! island)"
            rf"(?:[- ](?:and[- ])?({rest})\b(?!/))?",
            lambda m, size=size: f"{size * _times(m[1]) + int(m[2] or 0):g}",  # type: ignore[misc]
            text,
        )
    text = re.sub(r"\b(?:zero|nought|oh) point(?= \d)", "0 point", text)
    return re.sub(
        r"(?:(\d) |\b)point (\d+)(?: (\d)\b)?(?= ?(?:k|l|g|ml|c|o|p|t))",
        lambda m: f"{m[1] or 0}.{m[2]}{m[3] or ''}",
        text,
    )


def _fractions(text: str) -> str:
    def written(found: re.Match[str]) -> str:
        is_ordinal = not found[1] and found[2] not in ("half", "quarter")
        is_amount = not is_ordinal or re.match(r" (cup|\w+spoon)", text[found.end() :])
        is_plural_noun = found[0].endswith("s") and _times(found[1]) == 1
        if not is_amount or is_plural_noun:
            return found[0]
        return f"{_times(found[1]):g}/{_PARTS[found[2]]}"

    text = re.sub(
        r"(?<!half and )(?<!half & )(?<!and-)(?<![\w/.-])(?!(?<=\bin )half(?! an? ))"
        rf"(?:(an?|[1-7])[- ])?({'|'.join(_PARTS)})s?"
        r"(?: of)?(?: an?)?\b(?![- ](?:and|&|n|fat|moons?)\W)(?=[- ][\w(])",
        written,
        text,
    )
    text = re.sub(r"\band (?:a|1) (half|quarter)\b", lambda m: f"and 1/{_PARTS[m[1]]}", text)
    text = re.sub(r"\ba (?=\d/\d)", "", text)
    text = re.sub(r"(?<=\d/\d)(?: of)? an?\b(?! few)", "", text)
    # "a cup and a half" is 1 1/2 cups, but "an egg and half an onion" is two foods.
    text = re.sub(
        r"\b(an?|\d+) ((?:cup|pound|ounce|\w+spoon|kilo|kg|stick|lit[er]{2}|pint|can|tin)s?)"
        r" and (1/[234]|3/4)\b(?! \w*(?:cup|spoon))",
        lambda m: f"{_times(m[1]):g} {m[3]} {m[2]}",
        text,
    )
    return re.sub(
        r"\b(?:(a|(?:\d )?1/2|\d\d?)[- ])?dozen\b", lambda m: f"{12 * _times(m[1]):g}", text
    )
